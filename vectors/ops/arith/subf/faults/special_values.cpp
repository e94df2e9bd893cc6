// Zeros, subnormals, overflow, infinities and NaNs.
#include <cstddef>

#include "vectors/ops/arith/subf/faults/kernel.h"

namespace assay::arith::subf {
namespace {

Bits without_negative_zero(const Lane& lane, const Steps& right) {
  return lane.is_zero(right.result) ? 0 : right.result;
}

Bits zeros_cancelling(const Lane& lane, const Steps& right) {
  if (!lane.is_zero(right.result)) return right.result;
  return lane.encode(lane.job.rounding == Rounding::downward ? 1 : 0, 0);
}

Bits folding_zero(const Lane& lane, const Steps& right) {
  return lane.is_zero(lane.b) ? lane.a : right.result;
}

Bits folding_equals(const Lane& lane, const Steps& right) {
  return lane.a == lane.b && !lane.is_finite(lane.a) ? 0 : right.result;
}

bool lacks_negative_zero(const Job& job) {
  return job.format.non_finite == NonFinite::nan_is_negative_zero;
}

Bits flipping_sign_of_zero(const Lane& lane, const Steps& right) {
  return lane.b == 0 ? lane.job.codes.canonical_nan() : right.result;
}

Bits e8m0_with_sign_and_zero(const Lane& lane, const Steps& right) {
  if (!lane.has_finite_operands()) return right.result;
  if (lane.a == lane.b) return 0;
  if (lane.b == 0) return lane.a;
  if (lane.a > lane.b) return right.result;
  return lane.job.arithmetic.subtract(lane.b, lane.a, lane.job.rounding).result | 0x80;
}

bool has_subnormals(const Job& job) { return !job.format.exponent_only; }

Bits flushed_result(const Lane& lane, const Steps& right) {
  return lane.job.arithmetic.flush(right.result);
}

Steps flushed(Lane& lane) {
  lane.a = lane.job.arithmetic.flush(lane.a);
  lane.b = lane.job.arithmetic.flush(lane.b);
  Steps steps = lane.right();
  steps.result = flushed_result(lane, steps);
  return steps;
}

enum class Part { body, tail };

Fault::Run flushing_in(Part part, std::size_t vector_lanes) {
  return computing(has_subnormals, [=](Lane& lane) {
    const bool is_in_body = lane.index < lane.job.lanes - lane.job.lanes % vector_lanes;
    return is_in_body == (part == Part::body) ? flushed(lane) : lane.right();
  });
}

bool has_small_operands(const Lane& lane) {
  return (lane.decode(lane.a).magnitude | lane.decode(lane.b).magnitude) < lane.smallest_normal();
}

Bits losing_subnormal_carry(const Lane& lane, const Steps& right) {
  if (!has_small_operands(lane) || !lane.has_finite_operands()) return right.result;
  const Number y = lane.decode(right.result);
  return lane.encode(y.sign, y.magnitude % lane.smallest_normal());
}

Bits doubling_subnormal(const Lane& lane, const Steps& right) {
  const Number y = lane.decode(right.result);
  const bool cancels_into_subnormal = y.magnitude < lane.smallest_normal() &&
                                      !has_small_operands(lane) && lane.is_finite(right.result);
  return cancels_into_subnormal ? lane.encode(y.sign, 2 * y.magnitude) : right.result;
}

Bits past_largest(const Lane& lane) {
  return lane.encode(lane.sign(), lane.job.codes.largest() + 1);
}

Bits saturating(const Lane& lane, const Steps& right) {
  return right.overflowed != 0 ? lane.encode(lane.sign(), lane.job.codes.largest()) : right.result;
}

bool is_directed(const Job& job) { return !is_to_nearest(job.rounding); }

Bits never_saturating(const Lane& lane, const Steps& right) {
  return right.overflowed != 0 ? past_largest(lane) : right.result;
}

Bits overflowing_early(const Lane& lane, const Steps& right) {
  const bool was_rounded_down = right.dropped_bits() != 0 && right.round_increment == 0;
  const bool is_largest = lane.decode(right.result).magnitude == lane.job.codes.largest();
  return is_largest && was_rounded_down ? past_largest(lane) : right.result;
}

// The f32 NaN of a GPU is 0x7fffffff.
Bits biasing_nan(const Lane& lane, const Steps& right) {
  return lane.job.format.is_nan(right.result) ? lane.job.format.sign_mask() : right.result;
}

bool is_wider_than_a_word(const Job& job) { return job.type.width() > 32; }

Steps testing_high_word_for_nan(Lane& lane) {
  for (Bits* operand : {&lane.a, &lane.b}) {
    const Bits high_words = *operand >> 32 << 32;
    if (lane.job.codes.is_infinite(lane.decode(high_words))) *operand = high_words;
  }
  return lane.right();
}

}  // namespace

Faults special_value_faults() {
  return {
      {"subf-loses-negative-zero", "-0 coming out as +0",
       giving(everywhere, without_negative_zero)},
      {"subf-zeros-cancel", "zeros of unlike sign get the sign of x - x, so -0 - +0 is +0",
       giving(everywhere, zeros_cancelling)},
      {"subf-folds-zero", "x - 0 is folded to x for either zero, so -0 - -0 is -0",
       giving(has_subnormals, folding_zero)},
      {"subf-any-flag-is-nnan", "any fastmath flag folds x - x to 0, also for infinity and NaN",
       giving([](const Job& job) { return job.has_flags; }, folding_equals)},
      {"subf-fnuz-negates-zero", "flipping the sign of b makes the NaN of an FNUZ type from 0",
       giving(lacks_negative_zero, flipping_sign_of_zero)},
      {"subf-e8m0-sign-and-zero", "f8E8M0FNU is given a sign, and code 0 stands for zero",
       giving(in_format("f8E8M0FNU"), e8m0_with_sign_and_zero)},
      {"subf-flushes", "subnormal operands and results are flushed to zero",
       computing(has_subnormals, flushed)},
      {"subf-bf16-narrowing-flushes", "narrowing to bf16 flushes a subnormal result",
       giving(in_format("bf16"), flushed_result)},
      {"subf-body-flushes", "whole vectors of 4 lanes flush subnormals, and the tail does not",
       flushing_in(Part::body, 4)},
      {"subf-tail-flushes", "only the tail after whole vectors of 8 lanes flushes subnormals",
       flushing_in(Part::tail, 8)},
      {"subf-subnormal-carry-lost", "two subnormals lose their carry into the exponent",
       giving(has_subnormals, losing_subnormal_carry)},
      {"subf-subnormal-doubled", "cancellation into a subnormal comes out twice too large",
       giving(has_subnormals, doubling_subnormal)},
      {"subf-saturates", "overflow stops at the largest finite value",
       giving(everywhere, saturating)},
      {"subf-directed-overflow", "overflow passes the largest value even when rounding toward zero",
       giving(is_directed, never_saturating)},
      {"subf-overflows-early", "overflow is tested before rounding",
       giving(in_nearest_even, overflowing_early)},
      {"subf-bf16-nan-carries", "the bias that rounds to bf16 carries a NaN into -0",
       giving(in_format("bf16"), biasing_nan)},
      {"subf-nan-in-low-word", "a NaN with its payload in the low 32 bits is taken for infinity",
       computing(is_wider_than_a_word, testing_high_word_for_nan)},
  };
}

}  // namespace assay::arith::subf
