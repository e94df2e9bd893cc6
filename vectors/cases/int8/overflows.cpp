#include "vectors/cases/int8/overflows.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace assay::int8 {
namespace {

std::int64_t in_32_bits(std::int64_t number) { return static_cast<std::int32_t>(number); }

// A scalar shift of x86 takes its count modulo 32, and a vector's shifts everything out.
Integers in_fixed_point(std::int64_t sum, double ratio) {
  const auto [significand, exponent] = encode_multiplier(ratio);
  const std::int64_t left = std::max<std::int64_t>(exponent, 0);
  const std::int64_t right = left - exponent;
  Integers results;
  for (const std::int64_t shifted : {sum << left % 32, left < 32 ? sum << left : 0}) {
    const auto steps = rescale<std::int64_t>(in_32_bits(shifted), {significand, -right});
    results.insert(results.end(), {steps.result, shift_half_up(steps.high, right)});
  }
  return results;
}

// x86 converts what is out of range to the least integer.
std::int64_t in_float64(std::int64_t sum, double ratio) {
  const double product = static_cast<double>(sum) * ratio;
  return std::abs(product) < 0x1p31 - 0.5 ? round_half_away(product) : INT32_MIN;
}

std::int64_t sum_over(const std::vector<Term>& terms, const Case& valid, std::int64_t channel) {
  std::int64_t sum = valid.input(2) ? valid.input(2)->integer(channel) : 0;
  for (const Term& term : terms)
    sum += weight_of(valid, term) * (valid.inputs[0]->integer(term.x) - input_of(valid).zero_point);
  return sum;
}

// The taps inside x, each with its position.
std::vector<std::pair<std::int64_t, std::int64_t>> short_taps(const WindowAxis& axis,
                                                              std::int64_t output) {
  const auto cut = [](std::int64_t number) {
    return std::int64_t{static_cast<std::int16_t>(number)};
  };
  std::vector<std::pair<std::int64_t, std::int64_t>> taps;
  for (std::int64_t tap = 0; tap < axis.filter; ++tap) {
    const std::int64_t at =
        output * cut(axis.stride) - cut(axis.padding()) + tap * cut(axis.dilation);
    if (at >= 0 && at < axis.size) taps.emplace_back(tap, at);
  }
  return taps;
}

}  // namespace

bool wraps_to(const Unscaled& lane, const OutputStage& stage, float so, Bits got) {
  const auto gives_it = [&](std::int64_t rescaled) {
    // The optimized MUL goes on to saturate to 16 bits, and wraps again as it adds the zero point.
    const auto in_16_bits = static_cast<std::int16_t>(
        clamp<std::int64_t>(rescaled, INT16_MIN, INT16_MAX) + stage.zero_point);
    return stage.activate(in_32_bits(rescaled + stage.zero_point)) == stage.type.integer(got) ||
           (lane.may_narrow && stage.activate(in_16_bits) == stage.type.integer(got));
  };
  const std::int64_t sum = in_32_bits(lane.sum);
  for (const RatioRule rule : {RatioRule::f64, RatioRule::f32_product}) {
    const double ratio = ratio_of(lane.s1, lane.s2, so, rule);
    if (std::isfinite(ratio) && std::ranges::any_of(in_fixed_point(sum, ratio), gives_it))
      return true;
  }
  const auto in_f32 =
      static_cast<float>(std::min(ratio_of(lane.s1, lane.s2, so, RatioRule::f32), 0x1p30));
  // XNNPACK bounds its product only from above before it converts it.
  if (static_cast<float>(sum) * in_f32 <= -0x1p31F && gives_it(INT32_MIN)) return true;
  return gives_it(in_float64(sum, ratio_of(lane.s1, lane.s2, so, RatioRule::f64))) ||
         (sum != lane.sum && stage.finish(round_half_even(static_cast<float>(sum) * in_f32)) ==
                                 stage.type.integer(got));
}

Predicate int32_wrap(bool (*overflows)(const Case& valid), LanePrediction gives_lane) {
  return {"int32-wrap", "what is rescaled wraps in 32 bits", "mismatch", overflows, gives_lane};
}

bool sum_wraps_to(const Case& valid, std::size_t lane, Bits got) {
  const Layer layer = layer_of(valid);
  const std::int64_t channel = static_cast<std::int64_t>(lane) % layer.output_channels;
  const Unscaled own{sum_over(terms_of(layer, lane), valid, channel), input_of(valid).scale,
                     weight_scale(valid, channel)};
  return std::ranges::any_of(std::array{BoundTies::away, BoundTies::even}, [&](BoundTies ties) {
    return wraps_to(own, OutputStage(valid, ties), output_of(valid).scale, got);
  });
}

bool short_window_gives(const Case& valid, std::size_t lane, Bits got) {
  const Layer layer = layer_of(valid);
  const Index at = index_of(lane, layer.images());
  const auto& [rows, columns] = layer.window;
  std::vector<Term> terms;
  for (const auto& [jh, row] : short_taps(rows, at[1])) {
    for (const auto& [jw, column] : short_taps(columns, at[2])) {
      for (std::int64_t i = 0; i < layer.depth; ++i)
        terms.push_back({layer.input_lane(at[0], row * columns.size + column, at[3]) + i,
                         layer.weight_lane(jh * columns.filter + jw, at[3]) + i});
    }
  }
  const Unscaled own{sum_over(terms, valid, at[3]), input_of(valid).scale,
                     weight_scale(valid, at[3])};
  return wraps_to(own, OutputStage(valid), output_of(valid).scale, got);
}

}  // namespace assay::int8
