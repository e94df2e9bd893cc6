// The branches that the reference takes on a case, in words. A campaign steers toward those it has
// not reached, and a report says which of them all the failures of a group share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <vector>

#include "reference/core/op.h"

namespace assay {

// Bit i stands for phrase i of a list.
using TraitSet = std::uint64_t;

// From a condition for each phrase.
constexpr TraitSet in_order(std::initializer_list<bool> conditions) {
  TraitSet set = 0;
  TraitSet bit = 1;
  for (const bool holds : conditions) {
    if (holds) set |= bit;
    bit <<= 1;
  }
  return set;
}

// For an enum that is in the order of the phrases.
template <typename Enum>
  requires std::is_enum_v<Enum>
constexpr TraitSet bit_if(bool holds, Enum trait) {
  return holds ? TraitSet{1} << static_cast<int>(trait) : 0;
}

// A row of a table that keeps each phrase beside its condition.
template <typename Subject>
struct TraitRow {
  std::string_view phrase;
  bool (*holds)(const Subject& subject);
};

template <typename Subject, std::size_t count>
TraitSet traits_in(const std::array<TraitRow<Subject>, count>& table, const Subject& subject) {
  TraitSet set = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (table[i].holds(subject)) set |= TraitSet{1} << i;
  }
  return set;
}

template <typename Row, std::size_t count>
Words phrases_in(const std::array<Row, count>& table) {
  Words phrases;
  for (const Row& row : table) phrases.emplace_back(row.phrase);
  return phrases;
}

// A phrase reads well after "only": "when broadcasting", "at negative ties". It names something out
// of the ordinary, so the simplest case of an op has no trait of a case.
struct Traits {
  Words case_phrases = {};
  std::function<TraitSet(const Case& valid)> of_case = nullptr;
  // Traits of its numbers, which shrinking often cannot take away without losing a delicate value.
  // They do not tell two causes apart.
  TraitSet incidental = 0;

  Words lane_phrases = {};
  // A set for each lane of the first output.
  std::function<std::vector<TraitSet>(const Case& valid)> of_lanes = nullptr;
};

const Traits& traits_of(const OpDescriptor& op);

}  // namespace assay
