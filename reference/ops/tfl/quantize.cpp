#include <bit>

#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::quantize {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word from_real(Lane& l) {
  const Word scale = l.scale_parameter("output_scale", quantization_of(l.test, y));
  const Word quotient = step("quotient", fdiv(l[x], scale));
  return saturated_level(
      l, fits(step("rescaled", called("", "quotient", to_integer(quotient, Rounds::ties_away)))));
}

Word from_quantized(Lane& l) {
  const Word ox = l.offset("input_offset", x);
  const Rescaler r = l.multiplier({"multiplier", "shift"}, l.scale(x) / l.scale(y), RatioRule::f64);
  return saturated_level(l, rescale(step("A", l[x] + ox), r));
}

Breach check_numbers(const Case& c) {
  for (std::size_t lane = 0; c[x].type() == kF32 && lane < c[x].size(); ++lane) {
    if (kSingle.is_nan(c[x].bits(lane)))
      return text("element ", lane, " is ", c[x].describe_lane(lane));
  }
  return std::nullopt;
}

constexpr Condition kNoNan{"No element of an f32 x is NaN", check_numbers};

constexpr Condition kWideRatio{
    .statement = "For an i32 output, sx / so is below 2^30",
    .check =
        [](const Case& c) {
          const double ratio = double{input_of(c).scale} / double{output_of(c).scale};
          return unless(c.outputs[0].type != kI32 || ratio < 0x1p30, "the ratio is ", ratio);
        },
    .spoil =
        [](Case& c) {
          c.inputs[x.position] = Tensor(kI8, c[x].shape(), Quantization::per_tensor(1, 0));
          c.outputs[0] = {kI32, Quantization::per_tensor(0x1p-30F, 0)};
        }};

bool has_axis(const Case& c) { return is_per_axis(c.outputs[0].quantization); }

std::vector<double> ratios(const Case& c) {
  if (c[x].type() != kF32) return recorded_ratios(c);
  std::vector<double> all;
  for (const double scale : c.outputs[0].quantization->scales) all.push_back(1 / scale);
  return all;
}

int version(const Case& c) {
  if (has_axis(c)) return 3;
  return c.outputs[0].type == kI16 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {
      .name = "tfl.quantize",
      .summary = "to i8, ui8, i16 or i32, from f32 or from integers of another scale",
      .inputs = {x},
      .outputs = {y},
      .builtin = {{.name = "QUANTIZE", .code = 114, .version = version}},
      .rules =
          {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}, {"U5", kNoNan}, {"U6", kWideRatio}},
      .pattern = elementwise(),
      .forms = {{{f32, q8_by_axis}, from_real},
                {{q8, q8}, from_quantized},
                {{f32, qu8}, from_real, {}, "f32-ui8"},
                {{f32, q16_with_offset}, from_real, {}, "f32-i16"},
                {{q8, qu8}, from_quantized, {}, "i8-ui8"},
                {{q8, q16_with_offset}, from_quantized, {}, "i8-i16"},
                {{q8, q32}, from_quantized, {}, "i8-i32"},
                {{qu8, q8}, from_quantized, {}, "ui8-i8"},
                {{qu8, qu8}, from_quantized, {}, "ui8-ui8"},
                {{qu8, q16_with_offset}, from_quantized, {}, "ui8-i16"},
                {{q16_with_offset, q8}, from_quantized, {}, "i16-i8"},
                {{q16, q16}, from_quantized, {}, "i16-i16"},
                {{q16_with_offset, q32}, from_quantized, {}, "i16-i32"},
                {{q32, q8}, from_quantized, {}, "i32-i8"},
                {{q32, q16_with_offset}, from_quantized, {}, "i32-i16"}},
      .caveats = {kOverflows, {Level::extended, "the output has more than one scale", has_axis}},
      .features = {kRank,
                   kElements,
                   kLeastRatio<ratios>,
                   kGreatestRatio<ratios>,
                   kOverflow,
                   {"per_axis", "1 if the output has more than one scale", number<has_axis>}},
      .parameters = {{"input_offset", "From integers: minus the zero point of x"},
                     kOutputOffset,
                     {"multiplier", "From integers: the multiplier of sx / so"},
                     {"shift", kShiftMeaning},
                     {"output_scale", "From f32: the divisor",
                      [](const Case& c) {
                        return Integers{std::bit_cast<std::uint32_t>(output_of(c).scale)};
                      }}},
      .can_be_prepared = [](const Case& c) { return !has_axis(c); },
      .is_tuned = true};
}

}  // namespace assay::tfl::quantize
