#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::squared_difference {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

// As in ADD, both operands move to the finer scale T / 2^L. Their difference squared fits int32.
int left_shift(const Case& c) { return c[a].type() == kI16 ? 0 : 7; }
float common_scale(const Case& c) {
  return 2 * std::max(input_of(c, 0).scale, input_of(c, 1).scale);
}
float widened_scale(const Case& c) {
  return static_cast<float>(1 << 2 * left_shift(c)) * output_of(c).scale;
}

Word quantized(Lane& l) {
  const Scale t{{common_scale(l.test)}};
  const Word shift =
      l.parameter("left_shift", left_shift(l.test), {left_shift(l.test), left_shift(l.test)});
  const auto moved = [&](const Input& x, std::string_view offset, const Names& names) {
    const Word centred = l[x] + l.offset(offset, x);
    return rescale(centred * (1 << shift), l.fraction(names, l.scale(x) / t, RatioRule::f64));
  };
  const Word u = moved(a, "input1_offset", {"input1_multiplier", "input1_shift", "u", "input"});
  const Word v = moved(b, "input2_offset", {"input2_multiplier", "input2_shift", "v", "input"});
  const Rescaler r = l.multiplier({"output_multiplier", "output_shift", "w", "output"},
                                  t * t / Scale{{widened_scale(l.test)}}, RatioRule::f64);
  const Word difference = step("difference", u - v);
  return saturated_level(l, rescale(step("square", fits(difference * difference)), r));
}

Word integer(Lane& l) {
  const Word difference = step("difference", wrap(l[a] - l[b], kI32));
  return wrap(difference * difference, kI32);
}

Word real(Lane& l) {
  const Word difference = step("difference", fsub(l[a], l[b]));
  return fmul(difference, difference);
}

constexpr Condition kFiniteScales{
    "When quantized, T and 2^2L so are finite in f32", [](const Case& c) {
      return unless(c[a].type().width() > 16 || std::max(common_scale(c), widened_scale(c)) <=
                                                    std::numeric_limits<float>::max(),
                    "they are ", common_scale(c), " and ", widened_scale(c));
    }};

}  // namespace

Op declare() {
  return {.name = "tfl.squared_difference",
          .summary = "(a - b)^2 with broadcasting: i8, i16, i32, f32",
          .inputs = {a, b},
          .outputs = {y},
          .builtin =
              {{"SQUARED_DIFFERENCE", 99, "SquaredDifferenceOptions", 76, {}, version_by_type<1>}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kShapesBroadcast},
                    {"U3", kFiniteScales}},
          .pattern = elementwise(),
          .forms = {{{q8, q8, q8}, quantized},
                    {{q16, q16, q16}, quantized},
                    {{i32, i32, i32}, integer},
                    {{f32, f32, f32}, real}},
          .caveats = {kOverflows},
          .features = concatenate(broadcast_features(), {kGreatestRatio<>, kOverflow}),
          .parameters = {{"left_shift", "L, which is 7 for i8 and 0 for i16"},
                         kInput1Offset,
                         {"input1_multiplier",
                          "The multiplier of sa / T, where T is twice the greater of sa and sb"},
                         {"input1_shift", kShiftMeaning},
                         kInput2Offset,
                         {"input2_multiplier", "The multiplier of sb / T"},
                         {"input2_shift", kShiftMeaning},
                         kOutputOffset,
                         {"output_multiplier", "The multiplier of T^2 / (2^2L so)"},
                         {"output_shift", kShiftMeaning}},
          .harmless = {{"w-ties-up", "a square is never negative"},
                       {"y-no-floor", "a square is never negative"},
                       {"difference-flushed", "the square of so small a difference is 0"}}};
}

}  // namespace assay::tfl::squared_difference
