#include "vectors/ops/tfl/add/departures.h"

#include <algorithm>
#include <array>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/patterns/broadcast.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/runtimes/binaries.h"
#include "vectors/runtimes/onert.h"
#include "vectors/runtimes/tflm.h"

namespace assay::tfl::add {
namespace {

using namespace int8;

// TFLite's two vector loops. Where no operand is a single value, an operand's right shift joins the
// left shift before the product. In the other it comes after the product, and rounds down.
std::array<std::int64_t, 2> rescaled_in_vectors(const Case& valid, std::size_t lane) {
  const std::vector<Requantizer> three = requantizers(valid);
  const Index index = index_of(lane, result_shape(valid));
  std::array<std::int64_t, 2> sums{};
  for (const auto& [input, own] : {std::pair{0, three[0]}, {1, three[1]}}) {
    const Tensor& x = *valid.inputs[input];
    const std::int64_t shifted =
        (x.integer(broadcast_lane(index, x.shape())) - input_of(valid, input).zero_point)
        << (x.type() == kI16 ? 15 : 20);
    sums[0] += own.steps(shifted >> own.right_shift()).high;
    sums[1] += own.steps(shifted).high >> own.right_shift();
  }
  return {three[2].steps(sums[0]).result, three[2].steps(sums[1]).result};
}

template <bool wraps>
bool is_from_a_vector(const Case& valid, std::size_t lane, Bits got) {
  const OutputStage stage(valid);
  return std::ranges::any_of(rescaled_in_vectors(valid, lane), [&](std::int64_t rescaled) {
    const std::int64_t unclamped = rescaled + stage.zero_point;
    return valid.inputs[0]->type().integer(got) ==
           stage.activate(wraps ? static_cast<std::int16_t>(unclamped) : unclamped);
  });
}

bool fills_a_vector(const Case& valid) {
  return requantizers(valid).size() == 3 && element_count(result_shape(valid)) >= 8;
}

bool has_vanishing_multiplier(const Case& valid) {
  return std::ranges::any_of(
      requantizers(valid), [](const Requantizer& one) { return one.multiplier.significand == 0; });
}

bool clamps_i32(const Case& valid) {
  return valid.inputs[0]->type() == kI32 && has_bounded_activation(valid);
}

bool is_unclamped(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  set_activation(mistaken, "NONE");
  return runtimes::answers_instead(mistaken, "tflm", got);
}

}  // namespace

std::vector<Predicate> departures() {
  constexpr std::string_view kTiny = "a multiplier is below 2^-32, and counts as 0";
  const std::vector<Predicate> own{
      {"vector-shift", "an operand's shift is not rounded", "", fills_a_vector,
       is_from_a_vector<false>},
      {"int16-wrap",
       "an operand's shift is not rounded, and the result wraps in 16 bits before it is clamped",
       "", fills_a_vector, is_from_a_vector<true>},
      {"tiny-multiplier", kTiny, "", has_vanishing_multiplier},
      runtimes::predicting("onert:tiny-multiplier", kTiny, has_vanishing_multiplier,
                           runtimes::onert::add),
      runtimes::predicting("tflm:no-activation", "an i32 sum has an activation", clamps_i32,
                           is_unclamped),
      meeting_bounds()};
  return concatenate(own, runtimes::binary_departures(runtimes::tflm::deep_add));
}

}  // namespace assay::tfl::add
