#include "reference/families/int8/requantizer.h"
#include <utility>

#include <algorithm>
#include <array>
#include <bit>

#include "reference/families/ties.h"
#include "reference/numeric/single.h"

namespace assay::int8 {

namespace {

constexpr std::int64_t kGreatestStep = std::int64_t{1} << 62;

template <Word W>
Rescaling<W> in_integers(const Requantizer& own, W a) {
  const Multiplier<W> below_one{own.multiplier.significand, -own.right_shift()};
  if (own.scheme.rounder == Rounder::once) return rescale_once<W>(a << own.left_shift(), below_one);
  Rescaling<W> steps = rescale<W>(a << own.left_shift(), below_one);
  if (own.scheme.rounder == Rounder::ties_up)
    steps.result = shift_half_up<W>(steps.high, own.right_shift());
  return steps;
}

bool stays_in_int32(std::int64_t a, std::int64_t left_shift) {
  return std::in_range<std::int32_t>(a) && std::in_range<std::int32_t>(a << left_shift);
}

}  // namespace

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

bool Requantizer::fits(std::int64_t a, std::int64_t zero_point) const {
  return ratio < kRatioLimit && stays_in_int32(a, left_shift()) &&
         std::in_range<std::int32_t>(steps(a).result + zero_point);
}

Rescaling<std::int64_t> Requantizer::steps(std::int64_t a) const {
  const auto kept = [](double real) { return std::clamp(real, -0x1p61, 0x1p61); };
  if (scheme.rounder == Rounder::in_f32)
    return {
        0, 0,
        round_half_even(kept(single_product(static_cast<float>(a), static_cast<float>(ratio))))};
  if (scheme.rounder == Rounder::in_f64)
    return {0, 0, round_half_away(kept(static_cast<double>(a) * ratio))};
  if (stays_in_int32(a, left_shift())) return in_integers(*this, a);
  const auto narrow = [](__int128 step) {
    return static_cast<std::int64_t>(std::clamp<__int128>(step, -kGreatestStep, kGreatestStep));
  };
  const auto [product, high, result] = in_integers<__int128>(*this, a);
  return {narrow(product), narrow(high), narrow(result)};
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
  if (own.product == kGreatestStep || own.product == -kGreatestStep) {
    step("rescaled", own.result, "A * r, in integers of any size; shown up to 2^62");
    return;
  }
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

std::vector<std::string> requantizer_mixes() {
  std::vector<std::string> mixes =
      mixes_of({{"single-rounding", "shift-ties-up"}, {"f32-ratios", "f32-product", "f64-ratios"}});
  mixes.insert(mixes.end(), {"float-rescale", "f64-rescale"});
  return mixes;
}

}  // namespace assay::int8
