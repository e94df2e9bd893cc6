// From the scales of a case to a multiplier, and from a wide integer to steps of the output.
#include <algorithm>
#include <bit>

#include "reference/frame/lane.h"
#include "reference/lane/intervals.h"
#include "reference/numeric/fixed_point.h"

namespace assay::frame {
namespace {

// Far below this, every number but 0 saturates. So a greater ratio can count as this one.
constexpr double kRatioLimit = 0x1p30;

std::string_view where_rounded(RatioRule rule) {
  switch (rule) {
    case RatioRule::f32: return "in f32";
    case RatioRule::f32_product: return "their product in f32, the quotient in f64";
    case RatioRule::f64: break;
  }
  return "in f64";
}

// The multiplier first gains as many bits as the division takes, and the shift has room for.
Multiplier<std::int64_t> over_terms(Multiplier<std::int64_t> whole, std::int64_t terms) {
  const std::int64_t gain =
      std::min<std::int64_t>(assay::bit_length(terms) - 1, 31 + whole.exponent);
  return {(whole.significand << gain) / terms, whole.exponent - gain};
}

Word in_floats(Word x, const Rescaler& by) {
  const Rounds rounds = by.rounder == Rounder::in_f32 ? Rounds::ties_to_even : Rounds::ties_away;
  return to_integer(fmul(to_float(x, by.ratio.type()), by.ratio), rounds);
}

Word in_integers(Word x, const Rescaler& by) {
  const Word right = by.is_below_one ? -by.shift : max(-by.shift, 0);
  const Word shifted = by.is_below_one ? fits(x) : fits(fits(x) * fits(1 << max(by.shift, 0)));
  const Word product = step_of(by.names.result, "product", fits(shifted * by.multiplier, kI64));
  if (by.rounder == Rounder::once) return round_shift(product, 31 + right, Rounds::ties_up);
  const Word high =
      step_of(by.names.result, "high",
              called(by.names.whose, "product", round_shift(product, 31, Rounds::ties_up)));
  return called(
      by.names.whose, "shift",
      round_shift(high, right, by.rounder == Rounder::twice ? Rounds::ties_away : Rounds::ties_up));
}

}  // namespace

double ratio_of(float s1, float s2, float so, RatioRule rule) {
  switch (rule) {
    case RatioRule::f32: return s1 * s2 / so;
    case RatioRule::f32_product: return double{s1 * s2} / double{so};
    case RatioRule::f64: break;
  }
  return double{s1} * double{s2} / double{so};
}

double Ratio::at(std::size_t channel, RatioRule rule) const {
  return ratio_of(s1, s2[channel % s2.size()], so, rule);
}

Ratio operator*(const Scale& one, Scale many) { return {one.values[0], std::move(many.values)}; }

Ratio operator/(Ratio product, const Scale& one) {
  product.so = one.values[0];
  return product;
}

Ratio operator/(const Scale& dividend, const Scale& divisor) {
  return Ratio{dividend.values[0]} / divisor;
}

Word rescale(Word x, const Rescaler& by) {
  const bool is_real = by.rounder == Rounder::in_f32 || by.rounder == Rounder::in_f64;
  return step(by.names.result.empty() ? "rescaled" : by.names.result,
              is_real ? in_floats(x, by) : in_integers(x, by));
}

Word rescale_wide(Word x, const Rescaler& by) {
  if (by.rounder == Rounder::in_f32 || by.rounder == Rounder::in_f64) return rescale(x, by);
  const Word short_multiplier = min((by.multiplier + (1 << 15)) >> 16, INT16_MAX);
  const Word product = x * short_multiplier << max(by.shift - 15, 0);
  const Word rounded =
      called(by.names.whose, "wide product", shift_half_up(product, max(15 - by.shift, 0)));
  return step_of(by.names.result, "narrowed", fits(rounded));
}

Word saturated_level(Lane& l, Word steps) {
  const Word offset = l.offset("output_offset", op_of(l.test).outputs[0]);
  return saturate(step("unclamped", fits(steps + offset)), l.output_type());
}

Rescaler Lane::rescaler(const Names& names, const Ratio& ratio, RatioRule rule,
                        std::size_t channels, bool is_below_one) {
  rule = method_.ratio_rule.value_or(rule);
  const bool is_single = method_.rounder == Rounder::in_f32;
  const ElementType real_type = is_single ? kF32 : kF64;
  Known multipliers{names.multiplier, {}, {0, INT32_MAX}};
  Known shifts{names.shift, {}, {-31, is_below_one ? 0 : 31}};
  Known reals{"r", {}, range_of(real_type)};
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const double whole =
        std::min(recording_.ratios.emplace_back(ratio.at(channel, rule)), kRatioLimit);
    const auto [significand, exponent] = over_terms(encode_multiplier(whole), ratio.terms);
    const double r = whole / static_cast<double>(ratio.terms);
    multipliers.values.push_back(significand);
    shifts.values.push_back(exponent);
    reals.values.push_back(is_single ? std::bit_cast<std::uint32_t>(static_cast<float>(r))
                                     : std::bit_cast<std::int64_t>(r));
  }
  if (traced_) {
    note(text(names.result, names.result.empty() ? "" : " ", "ratio"),
         ratio.at(*traced_ % channels, rule), text("of the scales, ", where_rounded(rule)));
  }
  const bool is_real = is_single || method_.rounder == Rounder::in_f64;
  return {known(std::move(multipliers)),
          known(std::move(shifts)),
          is_real ? known(std::move(reals), real_type) : Word(),
          method_.rounder,
          is_below_one,
          names};
}

Rescaler Lane::multiplier(const Names& names, const Ratio& ratio, RatioRule rule) {
  return rescaler(names, ratio, rule, 1, false);
}

Rescaler Lane::fraction(const Names& names, const Ratio& ratio, RatioRule rule) {
  return rescaler(names, ratio, rule, 1, true);
}

Rescaler Lane::multipliers(const Names& names, const Ratio& ratio, RatioRule rule) {
  return rescaler(names, ratio, rule, layout_.shape.back(), false);
}

}  // namespace assay::frame
