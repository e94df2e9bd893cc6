// Faults in the rounding steps of the general path, and other schemes in its place.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <variant>

#include "vectors/ops/tfl/sub/faults/arithmetic.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {
namespace {

std::int64_t shift_ties_away(std::int64_t x, std::int64_t shift) {
  return rounding_shift(x, shift);
}

std::int64_t shift_down(std::int64_t x, std::int64_t shift) { return x >> shift; }

std::int64_t shift_ties_even(std::int64_t x, std::int64_t shift) {
  if (shift == 0) return x;
  return shift_ties_up(x - 1 + (x >> shift & 1), shift);
}

// The fix-up that turns a shift with ties up into one with ties away must spare a shift of 0.
std::int64_t shift_always_fixed_up(std::int64_t x, std::int64_t shift) {
  return shift_ties_up(x < 0 ? x - 1 : x, shift);
}

std::int64_t shift_with_signed_unit(std::int64_t x, std::int64_t shift) {
  if (shift < 31) return shift_ties_away(x, shift);
  return (x + INT32_MIN / 2) >> shift;
}

template <Shifter round_product, Shifter round_high>
Rescaled rounded(std::int64_t x, const Factor& factor) {
  const std::int64_t product = x * factor.significand;
  const std::int64_t high = round_product(product, 31);
  return {product, high, round_high(high, -factor.exponent)};
}

// There is no high half, so the trace shows the reference's.
Rescaled rounded_once(std::int64_t x, const Factor& factor) {
  Rescaled steps = rescale(x, factor);
  steps.result = shift_ties_up(steps.product, 31 - factor.exponent);
  return steps;
}

// Both halves are 16 bits wide, and the product of the low ones is left out.
Rescaled without_low_product(std::int64_t x, const Factor& factor) {
  const std::int64_t product =
      x * factor.significand - (x & 0xffff) * (factor.significand & 0xffff);
  const std::int64_t high = shift_ties_up(product, 31);
  return {product, high, shift_ties_away(high, -factor.exponent)};
}

// TFLite's AVX2 code folds the left shift of 15 into the input's own.
Rescaled avx2_input(std::int64_t x, const Factor& factor) {
  Rescaled steps = rounded<shift_down, shift_ties_up>(x, factor);
  const std::int64_t exponent = factor.exponent + 15;
  steps.result = exponent >= 0 ? steps.product >> (31 - factor.exponent)
                               : shift_ties_up(steps.product >> 46, -exponent);
  return steps;
}

Kernel rescaled_by(Rescaler input, Rescaler output) {
  return {.arithmetic = on_general_path({.rescale_input = input, .rescale_output = output})};
}

// Adds b times a negated multiplier, so b's product has its ties the other way.
LaneRule adding_negated_b(const Job& job) {
  if (!std::holds_alternative<General>(job.plan)) return {};
  auto path = std::get<General>(job.plan);
  const auto rescale_input = [](std::int64_t x, const Factor& factor) {
    const Rescaled steps = rescale(x, factor);
    return factor.significand < 0 ? Rescaled{-steps.product, -steps.high, -steps.result} : steps;
  };
  path.b_multiplier.significand = -path.b_multiplier.significand;
  return general_rule(path, job.type(), {.rescale_input = rescale_input});
}

template <typename Real>
LaneRule through_reals(const Job& job) {
  const auto* path = std::get_if<General>(&job.plan);
  if (!path) return {};
  const auto unclamped = [scales = scales_of(job.test)](std::int64_t a, std::int64_t b) {
    const auto real = [](std::int64_t q, QuantParams params) {
      return static_cast<Real>(q - params.zero_point) * Real{params.scale};
    };
    const double steps = (real(a, scales.a) - real(b, scales.b)) / Real{scales.y.scale};
    // Infinities and NaN, from scales near the largest float, saturate.
    const double bounded = steps > -0x1p31 ? std::min(steps, 0x1p31) : -0x1p31;
    return round_half_away(bounded) + scales.y.zero_point;
  };
  return clamped_rule(path->low, path->high, job.type(), unclamped);
}

LaneRule with_one_shift(const Job& job) {
  if (!is_8_bit(job) || !std::holds_alternative<General>(job.plan)) return {};
  const auto& path = std::get<General>(job.plan);
  const Scales scales = scales_of(job.test);
  const float p = scales.a.scale / scales.y.scale;
  const float q = scales.b.scale / scales.y.scale;
  if (std::min(p, q) < 0x1p-10F || std::max(p, q) >= 0x1p8F) return {};
  const auto field = [](float x) { return std::bit_cast<std::int32_t>(x) >> 23; };
  const int shift = 20 - (field(std::max(p, q)) - 127);
  const auto fixed = [&](float x) {
    const std::int64_t significand = (std::bit_cast<std::int32_t>(x) & 0x7fffff) | 0x800000;
    return shift_ties_even(significand, 150 - field(x) - shift);
  };
  return clamped_rule(
      path.low, path.high, job.type(),
      [path, shift, of_a = fixed(p), of_b = fixed(q)](std::int64_t a, std::int64_t b) {
        const std::int64_t sum = (a - path.a_zero_point) * of_a - (b - path.b_zero_point) * of_b;
        return shift_ties_up(sum, shift) + path.y_zero_point;
      });
}

bool broadcasts_over_several_rows(const Job& job) { return job.row < job.lanes; }

}  // namespace

Faults rounding_faults() {
  constexpr Rescaler right = rescale<std::int64_t>;
  constexpr Rescaler ties_up = rounded<shift_ties_up, shift_ties_up>;
  constexpr Rescaler product_ties_away = rounded<shift_ties_away, shift_ties_away>;
  constexpr Rescaler product_truncated = rounded<shift_down, shift_ties_away>;
  constexpr Rescaler always_fixed_up = rounded<shift_ties_up, shift_always_fixed_up>;
  constexpr Rescaler signed_unit = rounded<shift_ties_up, shift_with_signed_unit>;
  return {
      make_fault("sub-single-rounding", "each product is rounded once, with ties up",
                 rescaled_by(rounded_once, rounded_once)),
      make_fault("sub-shift-ties-up", "every rounding shift sends ties up, not away from zero",
                 rescaled_by(ties_up, ties_up)),
      make_fault("sub-input-shift-ties-up", "the inputs' shifts send ties up, not away from zero",
                 rescaled_by(ties_up, right)),
      make_fault("sub-output-shift-ties-even", "the output's shift sends ties to even",
                 rescaled_by(right, rounded<shift_ties_up, shift_ties_even>)),
      make_fault("sub-output-shift-truncates", "the output's shift does not round",
                 rescaled_by(right, rounded<shift_ties_up, shift_down>)),
      make_fault("sub-product-ties-away",
                 "the high multiplication sends ties away from zero, not up",
                 rescaled_by(product_ties_away, product_ties_away)),
      make_fault("sub-product-truncates", "the high multiplication does not round",
                 rescaled_by(product_truncated, product_truncated)),
      make_fault("sub-low-product-dropped",
                 "a multiplication in 16-bit halves leaves out the product of the low ones",
                 rescaled_by(without_low_product, without_low_product)),
      make_fault("sub-shift-of-0", "a shift of 0 still takes 1 from a negative value",
                 rescaled_by(always_fixed_up, always_fixed_up)),
      make_fault("sub-shift-of-31", "a shift of 31 rounds with half of 1 << 31, which is negative",
                 rescaled_by(signed_unit, signed_unit)),
      make_fault("sub-negated-multiplier",
                 "b is added with a negated multiplier, so ties of its product go down",
                 {.arithmetic = adding_negated_b}),
      make_fault(
          "sub-i16-body-rounding",
          "i16 blocks of 16 truncate products and send ties up; the tail is right",
          {.applies = [](const Job& job) { return job.type() == kI16; },
           .in_lane = in_body<16>,
           .arithmetic = on_general_path({.rescale_input = avx2_input,
                                          .rescale_output = rounded<shift_down, shift_ties_up>})}),
      make_fault(
          "sub-tail-ties-up", "the tail after blocks of 8 sends the output's ties up",
          {.in_lane = in_tail<8>, .arithmetic = on_general_path({.rescale_output = ties_up})}),
      make_fault("sub-broadcast-input-ties-up",
                 "the loop for broadcasting over rows sends ties of the inputs' shifts up",
                 {.applies = broadcasts_over_several_rows,
                  .arithmetic = on_general_path({.rescale_input = ties_up})}),
      make_fault("sub-correctly-rounded", "the real difference is rounded once, in float64",
                 {.arithmetic = through_reals<double>}),
      make_fault("sub-dequantized", "the operands are dequantized and subtracted in float32",
                 {.arithmetic = through_reals<float>}),
      make_fault("sub-one-shift", "two 21-bit multipliers share one shift, as in xnnpack",
                 {.arithmetic = with_one_shift}),
  };
}

}  // namespace assay::tfl::sub
