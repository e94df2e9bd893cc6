// Features that several int8 ops have, over the hooks that each supplies.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "reference/families/activation.h"
#include "reference/families/int8/requantizer.h"

namespace assay::int8 {

using ShapeOf = Shape (*)(const Case& valid);
using RatiosOf = std::vector<double> (*)(const Case& valid);

inline Shape shape_of_first_input(const Case& valid) { return valid.inputs[0]->shape(); }

constexpr std::int64_t one_if(bool holds) { return holds ? 1 : 0; }

template <ShapeOf result>
inline constexpr Feature kRank{"rank", "rank of the result", [](const Case& test) -> std::int64_t {
                                 return std::ssize(result(test));
                               }};

template <ShapeOf result>
inline constexpr Feature kElements{"elements", "lanes of the result", [](const Case& test) {
                                     return static_cast<std::int64_t>(element_count(result(test)));
                                   }};

inline constexpr Feature kActivation{
    "activation", "1 if the activation has a bound",
    [](const Case& test) { return one_if(activation_of(test.attributes).low.has_value()); }};

template <bool (*overflows)(const Case& valid)>
inline constexpr Feature kOverflow{"overflow", "1 if 32 bits are not enough for some lane",
                                   [](const Case& test) { return one_if(overflows(test)); },
                                   /*is_opt_in=*/true};

template <RatiosOf ratios>
inline constexpr Feature kLeastRatio{
    "least_ratio", "floor(log2) of the least ratio",
    [](const Case& test) { return exponent_of(std::ranges::min(ratios(test))); }};

template <RatiosOf ratios>
inline constexpr Feature kGreatestRatio{
    "greatest_ratio", "the same for the greatest",
    [](const Case& test) { return exponent_of(std::ranges::max(ratios(test))); }};

}  // namespace assay::int8
