#include "reference/families/int8/requantizer.h"
#include <utility>

#include <algorithm>
#include <array>
#include <bit>

#include "reference/families/ties.h"
#include "reference/numeric/single.h"

namespace assay::int8 {

Scheme Scheme::under(const Profile::Choices& choices, Scheme own) {
  if (choices.sends_shift_ties_up) own.rounder = Rounder::ties_up;
  if (choices.rounds_once) own.rounder = Rounder::once;
  if (choices.rescales_in_f32) own = kFloatRescale;
  if (choices.rescales_in_f64) own = kDoubleRescale;
  own.ratio_rule = choices.ratio_rule.value_or(own.ratio_rule);
  return own;
}

double ratio_of(float s1, float s2, float so, RatioRule rule) {
  switch (rule) {
    case RatioRule::f32: return s1 * s2 / so;
    case RatioRule::f32_product: return double{s1 * s2} / double{so};
    case RatioRule::f64: break;
  }
  return double{s1} * double{s2} / double{so};
}

std::int64_t exponent_of(double ratio) {
  const std::int64_t field = std::bit_cast<std::int64_t>(ratio) >> kDouble.fraction_bits;
  return std::max<std::int64_t>(field - kDouble.bias, -127);
}

Breach check_ratio(const Case& test, double ratio) {
  if (ratio < 0x1p30) return std::nullopt;
  return breach(test, kRatioInRange, "a ratio is ", ratio);
}

bool Requantizer::fits(std::int64_t a, std::int64_t zero_point) const {
  return std::in_range<std::int32_t>(a) && std::in_range<std::int32_t>(a << left_shift()) &&
         std::in_range<std::int32_t>(steps(a).result + zero_point);
}

Rescaling<std::int64_t> Requantizer::steps(std::int64_t a) const {
  if (scheme.rounder == Rounder::in_f32)
    return {0, 0,
            round_half_even(single_product(static_cast<float>(a), static_cast<float>(ratio)))};
  if (scheme.rounder == Rounder::in_f64)
    return {0, 0, round_half_away(static_cast<double>(a) * ratio)};
  const Multiplier<std::int64_t> below_one{multiplier.significand, -right_shift()};
  if (scheme.rounder == Rounder::once) return rescale_once(a << left_shift(), below_one);
  Rescaling<std::int64_t> own = rescale(a << left_shift(), below_one);
  if (scheme.rounder == Rounder::ties_up) own.result = shift_half_up(own.high, right_shift());
  return own;
}

void Requantizer::note(Trace& trace, const Rescaling<std::int64_t>& own,
                       std::string_view suffix) const {
  constexpr std::array<std::string_view, 3> kRules{
      "in f64", "their product in f32, the quotient in f64", "in f32"};
  const auto step = [&](std::string_view name, const auto& value, std::string_view formula) {
    trace.note(text(name, suffix), value, formula);
  };
  step("r", ratio,
       text("the ratio of the scales, ", kRules.at(static_cast<std::size_t>(scheme.ratio_rule))));
  if (scheme.rounder == Rounder::in_f32 || scheme.rounder == Rounder::in_f64) {
    step("rescaled", own.result,
         scheme.rounder == Rounder::in_f32 ? "f32(f32(A) * r), ties to even"
                                           : "f64(A * r), ties away from zero");
    return;
  }
  step("m, e", text(multiplier.significand, ", ", multiplier.exponent), "r as m * 2^(e - 31)");
  step("product", own.product, left_shift() > 0 ? text("A * 2^", left_shift(), " * m") : "A * m");
  if (scheme.rounder == Rounder::once) {
    const std::int64_t shift = 31 + right_shift();
    step("rescaled", own.result,
         text("product / 2^", shift, ", ties up", tie_mark(own.product, shift)));
    return;
  }
  step("high", own.high, text("product / 2^31, ties up", tie_mark(own.product, 31)));
  step("rescaled", own.result,
       text("high / 2^", right_shift(),
            scheme.rounder == Rounder::twice ? ", ties away from zero" : ", ties up",
            tie_mark(own.high, right_shift())));
}

Expectation overflow(const Case& test, std::size_t lane, std::int64_t a,
                     const Requantizer& requantizer) {
  return breach(test, kRescalingFits, "in lane ", lane, ", ", a, " at the ratio ",
                requantizer.ratio, " leaves int32");
}

std::vector<std::string> requantizer_mixes() {
  std::vector<std::string> mixes =
      mixes_of({{"single-rounding", "shift-ties-up"}, {"f32-ratios", "f32-product", "f64-ratios"}});
  mixes.insert(mixes.end(), {"float-rescale", "f64-rescale"});
  return mixes;
}

}  // namespace assay::int8
