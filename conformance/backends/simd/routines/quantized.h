// From scales and activations to the integers that kernels take.
#pragma once

#include <cstdint>
#include <optional>

#include <vector>
#include "assay/kit.h"

namespace assay::simd {

struct Affine {
  float scale;
  std::int32_t zero;
};

// Rejects all but an i8 tensor with one positive, normal scale and a zero point within i8.
Affine i8_affine(const assay_tensor& tensor);

// The same for each index of the axis that has the scales, and how many neighbouring lanes of a
// tensor of that shape share an index.
struct Stretches {
  std::vector<Affine> affines;
  std::size_t lanes;
};
Stretches i8_stretches(const assay_tensor& tensor, const assay_tensor& shaped);

// Of an activation, in real terms.
struct Bounds {
  std::optional<float> low;
  std::optional<float> high;
};

Bounds activation_bounds(assay_call* call);

// What follows the rescaling: add `zero`, then clamp.
struct OutputRange {
  std::int32_t zero;
  std::int32_t low;
  std::int32_t high;
};

OutputRange i8_range(Affine y, const Bounds& bounds);

// mantissa * 2^exponent / 2^31
struct Multiplier {
  std::int32_t left_shift() const { return exponent > 0 ? exponent : 0; }
  // A right shift goes in two steps, with a 1 added in between: a half added first could overflow.
  std::int32_t first_shift() const { return exponent < 0 ? -exponent - 1 : 0; }
  std::int32_t last_shift() const { return exponent < 0 ? 1 : 0; }

  std::int32_t mantissa;
  std::int32_t exponent;
};

// Rejects a ratio that is negative, or too large for a left shift of 31.
Multiplier multiplier_of(double ratio);

// For a result in i8, where every ratio from 2^9 on saturates all but 0, and so may stand for any.
inline Multiplier i8_multiplier_of(double ratio) {
  return multiplier_of(ratio > 512 ? 512 : ratio);
}

// x times the ratio, without vectors and their 32 bits.
std::int64_t rescale_wide(std::int64_t x, Multiplier by);

}  // namespace assay::simd
