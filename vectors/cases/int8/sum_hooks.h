// What shrinking, steering and reports need of the convolutions and FULLY_CONNECTED.
#pragma once

#include <vector>

#include "vectors/cases/int8/sum_recipe.h"

namespace assay::int8 {

std::vector<Case> sum_reductions(const SumKind& kind, const Case& valid);
std::vector<Case> sum_around_lane(const SumKind& kind, const Case& valid, std::size_t lane);

inline constexpr std::size_t kSumTraits = 8;
// `more` follow the family's own phrases.
Traits sum_traits(const std::vector<std::string_view>& more, TraitSet (*of_case)(const Case&),
                  std::vector<TraitSet> (*of_lanes)(const Case&));
TraitSet traits_of_sum(const Case& valid);

// `special` is the one trait that only this convolution has.
Traits convolution_traits(std::string_view special, TraitSet (*of_case)(const Case&),
                          std::vector<TraitSet> (*of_lanes)(const Case&));
TraitSet traits_of_convolution(const Case& valid, bool is_special);

inline Rescalings rescalings_of(const Case& valid) {
  return sum_rescalings(valid);
}

template <const SumKind& kind>
OpGenerators with_sum_hooks(OpGenerators own) {
  own.reductions = [](const Case& valid) { return sum_reductions(kind, valid); };
  own.around_lane = [](const Case& valid, std::size_t lane) {
    return sum_around_lane(kind, valid, lane);
  };
  own.aim = [](Random& random, Aim aim, Case& valid) { aim_sum(random, aim, valid); };
  own.mutate = [](Random& random, const Case& valid) {
    Case test = valid;
    aim_sum(random, random.one_in(3) ? Aim::bounds : Aim::ties, test);
    return test;
  };
  own.predicates.push_back(meeting_bounds());
  return own;
}

}  // namespace assay::int8
