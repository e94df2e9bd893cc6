// The last steps of an int8 kernel, in plain numbers. The faults and the predictions that are
// written by hand each vary one of these steps. They check the frame's mutator, so they do not use
// it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/frame/frame.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/weighted_sum.h"

namespace assay::int8 {
using namespace frame;

inline std::span<const std::int8_t> lanes_of(const Tensor& x) {
  return {reinterpret_cast<const std::int8_t*>(x.bytes().data()), x.size()};
}

struct Requantizer {
  static constexpr double kRatioLimit = 0x1p30;

  // The ratio is not negative.
  explicit Requantizer(double own_ratio)
      : ratio(std::min(own_ratio, kRatioLimit)), multiplier(encode_multiplier(ratio)) {}

  std::int64_t left_shift() const { return std::max<std::int64_t>(multiplier.exponent, 0); }
  std::int64_t right_shift() const { return std::max<std::int64_t>(-multiplier.exponent, 0); }

  // Whether 32 bits are enough: for a, for a after the left shift, and for the result with zo.
  bool fits(std::int64_t a, std::int64_t zero_point) const;

  // A step beyond 2^62 is given as that, which the clamp to i8 does not show.
  Rescaling<std::int64_t> steps(std::int64_t a) const;

  double ratio;
  Multiplier<std::int64_t> multiplier;
};

// One for each ratio that the op's arithmetic has, in its order.
std::vector<Requantizer> requantizers(const Case& valid);

// Where a tie goes when an activation's bound is quantized: away from zero in TFLite, and to even
// in XNNPACK.
enum class BoundTies { away, even };

// The zero point and the clamp.
struct OutputStage {
  // For an op without an activation.
  explicit OutputStage(QuantParams output, ElementType own = kI8)
      : type(own), zero_point(output.zero_point), range{own.min(), own.max()} {}
  explicit OutputStage(const Case& valid, BoundTies ties = BoundTies::away);

  std::int64_t finish(std::int64_t rescaled) const { return activate(rescaled + zero_point); }
  std::int64_t activate(std::int64_t unclamped) const {
    return std::min(std::max(unclamped, range.low), range.high);
  }

  ElementType type;
  std::int64_t zero_point;
  IntegerRange range;
};

// For a case of a convolution or of FULLY_CONNECTED.

inline float weight_scale(const Case& valid, std::size_t channel) {
  const std::vector<float>& scales = valid.inputs[1]->quantization->scales;
  return scales[channel % scales.size()];
}

inline bool has_constant_weights(const Case& valid) {
  return valid.inputs[1]->constant && (!valid.input(2) || valid.inputs[2]->constant);
}

// Only FULLY_CONNECTED and the ui8 layers subtract one.
inline std::int64_t weight_zero_point(const Case& valid) {
  const Tensor& w = *valid.inputs[1];
  return w.rank() == 2 || w.type() == kUI8 ? input_of(valid, 1).zero_point : 0;
}

inline std::int64_t weight_of(const Case& valid, const Term& term) {
  return valid.inputs[1]->integer(term.w) - weight_zero_point(valid);
}

// A, for each element of the result. x has its zero point.
Integers accumulators(const Case& test, const Layer& layer);

}  // namespace assay::int8
