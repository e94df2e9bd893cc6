// Ingredients that the families of any op use.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "reference/core/tensor.h"
#include "reference/random/random.h"

namespace assay {

// Exact for every exponent that a float32 has, subnormal ones too.
float two_to_the(std::int64_t exponent);

// A random significand times 2^e, for a normal e from `low` to `high`.
float random_scale(Random& random, int low, int high);

// The float32 that many places up, or down, from a positive one.
float step_float(float x, std::int64_t places);

// Bisects from a number at which `is_same` holds toward one at which it may not. Of the two
// neighbours that it gives, the first is on the side of `same`.
std::array<std::int64_t, 2> border_between(std::int64_t same, std::int64_t other,
                                           const std::function<bool(std::int64_t)>& is_same);

std::vector<ElementType> float_types();

Bits random_bits(Random& random, ElementType type);

// Zeros, the least and greatest subnormal and normal numbers, 1, infinities, and quiet and
// signalling NaNs with payloads, in both signs, as far as the format has them.
std::vector<Bits> special_floats(const FloatFormat& format);

// Every length to 130, which covers each remainder twice for vectors of up to 64 lanes, and then
// the neighbours of each power of two from 256 to 4096.
inline constexpr std::size_t kRowLengths = 145;
std::int64_t row_length(std::size_t position);

Shape random_shape(Random& random, std::size_t rank, std::int64_t least, std::int64_t greatest);

}  // namespace assay
