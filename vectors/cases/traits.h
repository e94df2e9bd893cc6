// The branches that the reference takes on a case, in words. A campaign steers toward those it has
// not reached, and a report says which of them all the failures of a group share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "reference/core/op.h"

namespace assay {

// Bit i stands for phrase i of a list.
using TraitSet = std::uint64_t;

// A row of a table that keeps each phrase beside its condition.
template <typename Subject>
struct TraitRow {
  std::string_view phrase;
  bool (*holds)(const Subject& subject);
  bool is_incidental = false;
};

template <typename Row, std::size_t count>
Words phrases_in(const std::array<Row, count>& table) {
  Words phrases;
  for (const Row& row : table) phrases.emplace_back(row.phrase);
  return phrases;
}

// A phrase reads well after "only": "when broadcasting", "at negative ties". It names something out
// of the ordinary, so the simplest case of an op has no trait of a case.
struct Traits {
  // Replaces the traits of a case with those of a table, which must outlive this. `subject_of`
  // makes of a valid case what the rows look at.
  template <typename Subject, std::size_t count, typename SubjectOf = std::identity>
  void set_case_traits(const std::array<TraitRow<Subject>, count>& table,
                       SubjectOf subject_of = {}) {
    case_phrases = phrases_in(table);
    incidental = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (table[i].is_incidental) incidental |= TraitSet{1} << i;
    }
    of_case = [&table, subject_of](const Case& valid) {
      const Subject& subject = subject_of(valid);
      TraitSet set = 0;
      for (std::size_t i = 0; i < count; ++i) {
        if (table[i].holds(subject)) set |= TraitSet{1} << i;
      }
      return set;
    };
  }

  Words case_phrases = {};
  std::function<TraitSet(const Case& valid)> of_case = nullptr;
  // Traits of its numbers, which shrinking often cannot take away without losing a delicate value.
  // They do not tell two causes apart.
  TraitSet incidental = 0;

  Words lane_phrases = {};
  // A set for each lane, of one output after another.
  std::function<std::vector<TraitSet>(const Case& valid)> of_lanes = nullptr;
};

const Traits& traits_of(const OpDescriptor& op);

}  // namespace assay
