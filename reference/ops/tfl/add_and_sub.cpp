// ADD and SUB are one text with a sign. They differ in which cases they refuse.
#include <bit>
#include <limits>

#include "reference/frame/frame.h"
#include "reference/numeric/scale_exponent.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::add_and_sub {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

enum class Sign { plus, minus };

template <Sign sign>
Word combined(Word u, Word v) {
  return sign == Sign::plus ? u + v : u - v;
}

std::string_view combination(Sign sign) { return sign == Sign::plus ? "sum" : "difference"; }

bool is_quantized(const Case& c) { return c[a].type().width() <= 16; }

// The general path moves both operands to the finer scale T / 2^L, and their sum to the output's.
int left_shift(const Case& c) { return c[a].type() == kI16 ? 15 : 20; }
float common_scale(const Case& c) {
  return 2 * std::max(input_of(c, 0).scale, input_of(c, 1).scale);
}
float widened_scale(const Case& c) {
  return static_cast<float>(1 << left_shift(c)) * output_of(c).scale;
}

template <Sign sign>
Word general(Lane& l) {
  const Scale t{{common_scale(l.test)}};
  const Scale d{{widened_scale(l.test)}};
  l.note("path", "general", "");
  l.note("T", t.values[0], "2 * the greater input scale, in f32");
  l.note("D", d.values[0], "2^left_shift * the output's scale, in f32");
  const Word shift =
      l.parameter("left_shift", left_shift(l.test), {left_shift(l.test), left_shift(l.test)});
  const auto moved = [&](const Input& x, std::string_view offset, const Names& names) {
    const Word centred = l[x] + l.offset(offset, x);
    const Rescaler r =
        l.fraction(names, Scale{{input_of(l.test, x.position).scale}} / t, RatioRule::f64);
    return rescale(step_of(x.name, "shifted", centred * (1 << shift)), r);
  };
  const Word u = moved(a, "input1_offset", {"input1_multiplier", "input1_shift", "u", "input"});
  const Word v = moved(b, "input2_offset", {"input2_multiplier", "input2_shift", "v", "input"});
  const Names names{"output_multiplier", "output_shift", "w", "output"};
  const Rescaler r = t.values < d.values ? l.fraction(names, t / d, RatioRule::f64)
                                         : l.multiplier(names, t / d, RatioRule::f64);
  const Word w = rescale(step(combination(sign), combined<sign>(u, v)), r);
  const Word unclamped = step("unclamped", fits(w + l.offset("output_offset", y)));
  return clamp(unclamped, l.activation());
}

// The shifts from each input's scale to the output's, if an i16 case asks for the power-of-two path
// and all three scales count as powers of two.
std::optional<std::array<int, 2>> shifts(const Case& c) {
  if (c[a].type() != kI16 || !c.attributes.get<bool>("pot_scale_int16")) return std::nullopt;
  const auto k1 = scale_exponent(input_of(c, 0).scale);
  const auto k2 = scale_exponent(input_of(c, 1).scale);
  const auto ko = scale_exponent(output_of(c).scale);
  if (!k1 || !k2 || !ko) return std::nullopt;
  return {{*ko - *k1, *ko - *k2}};
}

bool takes_shifts(const Case& c) {
  const auto both = shifts(c);
  return both && std::ranges::min(*both) == 0 && std::ranges::max(*both) <= 15;
}

// Each operand is rounded, not their sum.
template <Sign sign>
Word power_of_two(Lane& l) {
  const auto [n1, n2] = *shifts(l.test);
  l.parameter("power_of_two", 1, {1, 1});
  const auto shifted = [&](const Input& x, std::string_view name, int right) {
    const Word shift = l.parameter(name, -right, {-15, 0});
    return fits(called("input", "shift", round_shift(l[x], -shift, Rounds::ties_away)), kI16);
  };
  const Word u = step("u", shifted(a, "input1_shift", n1));
  const Word v = step("v", shifted(b, "input2_shift", n2));
  const Word unclamped = step("unclamped", combined<sign>(u, v));
  return clamp(unclamped, l.activation());
}

template <Sign sign>
Word integer(Lane& l) {
  const Word wrapped = step("wrapped", wrap(combined<sign>(l[a], l[b]), l.output_type()));
  return clamp(wrapped, l.activation());
}

template <Sign sign>
Word real(Lane& l) {
  const Word exact =
      step(combination(sign), sign == Sign::plus ? fadd(l[a], l[b]) : fsub(l[a], l[b]));
  return clamp(exact, l.activation());
}

bool amplifies(const Case& c) {
  return is_quantized(c) && !takes_shifts(c) && common_scale(c) > widened_scale(c);
}

std::vector<double> ratios(const Case& c) {
  if (!is_quantized(c)) return {1};
  return {input_of(c, 0).scale / output_of(c).scale, input_of(c, 1).scale / output_of(c).scale};
}

constexpr Condition kFiniteScales{"T and D are finite in f32", [](const Case& c) {
                                    const bool is_finite =
                                        std::max(common_scale(c), widened_scale(c)) <=
                                        std::numeric_limits<float>::max();
                                    return unless(!is_quantized(c) || is_finite, "T is ",
                                                  common_scale(c), " and D is ", widened_scale(c));
                                  }};

template <Sign sign>
Op either(Op own, std::string_view finite_scales) {
  own.is_tuned = true;
  own.inputs = {a, b};
  own.outputs = {y};
  own.attributes = {activation_attribute(), {"pot_scale_int16", AttributeKind::boolean, true}};
  own.builtin->options = {kActivationOption, {"pot_scale_int16", "", /*defaults_to_one=*/true}};
  own.pattern = elementwise({"activation"});
  own.forms = {
      {{q8, q8, q8}, general<sign>},
      {{qu8, qu8, qu8}, general<sign>},
      {{q16, q16, q16}, power_of_two<sign>, {"power of two", takes_shifts, {finite_scales}}},
      {{q16, q16, q16}, general<sign>},
      {{f32, f32, f32}, real<sign>},
      {{i32, i32, i32}, integer<sign>},
      {{i64, i64, i64}, integer<sign>}};
  own.caveats.push_back(
      {Level::disputed,
       "i16 has `pot_scale_int16` and scales that are powers of two, but both inputs "
       "would shift, or one would shift to the left or by more than 15",
       [](const Case& c) { return shifts(c) && !takes_shifts(c); }});
  own.features =
      concatenate(binary_features(),
                  std::vector<Feature>{
                      {"power_of_two", "1 on the power-of-two path of i16", number<takes_shifts>}},
                  own.features, std::vector{kLeastRatio<ratios>, kGreatestRatio<ratios>});
  own.parameters = {
      kActivationMin,
      kActivationMax,
      {"left_shift", "L, which is 20 for 8 bits and 15 for i16"},
      kInput1Offset,
      {"input1_multiplier", "The multiplier of sa / T"},
      {"input1_shift", kShiftMeaning},
      kInput2Offset,
      {"input2_multiplier", "The multiplier of sb / T"},
      {"input2_shift", kShiftMeaning},
      kOutputOffset,
      {"output_multiplier", "The multiplier of T / D"},
      {"output_shift", kShiftMeaning},
      {"power_of_two",
       "1 on the power-of-two path, where only the inputs' shifts and the bounds apply", nullptr,
       Held::truth}};
  own.can_be_prepared = [](const Case& c) { return !amplifies(c); };
  return own;
}

// ADD's own rule and version.

constexpr Condition kRatioBelowOne{
    "T is less than D, in exact arithmetic", [](const Case& c) {
      const double t = 2.0 * std::max(input_of(c, 0).scale, input_of(c, 1).scale);
      const double d = double{output_of(c).scale} * (1 << left_shift(c));
      return unless(!is_quantized(c) || t < d, "T is ", t, " and D is ", d);
    }};

int add_version(const Case& c) {
  if (c[a].type() == kF16) return 6;
  if (c[a].type() == kI16 && !c[a].quantization) return 5;
  if (c[a].type() == kI64) return 4;
  if (c[a].type() == kI16 && !c.attributes.get<bool>("pot_scale_int16")) return 3;
  return c[a].type() == kI8 ? 2 : 1;
}

// SUB's own rules and version. They refuse what TFLite's kernel refuses.

constexpr Condition kSameType{"a and b have one type", [](const Case& c) {
                                return unless(c[a].type() == c[b].type(), "a is ",
                                              c[a].type().name(), " but b is ", c[b].type().name());
                              }};

constexpr Condition kKnownType{"The type is f32, i32, i64, i8, ui8 or i16", [](const Case& c) {
                                 return unless(find_form(c), c[a].type().name(),
                                               " is not f32, i32, i64, i8, ui8 or i16");
                               }};

Breach check_zero_points(const Case& c, int width, std::int64_t low, std::int64_t high) {
  for (const auto& [operand, own] :
       {std::pair{"a", input_of(c, 0)}, {"b", input_of(c, 1)}, {"the output", output_of(c)}}) {
    if (c[a].type().width() == width && (own.zero_point < low || own.zero_point > high))
      return text(operand, " is ", c[a].type().name(), " and has the zero point ", own.zero_point);
  }
  return std::nullopt;
}

constexpr Condition kZeroPointInType{
    "An 8-bit zero point lies within its type",
    [](const Case& c) { return check_zero_points(c, 8, c[a].type().min(), c[a].type().max()); }};

constexpr Condition kSymmetricInt16{"An i16 zero point is 0",
                                    [](const Case& c) { return check_zero_points(c, 16, 0, 0); }};

constexpr Condition kPositiveScales{
    "Each quantized input has one positive scale, and the output's is not negative or NaN",
    [](const Case& c) {
      const std::array s{input_of(c, 0).scale, input_of(c, 1).scale, output_of(c).scale};
      return unless(!is_quantized(c) || (s[0] > 0 && s[1] > 0 &&
                                         (s[2] > 0 || std::bit_cast<std::uint32_t>(s[2]) == 0)),
                    "the scales are ", s[0], ", ", s[1], " and ", s[2],
                    ", where a missing or per-axis scale counts as 0");
    }};

constexpr Condition kRatioNotOne{"The output ratio T / D is not 1", [](const Case& c) {
                                   return unless(
                                       !is_quantized(c) || common_scale(c) != widened_scale(c),
                                       "T and D are both ", common_scale(c));
                                 }};

constexpr Condition kBoundInRange{
    "An activation bound over the output's scale is at most 2^31 in size", [](const Case& c) {
      const bool is_refused =
          is_quantized(c) &&
          quantized_range(activation_of(c.attributes), c[a].type(), output_of(c)).status ==
              QuantizedRange::Status::refused;
      return is_refused ? check_bounds(c) : std::nullopt;
    }};

constexpr Condition kOutputType{"A declared output has the type of the inputs", check_types};

constexpr Condition kOutputScale{"A quantized output has a scale", [](const Case& c) {
                                   return unless(
                                       !is_quantized(c) || output_of(c).scale != 0,
                                       "the output's scale is 0, or missing from \"outputs\"");
                                 }};

int sub_version(const Case& c) {
  if (c[a].type() == kI16 && c.outputs[0].type == kI16 &&
      !c.attributes.get<bool>("pot_scale_int16"))
    return 5;
  if (c[a].type() == kI64) return 4;
  if (broadcasts_above_rank_4(c)) return 3;
  return c[a].type() == kI8 ? 2 : 1;
}

}  // namespace

Op add() {
  return either<Sign::plus>(
      {.name = "tfl.add",
       .summary = "a + b with broadcasting and a fused activation: f32, i32, i64, i8, ui8, i16",
       .builtin = {{"ADD", 0, "AddOptions", 11, {}, add_version}},
       .rules = {{"C1", kOperands},
                 {"U1", kTypes},
                 {"U2", kScales},
                 {"C2", kShapesBroadcast},
                 {"C3", kRatioBelowOne},
                 {"U3", kBoundsFit},
                 {"U4", kFiniteScales}}},
      "U4");
}

Op sub() {
  return either<Sign::minus>(
      {.name = "tfl.sub",
       .summary = "a - b with broadcasting and a fused activation: f32, i32, i64, i8, ui8, i16",
       .builtin = {{"SUB", 41, "SubOptions", 28, {}, sub_version}},
       .rules = {{"C1", kOperands},
                 {"C2", kSameType},
                 {"C3", kKnownType},
                 {"C4", kShapesBroadcast},
                 {"C5", kZeroPointInType},
                 {"C6", kSymmetricInt16},
                 {"C9", kPositiveScales},
                 {"C10", kFiniteScales},
                 {"C11", kRatioNotOne},
                 {"C8", kBoundInRange},
                 {"U4", kOutputType},
                 {"U3", kBoundsFit},
                 {"U1", kOutputScale}},
       .caveats = {{Level::disputed, "the output ratio T / D is above 1", amplifies}},
       .features = {{"amplifies", "1 if the output ratio T / D is above 1", number<amplifies>}}},
      "C10");
}

}  // namespace assay::tfl::add_and_sub

namespace assay::tfl::add {
frame::Op declare() { return add_and_sub::add(); }
}  // namespace assay::tfl::add

namespace assay::tfl::sub {
frame::Op declare() { return add_and_sub::sub(); }
}  // namespace assay::tfl::sub
