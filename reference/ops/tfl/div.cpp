#include "reference/frame/frame.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::div {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word real(Lane& l) { return clamp(step("quotient", fdiv(l[a], l[b])), l.activation()); }

Word integer(Lane& l) {
  const Word dividend = select(l[b] < 0, -l[a], l[a]);
  return clamp(step("quotient", fits(round_divide(dividend, magnitude(l[b]), Rounds::toward_zero))),
               l.activation());
}

float divisor(const Case& c) { return input_of(c, b.position).scale * output_of(c).scale; }

// Both operands fill 32 bits, and the shift undoes that. It may be by 32 or more.
Word quantized(Lane& l) {
  const Word of_a = l[a] + l.offset("input1_offset", a);
  const Word of_b = l[b] + l.offset("input2_offset", b);
  Rescaler r = l.multiplier({"output_multiplier", "output_shift"},
                            l.scale(a) / Scale{{divisor(l.test)}}, RatioRule::f32);
  const Word dividend = step("A", select(of_b < 0, -of_a, of_a));
  const Word size = step("B", magnitude(of_b));
  const Word room = step("room", 31 - bit_length(max(dividend, -1 - dividend)),
                         "the doublings that A has room for in int32");
  const Word reciprocal =
      step("V", fixed_reciprocal(saturated(((size << 32) >> bit_length(size)) + INT32_MIN)),
           "REC(B * 2^(32 - bit_length(B)) - 2^31)");
  const Word quotient =
      step("quotient", high_product(saturated(dividend << room), reciprocal), "H(A * 2^room, V)");
  r.shift = step("total shift", clamp(r.shift + 1 - bit_length(size) - room, -62, 31),
                 "output_shift + 1 - bit_length(B) - room");
  const Word steps = rescale(quotient, r);
  return clamp(step("unclamped", fits(steps + l.offset("output_offset", y))), l.activation());
}

// A float may be divided by 0.
constexpr Condition kIntegerDivisors{
    .statement = "No element of an integer b stands for 0",
    .check = [](const Case& c) { return c[a].type() == kF32 ? Breach() : check_divisors(c); },
    .mend = replace_zero_divisors};

constexpr Condition kNormalDivisor{
    .statement = "When quantized, sb so is a normal f32",
    .check =
        [](const Case& c) {
          return unless(c[a].type().width() > 16 || is_positive_normal(divisor(c)), "it is ",
                        divisor(c));
        },
    .spoil =
        [](Case& c) {
          c.inputs[b.position]->quantization->scales[0] = 0x1p-126F;
          c.attributes = Case(*c.op).attributes;
        }};

int version(const Case& c) { return broadcasts_above_rank_4(c) ? 2 : 1; }

}  // namespace

Op declare() {
  return {.name = "tfl.div",
          .summary = "a / b with broadcasting and a fused activation: i8, ui8, i16, i32, f32",
          .inputs = {a, b},
          .outputs = {y},
          .attributes = {activation_attribute()},
          .builtin = {{"DIV", 42, "DivOptions", 29, {kActivationOption}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kShapesBroadcast},
                    {"U3", kBoundsFit},
                    {"U4", kIntegerDivisors},
                    {"U5", kNormalDivisor}},
          .pattern = elementwise(),
          .forms = {{{q8, q8, q8}, quantized},
                    {{qu8, qu8, qu8}, quantized},
                    {{q16, q16, q16}, quantized},
                    {{i32, i32, i32}, integer},
                    {{f32, f32, f32}, real}},
          .caveats = {kOverflows},
          .features = concatenate(binary_features(), {kLeastRatio<>, kOverflow}),
          .parameters = {kActivationMin,
                         kActivationMax,
                         kInput1Offset,
                         kInput2Offset,
                         kOutputOffset,
                         {"output_multiplier", "The multiplier of sa / (sb so)"},
                         {"output_shift", kShiftMeaning}}};
}

}  // namespace assay::tfl::div
