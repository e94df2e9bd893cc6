// Faults in deriving the general path's parameters, or in handing them to a kernel.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>
#include <variant>

#include "vectors/ops/tfl/sub/faults/arithmetic.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {
namespace {

Kernel prepared_by(void (*prepare)(General& path, const Job& job)) {
  return {.arithmetic = on_general_path({.prepare = prepare})};
}

void negate_input_offsets(General& path, const Job& /*job*/) {
  path.a_zero_point = -path.a_zero_point;
  path.b_zero_point = -path.b_zero_point;
}

void negate_output_offset(General& path, const Job& /*job*/) {
  path.y_zero_point = -path.y_zero_point;
}

void swap_offsets(General& path, const Job& /*job*/) {
  std::swap(path.a_zero_point, path.b_zero_point);
}

void swap_multipliers(General& path, const Job& /*job*/) {
  std::swap(path.a_multiplier, path.b_multiplier);
}

void narrow_offsets(General& path, const Job& job) {
  if (job.type() != kI8) return;
  path.a_zero_point = -wrapped_to<std::int8_t>(-path.a_zero_point);
  path.b_zero_point = -wrapped_to<std::int8_t>(-path.b_zero_point);
}

void negate_b_multiplier(General& path, const Job& /*job*/) {
  path.b_multiplier.significand = -path.b_multiplier.significand;
}

void shift_by_20(General& path, const Job& /*job*/) { path.left_shift = 20; }

Rescaled shifting_left(std::int64_t x, const Factor& factor) {
  return rescale(wrapped_to<std::int32_t>(x << -factor.exponent), {factor.significand, 0});
}

template <Factor (*encode)(float numerator, float denominator)>
void encode_ratios(General& path, const Job& job) {
  const auto [a, b, y] = scales_of(job.test);
  const float t = 2 * std::max(a.scale, b.scale);
  path.a_multiplier = encode(a.scale, t);
  path.b_multiplier = encode(b.scale, t);
  path.y_multiplier = encode(t, static_cast<float>(1 << path.left_shift) * y.scale);
}

Factor divided_in_f32(float numerator, float denominator) {
  return encode_multiplier(numerator / denominator);
}

// The exponent has no lower limit. A ratio of two float32 values is a normal float64.
template <bool rounds>
Factor split_ratio(float numerator, float denominator) {
  const auto bits = std::bit_cast<std::int64_t>(double{numerator} / double{denominator});
  constexpr std::int64_t kLeadingBit = std::int64_t{1} << 52;
  const std::int64_t significand = (bits & (kLeadingBit - 1)) | kLeadingBit;
  return {rounds ? shift_ties_up(significand, 22) : significand >> 22, (bits >> 52) - 1022};
}

Factor truncated(float numerator, float denominator) {
  const Factor factor = split_ratio<false>(numerator, denominator);
  return factor.exponent < -31 ? Factor{0, 0} : factor;
}

Factor shift_modulo_32(float numerator, float denominator) {
  const Factor factor = split_ratio<true>(numerator, denominator);
  return {factor.significand, factor.exponent % 32};
}

Factor in_16_bits(float numerator, float denominator) {
  const Factor factor = encode_multiplier(double{numerator} / double{denominator});
  return {shift_ties_up(factor.significand, 16) << 16, factor.exponent};
}

// With a signed low half, the high half is rounded up, and from 2^31 - 2^15 on it reads as -2^15.
Factor in_signed_halves(float numerator, float denominator) {
  const Factor factor = encode_multiplier(double{numerator} / double{denominator});
  const std::int64_t high = wrapped_to<std::int16_t>(shift_ties_up(factor.significand, 16));
  const std::int64_t joined = high * 65536 + wrapped_to<std::int16_t>(factor.significand);
  return {joined, factor.exponent};
}

bool has_unshifted_output(const Job& job) {
  const auto* path = std::get_if<General>(&job.plan);
  return path && path->y_multiplier.significand != 0 && path->y_multiplier.exponent == 0;
}

bool has_subnormal_scale(const Job& job) {
  if (!is_quantized(job.type())) return false;
  const auto [a, b, y] = scales_of(job.test);
  return std::min({a.scale, b.scale, y.scale}) < std::numeric_limits<float>::min();
}

LaneRule subtracting_raw_values(const Job& job) {
  const auto* path = std::get_if<General>(&job.plan);
  if (!path) return {};
  const Scales scales = scales_of(job.test);
  if (scales.a.scale != scales.y.scale || scales.b.scale != scales.y.scale) return {};
  return clamped_rule(
      path->low, path->high, job.type(),
      [zo = path->y_zero_point](std::int64_t a, std::int64_t b) { return a - b + zo; });
}

void equate_close_multipliers(General& path, const Job& /*job*/) {
  constexpr std::int64_t kAlmostOne = (std::int64_t{1} << 31) - (1 << 15);
  for (Factor* factor : {&path.a_multiplier, &path.b_multiplier}) {
    if (factor->exponent == -1 && factor->significand >= kAlmostOne) *factor = {1 << 30, 0};
  }
}

}  // namespace

Faults parameter_faults() {
  return {
      make_fault("sub-swapped-operands", "a and b are passed in each other's place",
                 {.swaps_operands = true}),
      make_fault("sub-input-offset-sign", "the inputs' zero points are added, not subtracted",
                 prepared_by(negate_input_offsets)),
      make_fault("sub-output-offset-sign", "the output's zero point is subtracted, not added",
                 prepared_by(negate_output_offset)),
      make_fault("sub-swapped-offsets", "each input gets the other's zero point",
                 prepared_by(swap_offsets)),
      make_fault("sub-swapped-multipliers", "each input gets the other's multiplier and shift",
                 prepared_by(swap_multipliers)),
      make_fault("sub-shift-sign", "the shifts have the wrong sign, and go left",
                 {.arithmetic = on_general_path(
                      {.rescale_input = shifting_left, .rescale_output = shifting_left})}),
      make_fault("sub-adds", "an add kernel is used without negating b's multiplier",
                 prepared_by(negate_b_multiplier)),
      make_fault("sub-offset-in-8-bits", "an input offset of 128 is kept in int8",
                 prepared_by(narrow_offsets)),
      make_fault("sub-left-shift-20", "i16 is shifted left by 20 like the 8-bit types, not by 15",
                 {.applies = [](const Job& job) { return job.type() == kI16; },
                  .arithmetic = on_general_path({.prepare = shift_by_20})}),
      make_fault("sub-ratios-in-f32", "the scales are divided in float32, not float64",
                 prepared_by(encode_ratios<divided_in_f32>)),
      make_fault("sub-multiplier-truncated", "multipliers are truncated to 31 bits, not rounded",
                 prepared_by(encode_ratios<truncated>)),
      make_fault("sub-multiplier-16-bit", "multipliers keep only their high 16 bits",
                 prepared_by(encode_ratios<in_16_bits>)),
      make_fault("sub-multiplier-rounds-to-2-31",
                 "the high half of a multiplier near 2^31 rounds up and turns negative",
                 prepared_by(encode_ratios<in_signed_halves>)),
      make_fault("sub-tiny-multiplier-kept",
                 "a multiplier below 2^-32 is not made zero, and its shift wraps at 32",
                 prepared_by(encode_ratios<shift_modulo_32>)),
      make_fault("sub-equal-scales-shortcut",
                 "the short cut for three equal scales forgets the inputs' zero points",
                 {.arithmetic = subtracting_raw_values}),
      make_fault("sub-close-scales-shortcut",
                 "input scales within 2^-16 of each other count as equal",
                 prepared_by(equate_close_multipliers)),
      make_fault("sub-large-multiplier-aborts",
                 "an assertion refuses an output shift of 0, just short of a ratio of 1",
                 {.applies = has_unshifted_output, .misbehaviour = Misbehaviour::crashes}),
      make_fault("sub-subnormal-scale-refused", "a subnormal scale is refused",
                 {.applies = has_subnormal_scale, .misbehaviour = Misbehaviour::rejects}),
  };
}

}  // namespace assay::tfl::sub
