#include <numeric>

#include "reference/frame/frame.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/axes.h"

namespace assay::tfl::mean {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input axes{1, "axes"};
constexpr Output y{0, "y"};

Word quantized(Lane& l) {
  Ratio ratio = l.scale(x) / l.scale(y);
  ratio.terms = folded_terms(l.test);
  const Word ox = l.offset("input_offset", x);
  const Rescaler r = l.multiplier({"multiplier", "shift"}, ratio, RatioRule::f64);
  const Word total = step("A", sum(l.each(x) + ox));
  const Word steps = rescale(total, r);
  return saturate(step("unclamped", fits(steps + l.offset("output_offset", y))), l.output_type());
}

Integers mask(const Case& c) {
  const std::vector<bool> folded = folded_axes(c);
  return {folded.begin(), folded.end()};
}

// Mostly it spreads the means over the output, around its middle.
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
  const auto own = static_cast<std::int32_t>(std::clamp(centre, type.min(), type.max()));
  c.outputs[0].quantization = random.one_in(6)
                                  ? c[x].quantization
                                  : Quantization::per_tensor(scale / ratio, type == kI16 ? 0 : own);
}

// Kernels have a routine for the rows and columns of an image.
void draw_axes(Random& random, Case& c) {
  Integers chosen{draw_axis(random, *c.inputs[x.position])};
  const std::int64_t rank = std::ssize(c[x].shape());
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (c[x].shape()[axis] > 0 && random.one_in(axis == chosen[0] ? 12 : 3)) chosen.push_back(axis);
  }
  if (rank == 4 && c[x].size() > 0 && random.one_in(2)) chosen = {1, 2};
  for (std::int64_t& axis : chosen) axis -= random.one_in(6) ? rank : 0;
  const bool is_scalar = chosen.size() == 1 && random.one_in(2);
  c.inputs[axes.position] = constant_of(chosen, is_scalar ? Shape{} : Shape{std::ssize(chosen)});
  c.inputs[axes.position]->constant = !random.one_in(16);
  c.attributes.set("keep_dims", random.one_in(2));
  if (random.one_in(3)) gather_near_an_end(random, *c.inputs[x.position]);
  draw_output(random, c);
}

}  // namespace

Op declare() {
  return {.name = "tfl.mean",
          .summary = "the mean along some axes, at a scale of its own: i8, ui8, i16",
          .inputs = {x, axes},
          .outputs = {y},
          .attributes = {{"keep_dims", AttributeKind::boolean, false}},
          .builtin =
              {{"MEAN", 40, "ReducerOptions", 27, {{"keep_dims"}}, {}, nullptr, version_by_type<>}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kAxesExist},
                    {"U3", kHasTerms}},
          .pattern = over_axes(draw_axes),
          .forms = {{{q8, i32, q8}, quantized},
                    {{qu8, i32, qu8}, quantized},
                    {{q16, i32, q16}, quantized}},
          .caveats = {kOverflows, kVariableAxes},
          .features = concatenate(
              axes_features(),
              {{"axes", "The number of elements in `axes`",
                [](const Case& c) { return static_cast<std::int64_t>(c[axes].size()); }},
               kOverflow}),
          .parameters = {
              kInputOffset,
              kOutputOffset,
              {"multiplier", "The multiplier of sx / so, divided by the number of terms"},
              {"shift", kShiftMeaning},
              {"folded", "For each axis of x, 1 if the mean runs along it", mask, Held::list, 6}}};
}

}  // namespace assay::tfl::mean
