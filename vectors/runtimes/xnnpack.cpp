#include "vectors/runtimes/xnnpack.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "reference/numeric/fixed_point.h"
#include "reference/patterns/weighted_sum.h"
#include "vectors/cases/int8_steps.h"

namespace assay::runtimes::xnnpack {
using namespace frame;
namespace {

std::int64_t in_28_bits(std::int64_t sum) { return static_cast<std::int32_t>(sum * 16) / 16; }

bool passes_28_bits(const Case& valid) {
  return valid.inputs[1]->type() == kI4 &&
         std::ranges::any_of(int8::accumulators(valid, int8::layer_of(valid)),
                             [](std::int64_t sum) { return sum != in_28_bits(sum); });
}

bool rescales_28_bits(const Case& valid, const Computed& got) {
  const int8::Layer layer = int8::layer_of(valid);
  const Tensor* y = only_output(valid, got);
  if (!y || y->shape() != layer.result) return false;
  const Integers sums = int8::accumulators(valid, layer);
  const int8::OutputStage stage(valid, int8::BoundTies::even);
  for (std::size_t lane = 0; lane < sums.size(); ++lane) {
    const float sw =
        int8::weight_scale(valid, static_cast<std::int64_t>(lane) % layer.output_channels);
    const double ratio =
        ratio_of(int8::input_of(valid).scale, sw, int8::output_of(valid).scale, RatioRule::f32);
    const float product =
        static_cast<float>(in_28_bits(sums[lane])) * static_cast<float>(std::min(ratio, 0x1p8));
    // x86 converts what is below int32 to its least value, which a negative zero point wraps.
    const bool wraps_again = product <= -0x1p31F && stage.zero_point < 0;
    if (y->integer(lane) !=
        (wraps_again ? stage.range.high : stage.finish(round_half_even(product))))
      return false;
  }
  return true;
}

}  // namespace

Predicate int4_wrap() {
  return {.name = "int4-wrap",
          .meaning = "a sum with int4 weights wraps in 28 bits",
          .kind = "mismatch",
          .holds = passes_28_bits,
          .gives = rescales_28_bits};
}

// The padding is halved as an unsigned number. Every tap then falls into it, and the bias is left.
bool negatively_padded(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  Tensor& x = *mistaken.inputs[0];
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, int8::input_of(valid).zero_point);
  return answers_instead(mistaken, "xnnpack+float-rescale", got);
}

Predicate flushed_exponential() {
  const auto gives_lane = [](const Case& valid, std::size_t lane, Bits got) {
    const Tensor& x = *valid.data();
    const auto value = [&](std::size_t at) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(x.bits(at)));
    };
    const std::size_t length = x.shape().back();
    std::size_t greatest = lane;
    for (std::size_t i = lane / length * length, end = i + length; i < end; ++i)
      greatest = value(i) > value(greatest) ? i : greatest;
    const double distance = value(lane) - value(greatest);
    const double power = std::floor(distance * std::numbers::log2e + 0.5);
    const double correction = distance - power * std::numbers::ln2;
    if (power > -100 || power < -126 ||
        std::abs(std::ldexp(correction, static_cast<int>(power))) >= FLT_MIN)
      return false;
    // The greatest element has the exponential 1, so it gives the reciprocal of the sum.
    const float share =
        std::ldexp(std::bit_cast<float>(static_cast<std::uint32_t>(got)), static_cast<int>(-power));
    return result_under(valid, "tflite")
        .value()
        .allows(greatest, std::bit_cast<std::uint32_t>(share));
  };
  return {"flushed-exponential", "an exponential near the least normal f32 is only a power of two",
          "mismatch", [](const Case& valid) { return valid.data()->type() == kF32; }, gives_lane};
}

}  // namespace assay::runtimes::xnnpack
