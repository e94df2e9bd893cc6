// Features and parameters that many ops have.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "reference/frame/op.h"
#include "reference/frame/rules.h"

namespace assay::frame {

constexpr std::int64_t one_if(bool holds) { return holds ? 1 : 0; }

// For Feature::of and ParameterSpec::of, from a function that gives a truth or a number.
template <auto function>
std::int64_t number(const Case& valid) {
  return static_cast<std::int64_t>(function(valid));
}

template <auto function>
Integers scalar(const Case& valid) {
  return {number<function>(valid)};
}

// floor(log2 ratio), from -127 to 128.
std::int64_t exponent_of(double ratio);

// Those that the op's arithmetic turns into multipliers; 1 if there are none.
std::vector<double> recorded_ratios(const Case& valid);

bool has_bounded_activation(const Case& valid);

inline constexpr Feature kRank{"rank", "The rank of the result",
                               [](const Case& c) { return std::ssize(result_shape(c)); }};
inline constexpr Feature kInputRank{"input_rank", "The rank of x",
                                    [](const Case& c) { return std::ssize(c.data()->shape()); }};
inline constexpr Feature kElements{
    "elements", "The number of elements in the result",
    [](const Case& c) { return static_cast<std::int64_t>(layout_of(c)->lanes()); }};
inline constexpr Feature kActivation{"activation", "1 if the activation has a bound",
                                     number<has_bounded_activation>};
inline constexpr Feature kOverflow{
    "overflow", "1 if some value does not fit the 32 or 48 bits that kernels have for it",
    number<needs_more_than_32_bits>, /*is_opt_in=*/true};

using RatiosOf = std::vector<double> (*)(const Case& valid);

template <RatiosOf ratios = recorded_ratios>
inline constexpr Feature kLeastRatio{
    "least_ratio", "floor(log2) of the least ratio of scales, and -127 at the least",
    [](const Case& c) { return exponent_of(std::ranges::min(ratios(c))); }};

template <RatiosOf ratios = recorded_ratios>
inline constexpr Feature kGreatestRatio{
    "greatest_ratio", "floor(log2) of the greatest ratio of scales, and -127 at the least",
    [](const Case& c) { return exponent_of(std::ranges::max(ratios(c))); }};

inline constexpr ParameterSpec kActivationMin{"activation_min", "The least value of an output"};
inline constexpr ParameterSpec kActivationMax{"activation_max", "The greatest value of an output"};
inline constexpr ParameterSpec kInputOffset{"input_offset", "Minus the zero point of x"};
inline constexpr ParameterSpec kInput1Offset{"input1_offset", "Minus the zero point of a"};
inline constexpr ParameterSpec kInput2Offset{"input2_offset", "Minus the zero point of b"};
inline constexpr ParameterSpec kOutputOffset{"output_offset", "The zero point of the output"};

inline constexpr std::string_view kShiftMeaning =
    "Its shift: the pair stands for multiplier * 2^(shift - 31)";

}  // namespace assay::frame
