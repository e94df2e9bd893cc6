// The types that an op takes, and the scales and zero points of a case's tensors.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "reference/core/case.h"

namespace assay::frame {

// What one operand of a form may be.
struct Slot {
  enum Coding {
    plain,
    one_scale,    // above 8 bits, its zero point is 0
    offset,       // one scale, and any zero point of the type
    axis_scales,  // one, or one for each index of an axis
    weights,      // the op has its own rule for their scales
  };

  constexpr bool takes(ElementType given) const { return !type || given == type; }
  constexpr bool is_quantized() const { return coding != plain; }
  constexpr bool has_zero_point() const { return coding == offset || type->width() <= 8; }

  // Without one, an input may have any type, and an output has that of the op's data.
  std::optional<ElementType> type = {};
  Coding coding = plain;
};

namespace slots {
inline constexpr Slot any_type{};
inline constexpr Slot boolean{kI1};
// Without a scale, or with one that plays no part.
inline constexpr Slot i8{kI8};
inline constexpr Slot i16{kI16};
inline constexpr Slot i32{kI32};
inline constexpr Slot i64{kI64};
inline constexpr Slot f32{kF32};
inline constexpr Slot q8{kI8, Slot::one_scale};
inline constexpr Slot qu8{kUI8, Slot::one_scale};
inline constexpr Slot q16{kI16, Slot::one_scale};
inline constexpr Slot q16_with_offset{kI16, Slot::offset};
inline constexpr Slot q32{kI32, Slot::one_scale};
inline constexpr Slot q8_by_axis{kI8, Slot::axis_scales};
inline constexpr Slot w8{kI8, Slot::weights};
inline constexpr Slot w4{kI4, Slot::weights};
}  // namespace slots

using MaybeQuantized = std::optional<Quantization>;

struct Output {
  std::size_t position;
  std::string_view name;

  // For an op that does not just take what the case declares. It is given that.
  MaybeQuantized (*derive_quantization)(const Case& test, const MaybeQuantized& declared) = nullptr;

  // An op's last output may stand for several alike: as many as this integer attribute says.
  std::string_view counted_by = {};
  // For a state: the position of the input that holds it before the step.
  std::optional<std::size_t> replaces = {};
};

// The greatest value of such an attribute.
inline constexpr std::int64_t kMostOutputs = 4096;

struct QuantParams {
  float scale = 0;
  std::int32_t zero_point = 0;
};

constexpr bool is_positive_normal(float scale) {
  return scale >= std::numeric_limits<float>::min() && scale <= std::numeric_limits<float>::max();
}

// As a TFLite kernel sees a tensor: without exactly one scale, both numbers are 0.
inline QuantParams per_tensor(const MaybeQuantized& quantization) {
  if (!quantization || quantization->scales.size() != 1) return {};
  return {quantization->scales[0], quantization->zero_points[0]};
}

inline bool is_per_axis(const MaybeQuantized& quantization) {
  return quantization && quantization->scales.size() > 1;
}

inline const MaybeQuantized& quantization_of(const Case& test, const Input& input) {
  return test[input].quantization;
}

MaybeQuantized quantization_of(const Case& test, const Output& output);

inline QuantParams input_of(const Case& test, std::size_t position = 0) {
  return per_tensor(test.inputs[position]->quantization);
}

QuantParams output_of(const Case& test, std::size_t position = 0);

// For Output::derive_quantization: what is declared, or else that of the op's data.
MaybeQuantized declared_or_inherited(const Case& test, const MaybeQuantized& declared);

// Likewise, for an op that has a usual scale and zero point for the output of quantized data.
template <QuantParams (*usual)(const Case& test)>
MaybeQuantized declared_or(const Case& test, const MaybeQuantized& declared) {
  if (declared || test.data()->type().is_float()) return declared;
  return Quantization::per_tensor(usual(test).scale, usual(test).zero_point);
}

// How many neighbouring elements of a tensor of this shape share a scale.
std::size_t scale_stride(const Quantization& quantization, const Shape& shape);

// The scale and zero point of one element.
QuantParams at_lane(const Quantization& quantization, const Shape& shape, std::size_t lane);

}  // namespace assay::frame
