#include "vectors/cases/traits.h"

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "reference/frame/activation.h"
#include "reference/patterns/broadcast.h"
#include "reference/numeric/ties.h"
#include "vectors/ops/tfl/sub/paths.h"

namespace assay::tfl::sub {
namespace {

constexpr TraitSet kOfZeroPointsAndScales = 0b1111 << 5;

// In the order of the phrases.
enum class LaneTrait {
  negative_output_tie,
  positive_output_tie,
  output_product_tie,
  input_shift_tie,
  input_product_tie,
  clamped_from_below,
  clamped_from_above,
  wraps,
  least_operand,
  greatest_operand,
  negative_difference,
  not_a_number,
  infinity,
  subnormal,
  zero_difference,
  negative_zero,
  float_tie,
};
using enum LaneTrait;

TraitSet of_case(const Case& valid) {
  const Tensor& a = *valid.inputs[0];
  const Tensor& b = *valid.inputs[1];
  const Shape shape = *broadcast_shape(a.shape(), b.shape());
  const std::size_t lanes = element_count(shape);
  const Plan plan = make_plan(valid);
  const auto* general = std::get_if<General>(&plan);
  const Scales scales = is_quantized(a.type()) ? scales_of(valid) : Scales{};
  const bool flushed = general && general->has_zero_multiplier();
  // At scales of 1, i16 takes that path by default, and it is then a plain subtraction.
  const bool all_unit = scales.a.scale == 1 && scales.b.scale == 1 && scales.y.scale == 1;
  return in_order({
      lanes > 0 && (a.size() < lanes || b.size() < lanes),
      a.size() < lanes,
      b.size() < lanes,
      lanes > 1 && (a.size() == 1 || b.size() == 1),
      activation_of(valid.attributes).low.has_value(),
      scales.a.zero_point != 0 || scales.b.zero_point != 0,
      scales.y.zero_point != 0,
      scales.a.scale != scales.b.scale,
      scales.y.scale < scales.a.scale || scales.y.scale < scales.b.scale,
      flushed,
      std::holds_alternative<PowerOfTwo>(plan) && !all_unit,
      shape.size() >= 5,
      lanes == 0,
      lanes > UINT16_MAX,
  });
}

template <typename W>
TraitSet of_clamp(W unclamped, W y) {
  return bit_if(unclamped < y, clamped_from_below) | bit_if(y < unclamped, clamped_from_above);
}

TraitSet of_lane(const General& path, std::int64_t a, std::int64_t b) {
  const General::Steps steps = path.steps(a, b);
  const bool output_tie = is_tie(steps.w.high, -path.y_multiplier.exponent);
  return bit_if(output_tie && steps.w.high < 0, negative_output_tie) |
         bit_if(output_tie && steps.w.high > 0, positive_output_tie) |
         bit_if(is_tie(steps.w.product, 31), output_product_tie) |
         bit_if(is_tie(steps.u.high, -path.a_multiplier.exponent) ||
                    is_tie(steps.v.high, -path.b_multiplier.exponent),
                input_shift_tie) |
         bit_if(is_tie(steps.u.product, 31) || is_tie(steps.v.product, 31), input_product_tie) |
         of_clamp(steps.unclamped, steps.y) | bit_if(steps.difference < 0, negative_difference);
}

TraitSet of_lane(const Amplifying& path, std::int64_t a, std::int64_t b) {
  const Amplifying::Steps steps = path.steps(a, b);
  return of_clamp(steps.unclamped, steps.y) | bit_if(steps.difference < 0, negative_difference);
}

TraitSet of_lane(const PowerOfTwo& path, std::int64_t a, std::int64_t b) {
  const auto [u, v, y] = path.steps(a, b);
  return bit_if(is_tie(a, path.a_shift) || is_tie(b, path.b_shift), input_shift_tie) |
         of_clamp(u - v, y) | bit_if(u < v, negative_difference);
}

TraitSet of_lane(const Integer& path, std::int64_t a, std::int64_t b) {
  const auto [wrapped, y] = path.steps(a, b);
  return bit_if(wrapped != __int128{a} - b, wraps) | of_clamp(wrapped, y) |
         bit_if(wrapped < 0, negative_difference);
}

TraitSet of_float(std::uint32_t bits) {
  constexpr std::uint32_t kInfinity = 0x7f800000;
  const std::uint32_t magnitude = bits & 0x7fffffff;
  return bit_if(magnitude > kInfinity, not_a_number) | bit_if(magnitude == kInfinity, infinity) |
         bit_if(magnitude != 0 && magnitude < 0x00800000, subnormal) |
         bit_if(bits == 0x80000000, negative_zero);
}

TraitSet of_lane(const Float& path, std::uint32_t a, std::uint32_t b) {
  static constexpr SoftFloat<std::uint32_t> kArithmetic(kSingle);
  const auto steps = kArithmetic.subtract(a, b, Rounding::to_nearest_even);
  const std::uint32_t difference = steps.result;
  const TraitSet classes = of_float(a) | of_float(b) | of_float(difference);
  if ((classes & bit_if(true, not_a_number)) != 0) return classes;
  const bool finite = (classes & bit_if(true, infinity)) == 0;
  return classes | bit_if(kArithmetic.less(difference, path.low), clamped_from_below) |
         bit_if(kArithmetic.less(path.high, difference), clamped_from_above) |
         bit_if(kArithmetic.less(difference, 0), negative_difference) |
         bit_if(difference << 1 == 0, zero_difference) |
         bit_if(finite && steps.dropped_bits() == 0b100, float_tie);
}

TraitSet of_operands(const Plan& plan, ElementType type, Bits a_bits, Bits b_bits) {
  if (const auto* path = std::get_if<Float>(&plan)) {
    return of_lane(*path, static_cast<std::uint32_t>(a_bits), static_cast<std::uint32_t>(b_bits));
  }
  const std::int64_t a = type.integer(a_bits);
  const std::int64_t b = type.integer(b_bits);
  const TraitSet limits = bit_if(a == type.min() || b == type.min(), least_operand) |
                          bit_if(a == type.max() || b == type.max(), greatest_operand);
  if (const auto* path = std::get_if<General>(&plan)) return limits | of_lane(*path, a, b);
  if (const auto* path = std::get_if<Amplifying>(&plan)) return limits | of_lane(*path, a, b);
  if (const auto* path = std::get_if<PowerOfTwo>(&plan)) return limits | of_lane(*path, a, b);
  return limits | of_lane(std::get<Integer>(plan), a, b);
}

std::vector<TraitSet> of_lanes(const Case& valid) {
  const Tensor& a = *valid.inputs[0];
  const Tensor& b = *valid.inputs[1];
  const Shape shape = *broadcast_shape(a.shape(), b.shape());
  const Plan plan = make_plan(valid);
  std::vector<TraitSet> sets(element_count(shape));
  for_each_index(shape, [&](std::size_t lane, const Index& index) {
    sets[lane] = of_operands(plan, a.type(), a.bits(broadcast_lane(index, a.shape())),
                             b.bits(broadcast_lane(index, b.shape())));
  });
  return sets;
}

}  // namespace

Traits traits() {
  return {.case_phrases =
              {
                  "when broadcasting",
                  "when a is broadcast",
                  "when b is broadcast",
                  "when an operand is a single value",
                  "with an activation",
                  "when an input has a zero point",
                  "when the output has a zero point",
                  "when the input scales differ",
                  "when the output's scale is finer than an input's",
                  "when a multiplier is zero",
                  "on the power-of-two path",
                  "at rank 5 or more",
                  "with an empty result",
                  "with 65,536 lanes or more",
              },
          .of_case = of_case,
          .incidental = kOfZeroPointsAndScales,
          .lane_phrases =
              {
                  "at negative ties of the output's shift",
                  "at positive ties of the output's shift",
                  "at ties of the output's product",
                  "at ties of an input's shift",
                  "at ties of an input's product",
                  "where the result is clamped from below",
                  "where the result is clamped from above",
                  "where the difference wraps",
                  "where an operand is the type's least value",
                  "where an operand is the type's greatest value",
                  "where the difference is negative",
                  "where the difference is NaN",
                  "where an operand or the difference is infinite",
                  "where an operand or the difference is subnormal",
                  "where the difference is zero",
                  "where an operand or the difference is -0",
                  "at ties of the float rounding",
              },
          .of_lanes = of_lanes};
}

}  // namespace assay::tfl::sub
