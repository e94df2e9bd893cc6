#include "reference/frame/frame.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/numeric/scale_exponent.h"
#include "reference/numeric/sigmoid_table.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::logistic {
using namespace frame;
namespace {

constexpr Input x{0, "x"};

MaybeQuantized declared_or_usual(const Case& c, const MaybeQuantized& declared) {
  if (declared) return declared;
  return c[x].type() == kI16 ? Quantization::per_tensor(0x1p-15F, 0)
                             : Quantization::per_tensor(0x1p-8F, -128);
}

constexpr Output y{0, "y", declared_or_usual};

Word magnitude(Word a) { return max(a, -a); }

// The real value is held with 27 fraction bits, so it must stay below 16.
Word by_series(Lane& l) {
  const auto [m, e] = encode_multiplier(std::clamp(input_of(l.test).scale * 0x1p27, 1.0, 0x1p30));
  const Word ox = l.offset("input_offset", x);
  const Word multiplier = l.parameter("multiplier", m, {1 << 30, INT32_MAX});
  const Word shift = l.parameter("shift", e, {1, 31});
  // Without the 1, a real value of 4 would saturate, and at a scale of 8 even 0 would.
  const std::int64_t reach = ((std::int64_t{15} << 27) >> e) + (e >= 30 ? 1 : 0);
  const Word radius = l.parameter("input_range_radius", reach, {1, 15 << 26});
  const Word a = step("A", l[x] + ox);
  const Word real = high_product(saturated(a << shift), multiplier);
  const Word v = fixed_reciprocal(fixed_exponential<27>(-magnitude(real)));
  // v is never negative, but the bounds that the width theorem works with cannot show that.
  const Word mirrored = saturated(INT32_MAX - v);
  const Word share = step("share", fits(select(a == 0, 1 << 30, select(a < 0, mirrored, v))),
                          "REC(EXP27(-|H(A * 2^shift, multiplier)|)), mirrored if A < 0");
  const Word steps = step("steps", called("", "shift", rounding_shift(share, 23)));
  return select(magnitude(a) < radius, min(steps - 128, 127), select(a < 0, -128, 127));
}

// It takes x to steps of 1 / 12288, of which 512 lie between two entries of the table.
struct TableScale {
  double multiplier;
  int shift;
};

TableScale table_scale(const Case& c) {
  if (scale_exponent(input_of(c).scale) == -12) return {3, 0};
  TableScale own{input_of(c).scale * 12288.0, 0};
  while (own.multiplier <= 16383.5 && own.shift < 31) own = {2 * own.multiplier, own.shift + 1};
  return own;
}

Word by_table(Lane& l) {
  const auto [m, e] = table_scale(l.test);
  const Word multiplier = l.parameter("multiplier", static_cast<std::int64_t>(m), {1, 32767});
  const Word shift = l.parameter("shift", e, {0, 31});
  const Word s = step("s", called("", "input", shift_half_up(fits(l[x] * multiplier), shift)));
  const Word i = magnitude(s) >> 9;
  const Word below = step("below", lookup(kSigmoidTable, i));
  const Word above = step("above", lookup(kSigmoidTable, i + 1));
  const Word between = 512 * below + (magnitude(s) & 511) * (above - below);
  const Word fine = step("P", select(i < 255, between, 32767 << 10));
  const Word p = step("p", called("", "output", shift_half_up(fine, 10)));
  return select(s < 0, 32768 - p, p);
}

constexpr Condition kOutputScale{
    "An i8 output has the scale 1/256 and the zero point -128, and an i16 output the scale 2^-15",
    [](const Case& c) {
      const auto [scale, zero_point] = output_of(c);
      return unless(
          c[x].type() == kI16 ? scale == 0x1p-15F : scale == 0x1p-8F && zero_point == -128,
          "the output has zero point ", zero_point, " and scale ", scale);
    }};

constexpr Condition kMultiplierFits{
    "The multiplier of an i16 x is from 1 to 32767, so its scale is below 8/3",
    [](const Case& c) {
      const double m = c[x].type() == kI16 ? table_scale(c).multiplier : 1;
      return unless(m >= 1 && m < 32768, "x has the scale ", input_of(c).scale);
    },
    nullptr,
    [](Case& c) {
      c.inputs = {Tensor(kI16, c[x].shape(), Quantization::per_tensor(4, 0))};
      c.outputs.clear();
    }};

int version(const Case& c) {
  if (c[x].type() == kI16) return 3;
  return c[x].type() == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {
      .name = "tfl.logistic",
      .summary = "1 / (1 + exp(-x)), in fixed point: i8, i16",
      .inputs = {x},
      .outputs = {y},
      .builtin = {{.name = "LOGISTIC", .code = 14, .version = version}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kOutputScale},
                {"U3", kMultiplierFits}},
      .pattern = elementwise(),
      .forms = {{{q8, q8}, by_series}, {{q16, q16}, by_table}},
      .features = {kRank,
                   kElements,
                   {"input_scale", "floor(log2) of the scale of x",
                    [](const Case& c) { return exponent_of(input_of(c).scale); }}},
      .parameters = {{"input_offset", "For i8: minus the zero point of x"},
                     {"multiplier", "For i8, the multiplier of sx 2^27. For i16, 12288 sx 2^shift"},
                     {"shift",
                      "Its shift, from 0 to 31: to the left for i8, and to the right for i16"},
                     {"input_range_radius", "For i8: an x that is this far from zx saturates"}},
      .harmless = {{"steps-ties-up", "share is never negative"},
                   {"p-in-16-bits", "p is at most 32767"}}};
}

}  // namespace assay::tfl::logistic
