// LOGISTIC and TANH. An i8 takes a series in fixed point, an i16 takes one table for both, and a
// ui8 takes the formula of f32.
#include "reference/frame/frame.h"
#include "reference/frame/table_sigmoids.h"
#include "reference/frame/tabulated.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/numeric/scale_exponent.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::sigmoids {
using namespace frame;
namespace {

constexpr Input x{0, "x"};

bool is_tanh(const Case& c) { return c.op->name == "tfl.tanh"; }

QuantParams usual(const Case& c) {
  if (c[x].type() == kI16) return {0x1p-15F, 0};
  const auto least = static_cast<std::int32_t>(c[x].type() == kUI8 ? 0 : -128);
  return is_tanh(c) ? QuantParams{0x1p-7F, least + 128} : QuantParams{0x1p-8F, least};
}

constexpr Output y{0, "y", declared_or<usual>};

// The real value is held with 27 fraction bits, so it must stay below 16.
struct SeriesInput {
  Word a;
  Word negated;  // minus the size of the real value
  Word is_in_range;
};

SeriesInput series_input(Lane& l) {
  const auto [m, e] = encode_multiplier(std::clamp(input_of(l.test).scale * 0x1p27, 1.0, 0x1p30));
  const Word ox = l.offset("input_offset", x);
  const Word multiplier = l.parameter("multiplier", m, {1 << 30, INT32_MAX});
  const Word shift = l.parameter("shift", e, {1, 31});
  // Without the 1, a real value of 4 would saturate, and at a scale of 8 even 0 would.
  const std::int64_t reach = ((std::int64_t{15} << 27) >> e) + (e >= 30 ? 1 : 0);
  const Word radius = l.parameter("input_range_radius", reach, {1, 15 << 26});
  const Word a = step("A", l[x] + ox);
  return {a, -magnitude(high_product(saturated(a << shift), multiplier)), magnitude(a) < radius};
}

Word logistic_by_series(Lane& l) {
  const auto [a, negated, is_in_range] = series_input(l);
  const Word v = fixed_reciprocal(fixed_exponential(negated, 27));
  // v is never negative, but the bounds that the width theorem works with cannot show that.
  const Word mirrored = saturated(INT32_MAX - v);
  const Word share = step("share", fits(select(a == 0, 1 << 30, select(a < 0, mirrored, v))),
                          "REC(EXP27(-|H(A * 2^shift, multiplier)|)), mirrored if A < 0");
  const Word steps = step("steps", called("", "shift", rounding_shift(share, 23)));
  return select(is_in_range, min(steps - 128, 127), select(a < 0, -128, 127));
}

// With one fraction bit fewer, the same number stands for twice the value.
Word tanh_by_series(Lane& l) {
  const auto [a, negated, is_in_range] = series_input(l);
  const Word t = fixed_tangent(fixed_exponential(negated));
  const Word share = step("share", fits(select(a == 0, 0, select(a < 0, saturated(-t), t))),
                          "TAN(EXP(-|H(A * 2^shift, multiplier)|)), with the sign of A");
  const Word steps = step("steps", called("", "shift", rounding_shift(share, 24)));
  return select(is_in_range, min(steps, 127), select(a < 0, -128, 127));
}

// It takes x to steps of 1 / 12288.
struct TableScale {
  double multiplier;
  int shift;
};

TableScale table_scale(const Case& c) {
  const std::optional<int> exponent = scale_exponent(input_of(c).scale);
  if (exponent == -12) return {3, 0};
  if (exponent == -11 && is_tanh(c)) return {6, 0};
  TableScale own{input_of(c).scale * 12288.0, 0};
  while (own.multiplier <= 16383.5 && own.shift < 31) own = {2 * own.multiplier, own.shift + 1};
  return own;
}

Word table_input(Lane& l) {
  const auto [m, e] = table_scale(l.test);
  const Word multiplier = l.parameter("multiplier", static_cast<std::int64_t>(m), {1, 32767});
  const Word shift = l.parameter("shift", e, {0, 31});
  return step("s", called("", "input", shift_half_up(fits(l[x] * multiplier), shift)));
}

Word logistic_by_table(Lane& l) { return logistic_from_table(table_input(l)); }
Word tanh_by_table(Lane& l) { return tanh_from_table(table_input(l)); }

Word plain_logistic(Lane& l, Word v) {
  const Word one = l.real_constant(1);
  return fdiv(one, fadd(one, step("exp(-v)", fexp(fmul(v, l.real_constant(-1))))));
}

// Below -9, TFLite's kernels leave out the divisor, which is then within 1.3e-4 of 1.
Word real_logistic(Lane& l) {
  const Word is_far =
      step("far below", ordinal(l[x]) < ordinal(l.real_constant(-9)), "whether x < -9");
  const Word power = fexp(l[x]);
  const Word plain = plain_logistic(l, l[x]);
  l.or_else(select(is_far, fdiv(power, fadd(l.real_constant(1), power)), plain));
  return select(is_far, power, plain);
}

// Math libraries take it from expm1, with the roundings that this adds. Past 20, it is 1.
Word real_tanh(Lane& l) {
  const Word twice =
      fmul(clamp(l[x], l.real_constant(-20), l.real_constant(20)), l.real_constant(2));
  const Word t = library(Function::expm1, twice);
  l.or_else(fdiv(t, fadd(t, l.real_constant(2))));
  return step("tangent", library(Function::tanh, l[x]));
}

Word unsigned_logistic(Lane& l) {
  const Word t = step("t", plain_logistic(l, real_value(l)));
  return nearest_level(l, t, t, 0x1p-22F);
}

Word unsigned_tanh(Lane& l) {
  const Word t = step("t", library(Function::tanh, real_value(l)));
  return nearest_level(l, t, t, 0x1p-22F);
}

constexpr Condition kLogisticScale{
    "An 8-bit output has the scale 1/256 and the least zero point, and an i16 output the scale "
    "2^-15",
    check_usual_output<usual>};
constexpr Condition kTanhScale{
    "An 8-bit output has the scale 1/128 and the zero point 0, or for ui8 128. An i16 output has "
    "the scale 2^-15",
    check_usual_output<usual>};

constexpr Condition kMultiplierFits{
    .statement = "The multiplier of an i16 x is from 1 to 32767, so its scale is below 8/3",
    .check =
        [](const Case& c) {
          const double m = c[x].type() == kI16 ? table_scale(c).multiplier : 1;
          return unless(m >= 1 && m < 32768, "x has the scale ", input_of(c).scale);
        },
    .spoil =
        [](Case& c) {
          c.inputs = {Tensor(kI16, c[x].shape(), Quantization::per_tensor(4, 0))};
          c.outputs.clear();
        }};

Op sigmoid(std::string_view name, std::string_view summary, std::string_view builtin, int code,
           const Numbered& output_scale) {
  return {
      .name = name,
      .summary = summary,
      .inputs = {x},
      .outputs = {y},
      .builtin = {{.name = builtin, .code = code, .version = version_by_type<>}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                output_scale,
                {"U3", kMultiplierFits}},
      .pattern = elementwise(),
      .features = {kRank,
                   kElements,
                   {"input_scale", "floor(log2) of the scale of x",
                    [](const Case& c) { return exponent_of(input_of(c).scale); }}},
      .parameters = {{"input_offset", "For 8 bits: minus the zero point of x"},
                     {"multiplier", "For i8, the multiplier of sx 2^27. For i16, 12288 sx 2^shift"},
                     {"shift",
                      "Its shift, from 0 to 31: to the left for i8, and to the right for i16"},
                     {"input_range_radius", "For i8: an x that is this far from zx saturates"},
                     {"input_scale", "For ui8: the scale of x"}},
      .harmless = {{"p-in-16-bits", "p is at most 32767"}}};
}

}  // namespace

Op logistic() {
  Op own = sigmoid("tfl.logistic", "1 / (1 + exp(-x)): i8, i16, ui8, f32", "LOGISTIC", 14,
                   {"C2", kLogisticScale});
  own.forms = {{{q8, q8}, logistic_by_series},
               {{q16, q16}, logistic_by_table},
               {{qu8, qu8}, unsigned_logistic},
               {{f32, f32}, real_logistic}};
  own.harmless.push_back({"steps-ties-up", "share is never negative"});
  own.harmless.push_back({"output-offset-zero", "the zero point of a ui8 result is 0"});
  return own;
}

Op tangent() {
  Op own = sigmoid("tfl.tanh", "the hyperbolic tangent: i8, i16, ui8, f32", "TANH", 28,
                   {"U4", kTanhScale});
  own.forms = {{{q8, q8}, tanh_by_series},
               {{q16, q16}, tanh_by_table},
               {{qu8, qu8}, unsigned_tanh},
               {{f32, f32}, real_tanh}};
  return own;
}

}  // namespace assay::tfl::sigmoids

namespace assay::tfl::logistic {
frame::Op declare() { return sigmoids::logistic(); }
}  // namespace assay::tfl::logistic

namespace assay::tfl::tanh {
frame::Op declare() { return sigmoids::tangent(); }
}  // namespace assay::tfl::tanh
