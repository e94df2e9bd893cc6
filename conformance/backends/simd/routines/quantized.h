// From scales and activations to the integers that kernels take.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "assay/kit.h"

namespace assay::simd {

struct Affine {
  float scale;
  std::int32_t zero;
};

enum class Element : std::uint8_t { i8, ui8, i16, f32 };

// Rejects a tensor of any other type.
Element element_of(const assay_tensor& tensor);

// Returns what `body` makes of a value of that type.
template <typename Body>
auto with_element(Element type, Body body) {
  switch (type) {
    case Element::i8: return body(std::int8_t{});
    case Element::ui8: return body(std::uint8_t{});
    case Element::i16: return body(std::int16_t{});
    default: return body(float{});
  }
}

inline std::ptrdiff_t size_of(Element type) {
  return with_element(type, [](auto value) -> std::ptrdiff_t { return sizeof value; });
}

// Rejects all but a tensor with one positive, normal scale and a zero point that suits its type.
Affine affine_of(const assay_tensor& tensor);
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

OutputRange range_of(const assay_tensor& tensor, const Bounds& bounds = {});

// Of a scale that counts as a power of two.
std::optional<int> near_exponent(float scale);

// mantissa * 2^exponent / 2^31
struct Multiplier {
  bool operator==(const Multiplier&) const = default;

  std::int32_t left_shift() const { return exponent > 0 ? exponent : 0; }
  // A right shift goes in two steps, with a 1 added in between: a half added first could overflow.
  std::int32_t first_shift() const { return exponent < 0 ? -exponent - 1 : 0; }
  std::int32_t last_shift() const { return exponent < 0 ? 1 : 0; }

  // Rounded to 16 bits, and kept below 2^15.
  std::int64_t short_mantissa() const {
    return std::min((std::int64_t{mantissa} + 0x8000) >> 16, std::int64_t{INT16_MAX});
  }

  std::int32_t mantissa;
  std::int32_t exponent;
};

// Rejects a ratio that is negative, or too large for a left shift of 31.
Multiplier multiplier_of(double ratio);

// From twice the number of the result's levels on, a ratio saturates all but 0, and so may stand
// for any greater one.
inline Multiplier multiplier_for(Element result, double ratio) {
  return multiplier_of(std::min(ratio, result == Element::i16 ? 0x1p17 : 0x1p9));
}

// x times the ratio, without vectors and their 32 bits.
std::int64_t rescale_wide(std::int64_t x, Multiplier by);

}  // namespace assay::simd
