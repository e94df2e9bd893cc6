// The exact difference is right, and is rounded by the wrong rule.

#include "vectors/ops/arith/subf/faults/kernel.h"

namespace assay::arith::subf {
namespace {

using enum Rounding;

Fault::Run always_rounding(Rounding instead) {
  return computing([instead](const Job& job) { return job.rounding != instead; },
                   [instead](const Lane& lane) { return lane.rounded(instead); });
}

bool has_direction(const Job& job) { return job.rounding == downward || job.rounding == upward; }

Steps directed_by_magnitude(const Lane& lane) {
  const Steps right = lane.right();
  if (lane.sign() == 0 || right.sum == 0) return right;
  return lane.rounded(lane.job.rounding == downward ? upward : downward);
}

bool is_nearest_double(const Job& job) {
  return job.format.name == kDouble.name && in_nearest_even(job);
}

Bits through_x87(const Lane& lane, const Steps& right) {
  const bool is_beside_tie = right.dropped_bits() == 0b011 || right.dropped_bits() == 0b101;
  if (!is_beside_tie || !lane.has_finite_operands()) return right.result;
  static const FloatFormat& extended = ElementType::named("f80")->format();
  const auto widened = [](Bits code) { return *nearest_code(extended, *value_of(kDouble, code)); };
  const Bits once =
      SoftFloat<Bits>(extended).subtract(widened(lane.a), widened(lane.b), to_nearest_even).result;
  return *nearest_code(kDouble, *value_of(extended, once));
}

Steps emulated_f4(const Lane& lane) {
  Steps steps = lane.rounded(in_nearest_even(lane.job) ? to_nearest_away : lane.job.rounding);
  if (lane.is_zero(steps.result)) steps.result = 0;
  return steps;
}

// Widening by a shift makes an f32 zero of the least value.
Steps emulated_e8m0(const Lane& lane) {
  Steps steps = lane.rounded(toward_zero);
  if (lane.b == 0) steps.result = lane.a;
  return steps;
}

Steps e8m0_ties_to_even_code(const Lane& lane) {
  const Steps right = lane.right();
  const bool goes_down =
      in_nearest_even(lane.job) && right.dropped_bits() == 0b100 && right.result % 2 == 1;
  return goes_down ? lane.rounded(toward_zero) : right;
}

}  // namespace

Faults rounding_faults() {
  return {
      {"subf-ignores-rounding",
       "rounding to nearest even (if it has no other mode, declare the limit rounding=0)",
       always_rounding(to_nearest_even)},
      {"subf-ties-away", "rounding ties away from zero", always_rounding(to_nearest_away)},
      {"subf-truncates", "rounding toward zero", always_rounding(toward_zero)},
      {"subf-directs-magnitude", "upward and downward round the magnitude, whatever the sign",
       computing(has_direction, directed_by_magnitude)},
      {"subf-double-rounding", "f64 is rounded to x87's 64 bits first, and then again",
       giving(is_nearest_double, through_x87)},
      {"subf-f4-emulated", "f4E2M1FN ties go away from zero, and -0 is lost (A2)",
       computing(in_format("f4E2M1FN"), emulated_f4)},
      {"subf-e8m0-truncates", "f8E8M0FNU is truncated, and its least value is widened as 0 (A4)",
       computing(in_format("f8E8M0FNU"), emulated_e8m0)},
      {"subf-e8m0-ties-to-even", "f8E8M0FNU ties go to the even code, not up",
       computing(in_format("f8E8M0FNU"), e8m0_ties_to_even_code)},
  };
}

}  // namespace assay::arith::subf
