#include "reference/frame/frame.h"
#include "reference/frame/tabulated.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/patterns/rows.h"

namespace assay::tfl::softmax {
using namespace frame;
namespace {

// The results from 0 to 1 span the output's type, or from an i16 its upper half.
QuantParams usual(const Case& c) {
  if (c.data()->type() == kI16) return {0x1p-15F, 0};
  const ElementType type = c.outputs.empty() ? c.data()->type() : c.outputs[0].type;
  return {type == kI16 ? 0x1p-16F : 0x1p-8F, static_cast<std::int32_t>(type.min())};
}

constexpr Input x{0, "x"};
constexpr Output y{0, "y", declared_or<usual>};

float beta(const Case& c) { return c.attributes.get<float>("beta"); }
double ratio(const Case& c) { return double{beta(c)} * double{input_of(c).scale} * 0x1p26; }

Word fixed_point(Lane& l) {
  const auto [m, e] = encode_multiplier(std::clamp<double>(ratio(l.test), 1, INT32_MAX));
  const Word multiplier = l.parameter("multiplier", m, {1 << 30, INT32_MAX});
  const Word shift = l.parameter("shift", e, {1, 31});
  const Word cutoff = l.parameter("diff_min", -((std::int64_t{31} << 26) >> e), {-(31 << 25), 0});
  const auto exponential = [&](Word d) {
    const Word power = fixed_exponential(high_product(saturated(d << shift), multiplier));
    return select(d < cutoff, 0, power);
  };
  const Word largest = step("greatest", greatest(l.each(x)));
  const Word own = step("E", exponential(step("d", l[x] - largest)),
                        "EXP(H(d * 2^shift, multiplier)), or 0 if d < diff_min");
  const Word total = step("sum", sum(rounding_shift(exponential(l.each(x) - largest), 12)),
                          "of the row's E / 2^12, ties away from zero");
  const Word bits = step("L", bit_length(total));
  const Word reciprocal = step("V", fixed_reciprocal(((total << 32) >> bits) + INT32_MIN),
                               "REC(sum * 2^(32 - L) - 2^31)");
  const Word share = step("share", high_product(reciprocal, own), "H(V, E)");
  const ElementType type = l.output_type();
  // For i16 it is L - 5, in a form from which the width theorem can see that L is at least 19.
  const Word last_shift = type == kI16 ? bit_length(total >> 19) + 14 : bits + 3;
  const Word steps = step("steps", called("", "shift", rounding_shift(share, last_shift)));
  return min(type.is_signed() ? steps - -type.min() : steps, type.max());
}

Word in_floats(Lane& l) {
  const Word factor = l.real_parameter("beta", beta(l.test));
  const Word largest = step("greatest", greatest(l.each(x)));
  const auto exponential = [&](Word one) { return fexp(fmul(fsub(one, largest), factor)); };
  const Word own = step("E", exponential(l[x]));
  return fdiv(own, step("sum", sum(exponential(l.each(x))), "of the row's E"));
}

constexpr Condition kOutputScale{
    "A quantized output's zero point is the least value of its type, and its scale is within 0.1% "
    "of 1/256, or for i16 of 1/65536. From an i16 x, they are 0 and 1/32768",
    [](const Case& c) -> Breach {
      if (c[x].type() == kF32) return std::nullopt;
      const auto [scale, zero_point] = output_of(c);
      const QuantParams right = usual(c);
      return unless(zero_point == right.zero_point &&
                        std::max(scale - right.scale, right.scale - scale) <= 0.001F * right.scale,
                    "the output has zero point ", zero_point, " and scale ", scale);
    }};

constexpr Condition kBetaSign{"`beta` is not negative", [](const Case& c) {
                                return unless(beta(c) >= 0, "beta is ", beta(c));
                              }};

int version(const Case& c) {
  if (c[x].type() == kF16) return 4;
  if (c[x].type() == kI16) return 3;
  return c[x].type() == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  constexpr std::string_view kRowSize = "The last extent of x";
  return {.name = "tfl.softmax",
          .summary = "softmax over the last axis: i8, ui8, i8-i16, i16, f32",
          .inputs = {x},
          .outputs = {y},
          .attributes = {{"beta", AttributeKind::real, 1.0F}},
          .builtin = {{"SOFTMAX", 25, "SoftmaxOptions", 9, {{"beta"}}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kHasRows},
                    {"C3", kOutputScale},
                    {"C5", kBetaSign},
                    {"U5", kFinite}},
          .pattern = along_rows(),
          .forms = {{{q8, q8}, fixed_point},
                    {{qu8, qu8}, fixed_point, {}, "ui8"},
                    {{q8, q16_with_offset}, fixed_point, {}, "i8-i16"},
                    {{f32, f32}, in_floats, {}, "f32"},
                    {{q16, q16}, softmax_by_tables<float>, {}, "i16"}},
          .caveats = {kOverflows,
                      {Level::disputed,
                       "for 8 bits, beta sx is at most 2^-26, so that every element of a row gets "
                       "the same share",
                       [](const Case& c) { return c[x].type().width() == 8 && ratio(c) <= 1; }},
                      {Level::extended, "the output's scale is not exactly a power of two",
                       [](const Case& c) {
                         return c[x].type() != kF32 && output_of(c).scale != usual(c).scale;
                       }}},
          .features = {kRank, kElements, {"row_size", kRowSize, row_size}, kOverflow},
          .parameters =
              {{"multiplier", "The multiplier of beta sx 2^26, or for an i16 x of beta sx 6553.5"},
               {"shift", "Its shift to the left: by 1 to 31, or for an i16 x by -31 to 31"},
               {"diff_min", "An element that is further below its row's greatest counts as 0"},
               {"rows", "The number of rows", scalar<row_count>},
               {"row_size", kRowSize, scalar<row_size>},
               {"beta", "For f32: the attribute"}},
          .harmless = {{"steps-ties-up", "a share is never negative"},
                       {"y-no-floor", "a portion is never negative"}},
          .is_tuned = true};
}

}  // namespace assay::tfl::softmax
