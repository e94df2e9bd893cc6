#include "vectors/runtimes/recurrent.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/interpreter/interpreter.h"
#include "reference/numeric/fixed_point.h"
#include "reference/profiles/profiles.h"
#include "vectors/cases/int8_steps.h"

namespace assay::runtimes {
using namespace frame;
namespace {

enum SvdfInput : std::uint8_t { kSamples, kFeatureWeights, kTimeWeights, kUnitBiases, kMemory };

std::int64_t wrapped_to_i32(std::int64_t number) { return static_cast<std::int32_t>(number); }

// x86 takes the count of a shift modulo 32.
std::int64_t rescaled_in_i32(std::int64_t sum, double ratio) {
  const auto [significand, exponent] = encode_multiplier(ratio);
  const std::int64_t left = std::max<std::int64_t>(exponent, 0);
  const std::int64_t shifted = wrapped_to_i32(wrapped_to_i32(sum) << left % 32);
  return rescale<std::int64_t>(shifted, {significand, exponent - left}).result;
}

Integers svdf_state(const Case& valid, double ratio) {
  const Tensor& x = *valid.inputs[kSamples];
  const Tensor& weights = *valid.inputs[kFeatureWeights];
  const std::int64_t filters = weights.shape()[0];
  const std::int64_t depth = weights.shape()[1];
  const std::int64_t memory = valid.inputs[kTimeWeights]->shape()[1];
  const ElementType type = valid.inputs[kMemory]->type();
  Integers state = valid.inputs[kMemory]->integers();
  if (!state.empty()) std::ranges::rotate(state, state.begin() + 1);
  for (std::int64_t row = 0; row < std::ssize(state) / memory; ++row) {
    std::int64_t sum = 0;
    for (std::int64_t i = 0; i < depth; ++i) {
      sum += weights.integer(row % filters * depth + i) *
             (x.integer(row / filters * depth + i) - input_of(valid).zero_point);
    }
    // The zero point comes after the clamp, so the sum may wrap.
    const std::int64_t feature = std::clamp(rescaled_in_i32(sum, ratio), type.min(), type.max());
    state[(row + 1) * memory - 1] = type.integer(feature + input_of(valid, kMemory).zero_point);
  }
  return state;
}

Integers svdf_result(const Case& valid, const Integers& state, double ratio) {
  const Tensor& weights = *valid.inputs[kTimeWeights];
  const Tensor* bias = valid.input(kUnitBiases);
  const std::size_t terms = valid.attributes.get<std::int64_t>("rank") * weights.shape()[1];
  const std::size_t units = weights.size() / terms;
  Integers y(state.size() / terms);
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    std::int64_t sum = bias ? bias->integer(lane % units) : 0;
    for (std::size_t i = 0; i < terms; ++i)
      sum += (state[lane * terms + i] - input_of(valid, kMemory).zero_point) *
             weights.integer(lane % units * terms + i);
    const std::int64_t offset = rescaled_in_i32(sum, ratio) + output_of(valid).zero_point;
    y[lane] = std::clamp(wrapped_to_i32(offset), kI8.min(), kI8.max());
  }
  return y;
}

}  // namespace

bool svdf_step(const Case& valid, const Computed& got) {
  const Tensor& before = *valid.inputs[kMemory];
  const Shape y_shape{before.shape()[0], valid.inputs[kTimeWeights]->shape()[0] /
                                             valid.attributes.get<std::int64_t>("rank")};
  if (got.outputs.size() != 2 || got.outputs[0].type() != kI8 ||
      got.outputs[0].shape() != y_shape || got.outputs[1].describe_type() != before.describe_type())
    return false;
  const auto scale = [&](SvdfInput input) { return input_of(valid, input).scale; };
  // TFLite Micro divides the scales in float32, and LiteRT in float64.
  return std::ranges::any_of(std::array{RatioRule::f32, RatioRule::f64}, [&](RatioRule rule) {
    const double first = ratio_of(scale(kSamples), scale(kFeatureWeights), scale(kMemory), rule);
    const double second =
        ratio_of(scale(kMemory), scale(kTimeWeights), output_of(valid).scale, rule);
    if (!std::isfinite(first) || !std::isfinite(second)) return false;
    const Integers state = svdf_state(valid, first);
    return got.outputs[1].integers() == state &&
           got.outputs[0].integers() == svdf_result(valid, state, second);
  });
}

}  // namespace assay::runtimes
