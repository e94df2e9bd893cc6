// Faults in the general path's bounds, and in its narrow intermediate values.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "reference/frame/activation.h"
#include "vectors/ops/tfl/sub/faults/arithmetic.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {
namespace {

bool has_activation(const Job& job) { return activation_of(job.test.attributes).low.has_value(); }

template <std::int64_t (*quantize)(int bound, QuantParams output)>
void quantize_bounds(General& path, const Job& job) {
  const Activation activation = activation_of(job.test.attributes);
  const QuantParams output = scales_of(job.test).y;
  if (activation.low) path.low = std::max(job.type().min(), quantize(*activation.low, output));
  if (activation.high) path.high = std::min(job.type().max(), quantize(*activation.high, output));
}

float steps_to(int bound, QuantParams output) { return static_cast<float>(bound) / output.scale; }

std::int64_t ties_to_even(int bound, QuantParams output) {
  const float sum = steps_to(bound, output) + static_cast<float>(output.zero_point);
  const std::int64_t away = round_half_away(sum);
  const double error = static_cast<double>(away) - sum;
  if (away % 2 == 0 || (error != 0.5 && error != -0.5)) return away;
  return away > 0 ? away - 1 : away + 1;
}

std::int64_t truncated(int bound, QuantParams output) {
  return static_cast<std::int64_t>(steps_to(bound, output)) + output.zero_point;
}

std::int64_t divided_in_f64(int bound, QuantParams output) {
  return round_half_away(bound / double{output.scale}) + output.zero_point;
}

std::int64_t without_zero_point(int bound, QuantParams output) {
  return round_half_away(steps_to(bound, output));
}

void wrap_upper_bound(General& path, const Job& job) {
  const Activation activation = activation_of(job.test.attributes);
  if (!activation.high) return;
  const QuantParams output = scales_of(job.test).y;
  path.high = job.type().integer(without_zero_point(*activation.high, output) + output.zero_point);
}

void drop_activation(General& path, const Job& job) {
  path.low = job.type().min();
  path.high = job.type().max();
}

Kernel bounded_by(void (*prepare)(General& path, const Job& job)) {
  return {.applies = has_activation, .arithmetic = on_general_path({.prepare = prepare})};
}

void make_symmetric(General& path, const Job& job) {
  path.low = std::max(path.low, -job.type().max());
}

std::int64_t wrapping_to_16_bits(std::int64_t w, const General& path, ElementType /*type*/) {
  return clamp(wrapped_to<std::int16_t>(w) + path.y_zero_point, path.low, path.high);
}

std::int64_t adding_offset_in_16_bits(std::int64_t w, const General& path, ElementType /*type*/) {
  const auto packed = clamp<std::int64_t>(w, INT16_MIN, INT16_MAX);
  return clamp(wrapped_to<std::int16_t>(packed + path.y_zero_point), path.low, path.high);
}

std::int64_t saturating_before_offset(std::int64_t w, const General& path, ElementType /*type*/) {
  return clamp(clamp<std::int64_t>(w, INT8_MIN, INT8_MAX) + path.y_zero_point, path.low, path.high);
}

std::int64_t passing_one_too_many(std::int64_t w, const General& path, ElementType type) {
  const std::int64_t unclamped = w + path.y_zero_point;
  const bool slips = path.high == type.max() && unclamped == type.max() + 1;
  return slips ? unclamped : clamp(unclamped, path.low, path.high);
}

std::int64_t centred_within_8_bits(std::int64_t operand, std::int64_t zero_point) {
  return clamp<std::int64_t>(operand - zero_point, INT8_MIN, INT8_MAX);
}

std::int64_t sign_extended(std::int64_t operand, std::int64_t zero_point) {
  return wrapped_to<std::int8_t>(operand) - zero_point;
}

// b is negated in its own type, with saturation, for an add kernel.
LaneRule negating_b_first(const Job& job) {
  if (job.type() != kI8 && job.type() != kI16) return {};
  return [rule = right_rule(job), type = job.type()](Bits a, Bits b, Trace* trace) {
    return rule(a, type.integer(b) == type.min() ? b + 1 : b, trace);
  };
}

bool in_block_of_zero_b(const Job& job, std::size_t lane) {
  if (!job.in_body(lane, 16)) return false;
  return std::ranges::all_of(job.b.bytes().subspan(lane - lane % 16, 16),
                             [](std::uint8_t byte) { return byte == 0; });
}

void drop_b_zero_point(General& path, const Job& /*job*/) { path.b_zero_point = 0; }

LaneRule short_of_widest_difference(const Job& job) {
  const Scales scales = scales_of(job.test);
  const ElementType type = job.type();
  if (scales.a.zero_point != type.min() || scales.b.zero_point != type.max()) return {};
  return [rule = right_rule(job), type](Bits a, Bits b, Trace* trace) {
    const bool widest = type.integer(a) == type.max() && type.integer(b) == type.min();
    return rule(widest ? a - 1 : a, b, trace);
  };
}

// Only a pair of least values overflows a multiply-add of 16-bit pairs.
bool ends_least_pair(const Job& job, std::size_t lane) {
  return lane % 2 == 1 && job.a.integer(lane - 1) == INT16_MIN &&
         job.a.integer(lane) == INT16_MIN && job.b.integer(lane) == INT16_MAX;
}

LaneRule raising_a(const Job& job) {
  return [rule = right_rule(job)](Bits a, Bits b, Trace* trace) { return rule(a + 1, b, trace); };
}

// The negation of -128 wraps, so it is subtracted as 128.
LaneRule negating_b_in_8_bits(const Job& job) {
  const auto* path = std::get_if<General>(&job.plan);
  if (!path) return {};
  General shifted = *path;
  shifted.b_zero_point -= 256;
  return [right = right_rule(job), wrapped = general_rule(shifted, kI8)](Bits a, Bits b,
                                                                         Trace* trace) {
    return kI8.integer(b) == INT8_MIN ? wrapped(a, b, trace) : right(a, b, trace);
  };
}

}  // namespace

Faults saturation_faults() {
  return {
      make_fault("sub-quantized-activation-ignored", "the result is clamped to its type only",
                 bounded_by(drop_activation)),
      make_fault("sub-tail-activation-ignored",
                 "the tail after blocks of 16 is clamped to its type only",
                 {.applies = has_activation,
                  .in_lane = in_tail<16>,
                  .arithmetic = on_general_path({.prepare = drop_activation})}),
      make_fault("sub-bound-ties-even", "activation bounds are rounded with ties to even",
                 bounded_by(quantize_bounds<ties_to_even>)),
      make_fault("sub-bound-truncated", "activation bounds are truncated, not rounded",
                 bounded_by(quantize_bounds<truncated>)),
      make_fault("sub-bound-in-f64", "activation bounds are divided in float64, not float32",
                 bounded_by(quantize_bounds<divided_in_f64>)),
      make_fault("sub-bound-without-zero-point", "activation bounds lack the output's zero point",
                 bounded_by(quantize_bounds<without_zero_point>)),
      make_fault("sub-bound-wraps", "an upper bound beyond the type is cast to it, not limited",
                 bounded_by(wrap_upper_bound)),
      make_fault("sub-symmetric-minimum", "the least result is -127 or -32767, one too high",
                 {.arithmetic = on_general_path({.prepare = make_symmetric})}),
      make_fault("sub-saturation-one-late", "a result just 1 above the type's limit wraps around",
                 {.arithmetic = on_general_path({.finish = passing_one_too_many})}),
      make_fault("sub-narrowing-wraps", "the result is cut to 16 bits before it is clamped",
                 {.arithmetic = on_general_path({.finish = wrapping_to_16_bits})}),
      make_fault("sub-offset-add-wraps",
                 "the output's zero point is added in 16 bits, without saturation",
                 {.applies = is_8_bit,
                  .arithmetic = on_general_path({.finish = adding_offset_in_16_bits})}),
      make_fault("sub-saturates-before-offset",
                 "the result saturates to 8 bits before the zero point is added",
                 {.applies = is_8_bit,
                  .arithmetic = on_general_path({.finish = saturating_before_offset})}),
      make_fault(
          "sub-centred-in-8-bits", "an operand less its zero point saturates to 8 bits",
          {.applies = is_8_bit, .arithmetic = on_general_path({.centre = centred_within_8_bits})}),
      make_fault("sub-ui8-sign-extended", "blocks of 8 widen ui8 as if it were signed",
                 {.applies = [](const Job& job) { return job.type() == kUI8; },
                  .in_lane = in_body<8>,
                  .arithmetic = on_general_path({.centre = sign_extended})}),
      make_fault("sub-least-scalar-negated",
                 "a single b is negated in its own type, where the least value saturates",
                 {.applies = [](const Job& job) { return job.b.size() == 1 && job.lanes > 1; },
                  .arithmetic = negating_b_first}),
      make_fault("sub-constant-negated", "a constant b is negated ahead in i8, where -128 wraps",
                 {.applies = [](const Job& job) { return job.type() == kI8 && job.b.constant; },
                  .arithmetic = negating_b_in_8_bits}),
      make_fault("sub-zero-block-skipped",
                 "a block of 16 zero bytes in b is skipped, whatever its zero point",
                 {.applies = [](const Job& job) { return is_8_bit(job) && !job.broadcasts(); },
                  .in_lane = in_block_of_zero_b,
                  .arithmetic = on_general_path({.prepare = drop_b_zero_point})}),
      make_fault("sub-widest-difference-short",
                 "centred operands of 255 and -255 are taken as 254 and -255",
                 {.applies = is_8_bit, .arithmetic = short_of_widest_difference}),
      make_fault("sub-least-pair-saturates",
                 "a packed pair of -32768, less 32767, saturates in its second lane",
                 {.applies = [](const Job& job) { return job.type() == kI16 && !job.broadcasts(); },
                  .in_lane = ends_least_pair,
                  .arithmetic = raising_a}),
  };
}

}  // namespace assay::tfl::sub
