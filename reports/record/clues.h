// What the cases of a failure group have in common, where that is more than chance.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "reports/record/verdict.h"

namespace assay {

// How many of a sample of the passing cases have each trait.
struct TraitCensus {
  void add(const TraitCensus& other);

  std::uint64_t cases = 0;
  std::map<std::string, std::uint64_t> having = {};
};

// Keeps the clues that both have, and adds up their surprise.
void keep_shared(Clues& clues, const Clues& more);

// For a clue about lanes.
bool is_telling(const Clue& clue);

// Phrases such as "only when broadcasting", the most telling first.
std::vector<std::string> telling_clues(const Clues& shared, std::uint64_t failures,
                                       const TraitCensus& passing);

}  // namespace assay
