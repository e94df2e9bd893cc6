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

// Keeps the traits that both have, and adds up their surprise.
void keep_shared(FailureTraits& traits, const FailureTraits& more);

// For a trait about lanes.
bool is_telling(const FailureTrait& trait);

// Phrases such as "only when broadcasting", the most telling first.
std::vector<std::string> telling_traits(const FailureTraits& shared, std::uint64_t failures,
                                        const TraitCensus& passing);

}  // namespace assay
