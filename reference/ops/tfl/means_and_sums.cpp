// MEAN is SUM with a multiplier that is divided by the number of terms.
#include <numeric>

#include "reference/frame/frame.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/axes.h"

namespace assay::tfl::means_and_sums {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input axes{1, "axes"};
constexpr Output y{0, "y"};

bool is_mean(const Case& c) { return c.op->name == "tfl.mean"; }

Word quantized(Lane& l) {
  Ratio ratio = l.scale(x) / l.scale(y);
  if (is_mean(l.test)) ratio.terms = folded_terms(l.test);
  const Word ox = l.offset("input_offset", x);
  const Rescaler r = l.multiplier({"multiplier", "shift"}, ratio, RatioRule::f64);
  return saturated_level(l, rescale(step("A", sum(l.each(x) + ox)), r));
}

Word integer(Lane& l) {
  const Word total = sum(l.each(x));
  if (!is_mean(l.test)) return wrap(total, l.output_type());
  return round_divide(wrap(total, kI64), l.count(), Rounds::toward_zero);
}

Word real(Lane& l) {
  const Word total = step("sum", sum(l.each(x)));
  return is_mean(l.test) ? fdiv(total, to_float(l.count(), kF32)) : total;
}

// Mostly it spreads the results over the output, around its middle.
void draw_output(Random& random, Case& c) {
  const ElementType type = c[x].type();
  const auto [scale, zero_point] = input_of(c);
  const Integers all = c[x].integers();
  const std::int64_t middle =
      std::reduce(all.begin(), all.end()) / std::max<std::int64_t>(std::ssize(all), 1) - zero_point;
  const std::int64_t room = (type.max() - type.min()) / 2;
  auto ratio = static_cast<float>(1 << random.between(0, assay::bit_length(folded_terms(c)) / 2));
  if (random.one_in(2)) ratio *= static_cast<float>(random.between(500, 1000)) / 1000;
  while (ratio * static_cast<float>(std::abs(middle)) > static_cast<float>(room)) ratio /= 2;
  const std::int64_t shift = round_half_away(ratio * static_cast<float>(middle));
  const std::int64_t centre = type.min() + room - shift + random.between(-9, 9);
  if (random.one_in(12)) ratio *= 300;
  if (!is_mean(c))
    ratio /= static_cast<float>(
        std::bit_floor<std::uint64_t>(std::max<std::int64_t>(folded_terms(c), 1)));
  const auto own = static_cast<std::int32_t>(std::clamp(centre, type.min(), type.max()));
  c.outputs[0].quantization = random.one_in(6)
                                  ? c[x].quantization
                                  : Quantization::per_tensor(scale / ratio, type == kI16 ? 0 : own);
}

void arrange(Random& random, Case& c) {
  draw_axes(random, c);
  if (!c[x].quantization) return;
  if (random.one_in(3)) gather_near_an_end(random, *c.inputs[x.position]);
  draw_output(random, c);
}

Op either(std::string_view name, std::string_view summary, Builtin builtin,
          std::string_view multiplier) {
  return {.name = name,
          .summary = summary,
          .inputs = {x, axes},
          .outputs = {y},
          .attributes = {{"keep_dims", AttributeKind::boolean, false}},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kAxesExist},
                    {"U3", kHasTerms},
                    {"U4", kFinite}},
          .pattern = over_axes(arrange),
          .forms = {{{q8, i32, q8}, quantized},
                    {{qu8, i32, qu8}, quantized},
                    {{q16, i32, q16}, quantized},
                    {{f32, i32, f32}, real},
                    {{i32, i32, i32}, integer},
                    {{i64, i32, i64}, integer}},
          .caveats = {kOverflows, kVariableAxes},
          .features = concatenate(axes_features(), {kAxesCount, kOverflow}),
          .parameters = {kInputOffset,
                         kOutputOffset,
                         {"multiplier", multiplier},
                         {"shift", kShiftMeaning},
                         folded_parameter()}};
}

}  // namespace

Op average() {
  return either("tfl.mean",
                "the mean along some axes, at a scale of its own: i8, ui8, i16, f32, i32, i64",
                {"MEAN", 40, "ReducerOptions", 27, {{"keep_dims"}}, version_by_type<>},
                "The multiplier of sx / so, divided by the number of terms");
}

Op total() {
  return either("tfl.sum",
                "the sum along some axes, at a scale of its own: i8, ui8, i16, f32, i32, i64",
                {"SUM", 74, "ReducerOptions", 27, {{"keep_dims"}}, version_by_type<1>},
                "The multiplier of sx / so");
}

}  // namespace assay::tfl::means_and_sums

namespace assay::tfl::mean {
frame::Op declare() { return means_and_sums::average(); }
}  // namespace assay::tfl::mean

namespace assay::tfl::sum {
frame::Op declare() { return means_and_sums::total(); }
}  // namespace assay::tfl::sum
