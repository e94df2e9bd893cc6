#include "reference/frame/frame.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::hard_swish {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word real(Lane& l) {
  const Word gate =
      step("gate", clamp(fadd(l[x], l.real_constant(3)), l.real_constant(0), l.real_constant(6)));
  return fdiv(fmul(l[x], gate), l.real_constant(6));
}

// A ratio in f32, from x with 7 more fraction bits to this scale, with a multiplier of 16 bits.
Multiplier<std::int64_t> to_the_scale(const Case& c, float scale) {
  const auto [m, e] = encode_multiplier(std::min(input_of(c).scale / 128 / scale, 0x1p30F));
  return {std::min<std::int64_t>((m + (1 << 15)) >> 16, INT16_MAX), e};
}

// At this scale, an i16 spans -3 to 3.
Multiplier<std::int64_t> to_the_gate(const Case& c) { return to_the_scale(c, 3.0F / 32768); }
Multiplier<std::int64_t> to_the_output(const Case& c) {
  return to_the_scale(c, output_of(c).scale);
}

Word quantized(Lane& l) {
  const auto parameters = [&](const Names& names, Multiplier<std::int64_t> own, std::int64_t most) {
    const Word multiplier = l.parameter(names.multiplier, own.significand, {0, INT16_MAX});
    return std::pair(multiplier, l.parameter(names.shift, own.exponent, {-15, most}));
  };
  const auto [gate_multiplier, gate_shift] =
      parameters({"gate_multiplier", "gate_shift"}, to_the_gate(l.test), 15);
  const auto [multiplier, shift] =
      parameters({"output_multiplier", "output_shift"}, to_the_output(l.test), 0);
  const Word a = step("A", (l[x] + l.offset("input_offset", x)) * 128);
  // The last doubling comes after the product, so that a saturated operand still saturates.
  const Word scaled = high_product<16>(saturated<16>(a << max(gate_shift - 1, 0)), gate_multiplier);
  const Word gate = step("gate",
                         (select(0 < gate_shift, saturated<16>(2 * scaled),
                                 rounding_shift(scaled, max(-gate_shift, 0))) +
                          (1 << 15)) >>
                             1,
                         "(A times the gate's ratio, within i16, + 2^15) / 2, rounded down");
  const Word own =
      step("own", high_product<16>(a, multiplier), "A * output_multiplier / 2^15, ties up");
  const Word product = step("product", round_divide(gate * own, 1 << 15, Rounds::toward_zero));
  return saturated_level(l, step("steps", called("", "shift", rounding_shift(product, -shift))));
}

constexpr Condition kSmallRatio{
    .statement = "When quantized, sx / so is below 128",
    .check =
        [](const Case& c) {
          return unless(c[x].type() == kF32 || to_the_output(c).exponent <= 0, "it is ",
                        input_of(c).scale / output_of(c).scale);
        },
    .mend = [](Case& c) { c.outputs[0].quantization->scales[0] = input_of(c).scale / 100; }};

constexpr Condition kShortShifts{
    .statement = "When quantized, neither shift is by more than 15",
    .check =
        [](const Case& c) {
          return unless(c[x].type() == kF32 || (std::abs(to_the_gate(c).exponent) <= 15 &&
                                                to_the_output(c).exponent >= -15),
                        "the scales are ", input_of(c).scale, " and ", output_of(c).scale);
        },
    .mend =
        [](Case& c) {
          const float scale = c.inputs[0]->quantization->scales[0] =
              std::clamp(input_of(c).scale, 0x1p-20F, 64.0F);
          c.outputs[0].quantization->scales[0] =
              std::clamp(output_of(c).scale, scale / 100, scale * 300);
        }};

}  // namespace

Op declare() {
  return {
      .name = "tfl.hard_swish",
      .summary = "x * clamp(x + 3, 0, 6) / 6: i8, ui8, f32",
      .inputs = {x},
      .outputs = {y},
      .builtin = {{"HARD_SWISH", 117, "HardSwishOptions", 91}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kSmallRatio},
                {"U3", kShortShifts}},
      .pattern = elementwise(),
      .forms = {{{q8, q8}, quantized}, {{qu8, qu8}, quantized}, {{f32, f32}, real}},
      .features = {kRank, kElements},
      .parameters = {kInputOffset,
                     kOutputOffset,
                     {"gate_multiplier", "The multiplier of sx 256 / 3, in 16 bits"},
                     {"gate_shift", "Its shift: the pair stands for multiplier * 2^(shift - 15)"},
                     {"output_multiplier", "The multiplier of sx / (128 so), in 16 bits"},
                     {"output_shift", "Its shift, which is not positive"}}};
}

}  // namespace assay::tfl::hard_swish
