#include "vectors/cases/traits.h"

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "reference/lane/floats.h"
#include "reference/numeric/soft_float.h"
#include "vectors/ops/arith/subf/rounding.h"
#include "vectors/ops/arith/subf/traits.h"

namespace assay::arith::subf {
namespace {

// What the reference meets in one lane.
struct Facts {
  bool is_tie = false;
  bool is_beside_tie = false;
  bool is_inexact = false;
  bool carries = false;
  bool cancels = false;
  bool is_far = false;
  bool has_zero = false;
  bool has_subnormal = false;
  bool has_infinity = false;
  bool has_nan = false;
  bool gives_zero = false;
  bool gives_subnormal = false;
  bool gives_negative = false;
  bool overflows = false;
  bool is_negative_tie = false;
};

struct LaneTrait {
  std::string_view phrase;
  bool Facts::* fact;
};

constexpr auto kLaneTraits = std::to_array<LaneTrait>({
    {"at ties", &Facts::is_tie},
    {"at ties of negative results", &Facts::is_negative_tie},
    {"just beside a tie", &Facts::is_beside_tie},
    {"where the result is inexact", &Facts::is_inexact},
    {"where the sum carries", &Facts::carries},
    {"where leading bits cancel", &Facts::cancels},
    {"where the exponents are farther apart than the precision", &Facts::is_far},
    {"where an operand is zero", &Facts::has_zero},
    {"where an operand is subnormal", &Facts::has_subnormal},
    {"where the result is subnormal", &Facts::gives_subnormal},
    {"at overflow", &Facts::overflows},
    {"where the result is zero", &Facts::gives_zero},
    {"where an operand is infinite", &Facts::has_infinity},
    {"where an operand is NaN", &Facts::has_nan},
    {"where the result is negative", &Facts::gives_negative},
});

Facts facts_of(const FloatCodes<Bits>& codes, Bits a, Bits b, const FloatSubtraction<Bits>& steps) {
  using Number = SignMagnitude<Bits>;
  const int precision = codes.format().fraction_bits + 1;
  const auto is_zero = [&](const Number& x) { return x.magnitude == 0 && !codes.is_nan(x); };
  const auto is_subnormal = [&](const Number& x) {
    return x.magnitude != 0 && x.magnitude >> (precision - 1) == 0;
  };
  const Number x = codes.decode(a);
  const Number y = codes.decode(b);
  const Number result = codes.decode(steps.result);
  Facts facts{.has_zero = is_zero(x) || is_zero(y),
              .has_subnormal = is_subnormal(x) || is_subnormal(y),
              .has_infinity = codes.is_infinite(x) || codes.is_infinite(y),
              .has_nan = codes.is_nan(x) || codes.is_nan(y),
              .gives_zero = is_zero(result),
              .gives_subnormal = is_subnormal(result),
              .gives_negative = result.sign == 1 && !codes.is_nan(result),
              .overflows = steps.overflowed != 0};
  if (facts.has_infinity || facts.has_nan || facts.has_zero) return facts;
  const Bits leading_bit = Bits{1} << (precision + SoftFloat<Bits>::kExtraBits - 1);
  facts.is_tie = steps.dropped_bits() == 0b100;
  facts.is_negative_tie = facts.is_tie && facts.gives_negative;
  facts.is_beside_tie = steps.dropped_bits() == 0b011 || steps.dropped_bits() == 0b101;
  facts.is_inexact = steps.dropped_bits() != 0 || facts.overflows;
  facts.carries = steps.sum >= 2 * leading_bit;
  facts.cancels = steps.sum < leading_bit && steps.larger >= leading_bit;
  facts.is_far = Bits{steps.exponent_gap} > static_cast<Bits>(precision);
  return facts;
}

std::vector<TraitSet> of_lanes(const Case& valid) {
  const Tensor& a = *valid.inputs[0];
  const Tensor& b = *valid.inputs[1];
  const FloatCodes<Bits> codes(a.type().format());
  const SoftFloat<Bits> arithmetic(a.type().format());
  const Rounding rounding = rounding_of(valid);
  std::vector<TraitSet> sets(a.size());
  for (std::size_t lane = 0; lane < sets.size(); ++lane) {
    const Facts facts = facts_of(codes, a.bits(lane), b.bits(lane),
                                 arithmetic.subtract(a.bits(lane), b.bits(lane), rounding));
    for (std::size_t i = 0; i < kLaneTraits.size(); ++i) {
      if (facts.*kLaneTraits[i].fact) sets[lane] |= TraitSet{1} << i;
    }
  }
  return sets;
}

constexpr auto kCaseTraits = std::to_array<TraitRow<Case>>({
    {"with a directed rounding", [](const Case& c) { return !is_to_nearest(rounding_of(c)); }},
    {"when rounding downward", [](const Case& c) { return rounding_of(c) == Rounding::downward; }},
    {"when rounding upward", [](const Case& c) { return rounding_of(c) == Rounding::upward; }},
    {"when rounding toward zero",
     [](const Case& c) { return rounding_of(c) == Rounding::toward_zero; }},
    {"when rounding to nearest away",
     [](const Case& c) { return rounding_of(c) == Rounding::to_nearest_away; }},
    {"with fastmath flags",
     [](const Case& c) { return !c.attributes.get<Words>("fastmath").empty(); }},
    {"at rank 2 or more", [](const Case& c) { return c.inputs[0]->rank() >= 2; }},
    {"at rank 5 or more", [](const Case& c) { return c.inputs[0]->rank() >= 5; }},
    {"on empty tensors", [](const Case& c) { return c.inputs[0]->size() == 0; }},
    {"with 256 lanes or more", [](const Case& c) { return c.inputs[0]->size() >= 256; }},
});

}  // namespace

Traits traits() {
  Traits own{.lane_phrases = phrases_in(kLaneTraits), .of_lanes = of_lanes};
  own.set_case_traits(kCaseTraits);
  return own;
}

}  // namespace assay::arith::subf
