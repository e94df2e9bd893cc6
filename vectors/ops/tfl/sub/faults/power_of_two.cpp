// Faults on the power-of-two path of i16, and in the choice of it.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <variant>

#include "reference/numeric/scale_exponent.h"
#include "vectors/ops/tfl/sub/faults/arithmetic.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {
namespace {

LaneRule taking_general_path(const Job& job) {
  if (!std::holds_alternative<PowerOfTwo>(job.plan)) return {};
  Case misread = job.test;
  misread.attributes.set("pot_scale_int16", false);
  if (!misread.op->has_answer(misread)) return {};
  return general_rule(std::get<General>(make_plan(misread)), kI16);
}

bool has_inexact_power(const Job& job) {
  const auto has_fraction = [](float scale) {
    return std::bit_cast<std::uint32_t>(scale) << 9 != 0;
  };
  const auto [a, b, y] = scales_of(job.test);
  return has_fraction(a.scale) || has_fraction(b.scale) || has_fraction(y.scale);
}

LaneRule shifting_without_flag(const Job& job) {
  const auto* right = std::get_if<General>(&job.plan);
  if (!right || job.type() != kI16) return {};
  const auto [a, b, y] = scales_of(job.test);
  const auto k1 = scale_exponent(a.scale);
  const auto k2 = scale_exponent(b.scale);
  const auto ko = scale_exponent(y.scale);
  if (!k1 || !k2 || !ko || std::max(*k1, *k2) != *ko || *ko - std::min(*k1, *k2) > 15) return {};
  return power_of_two_rule({*ko - *k1, *ko - *k2, right->low, right->high});
}

std::int64_t shift_in_16_bits(std::int64_t x, std::int64_t shift) {
  const std::int64_t half = std::int64_t{1} << shift >> 1;
  return x < 0 ? rounding_shift(x, shift) : wrapped_to<std::int16_t>(x + half) >> shift;
}

std::int64_t wrapping(std::int64_t u, std::int64_t v) { return wrapped_to<std::int16_t>(u - v); }

}  // namespace

Faults power_of_two_faults() {
  return {
      make_fault("sub-pot-flag-ignored", "pot_scale_int16 never selects the power-of-two path",
                 {.arithmetic = taking_general_path}),
      make_fault("sub-pot-flag-assumed", "pot_scale_int16 is taken as true when it is false",
                 {.arithmetic = shifting_without_flag}),
      make_fault("sub-pot-exact-test", "only an exact power of two counts as one",
                 {.applies = has_inexact_power, .arithmetic = taking_general_path}),
      make_fault("sub-pot-ties-up", "the power-of-two path sends ties up, not away from zero",
                 {.arithmetic = on_power_of_two_path({.shift = shift_ties_up})}),
      make_fault("sub-pot-rounding-wraps",
                 "the power-of-two path adds its half in 16 bits, and wraps",
                 {.arithmetic = on_power_of_two_path({.shift = shift_in_16_bits})}),
      make_fault("sub-pot-difference-wraps", "the power-of-two path subtracts without saturation",
                 {.arithmetic = on_power_of_two_path({.subtract = wrapping})}),
  };
}

}  // namespace assay::tfl::sub
