// Families for a difference of two operands with scales of their own. ADD takes them mirrored.
#include <algorithm>

#include "reference/numeric/scale_exponent.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/sub/families.h"

namespace assay::tfl::sub {
namespace {

// The simplest cases in which a tie shows, so that a report has one to print.
Case unit_ties(Draw& draw) {
  constexpr std::array<std::array<int, 2>, 8> kPairs{
      {{0, 1}, {1, 0}, {0, 3}, {3, 0}, {1, 1}, {2, 7}, {7, 2}, {0, 0}}};
  constexpr std::array<std::array<float, 3>, 4> kScales{
      {{1, 1, 2}, {1, 0.5, 1}, {0.5, 1, 1}, {0.2F, 0.3F, 0.2F}}};
  const auto [a, b] = draw.each(kPairs);
  const auto [s1, s2, so] = draw.each(kScales);
  Recipe recipe{
      .op = draw.op, .type = draw.type, .scales = {{s1}, {s2}, {so, draw.type == kUI8 ? 128 : 0}}};
  recipe.set_length(1);
  const Operands pair{static_cast<Bits>(a), static_cast<Bits>(b)};
  return recipe.make_from([&](std::size_t) { return pair; });
}

Case shift_ties(Draw& draw) {
  Random& random = draw.random;
  const auto shift = static_cast<std::int64_t>((draw.digit(16) * 7 + 1) % 16);
  Recipe recipe = ordinary_recipe(draw);
  recipe.scales = shifted_scales(random, shift);
  recipe.pot_scale_int16 = true;
  sometimes_scalar(random, recipe);
  const auto value = [&]() -> Bits {
    if (random.one_in(8)) return random.pick({-32768, -32767, 32767});
    const std::int64_t half = std::int64_t{1} << shift >> 1;
    const std::int64_t tie = (random.between(-32768, 32767) >> shift << shift) + half;
    return tie + random.pick({0, 0, -1, 1});
  };
  return recipe.make_from([&](std::size_t) { return Operands{value(), value()}; });
}

// b's scale is 1 - 2^-k of a's, so equal operands leave a half for an output shift of any size.
Case ties_at_every_shift(Draw& draw) {
  Random& random = draw.random;
  const auto k = static_cast<std::int64_t>(1 + draw.digit(draw.type == kI16 ? 14 : 19));
  const float larger = two_to_the(random.between(-6, 0));
  Recipe recipe{draw.op, draw.type};
  recipe.scales = with_zero_points(
      random, draw.type, {larger, larger * (1 - two_to_the(-k)), larger * two_to_the(1 - k)});
  recipe.scales.b.zero_point = recipe.scales.a.zero_point;
  if (draw.digit(2) == 1) std::swap(recipe.scales.a, recipe.scales.b);
  recipe.set_length(random.pick({19, 35}));
  return recipe.make_from([&](std::size_t) {
    const Bits value = random_bits(random, draw.type);
    return Operands{value, value};
  });
}

// One input's scale falls away from the other's, down to where its multiplier becomes zero.
Case input_ratio(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  Scales& scales = recipe.scales;
  const auto gap = static_cast<std::int64_t>(draw.digit(40) * 7 % 40);
  const bool a_is_smaller = random.one_in(2);
  const float larger = a_is_smaller ? scales.b.scale : scales.a.scale;
  (a_is_smaller ? scales.a : scales.b).scale =
      larger * random_scale(random, -1, -1) / two_to_the(gap);
  // A fine output shows the small operand wherever the other is at its zero point.
  const std::int64_t finer =
      random.one_in(2) ? std::min<std::int64_t>(gap, left_shift_of(draw.type) - 2) : 0;
  scales.y.scale = larger * random_scale(random, 0, 0) / two_to_the(finer);
  recipe.activation = "NONE";
  return recipe.make_from([&](std::size_t) {
    Operands pair{random_bits(random, draw.type), random_bits(random, draw.type)};
    if (finer > 0 && !random.one_in(4)) {
      (a_is_smaller ? pair.b : pair.a) = (a_is_smaller ? scales.b : scales.a).zero_point;
    }
    return pair;
  });
}

// Every output shift, from none to past 31.
Case output_ratio(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = "NONE";
  Scales& scales = recipe.scales;
  const auto shift = static_cast<std::int64_t>(draw.digit(36) * 7 % 36);
  // Nearly equal terms cancel, and leave a result that even a fine output can hold.
  const float larger = scales.a.scale;
  scales.b.scale = larger * (1 - random_scale(random, -1, -1) /
                                     two_to_the(std::max<std::int64_t>(18 - shift, 1)));
  const float above_one = random.one_in(4) ? 2 : step_float(1, random.between(1, (1 << 23) - 1));
  scales.y.scale = step_float(larger * above_one * two_to_the(shift + 1 - left_shift_of(draw.type)),
                              above_one == 2 ? 0 : 1);
  return recipe.make_from([&](std::size_t) {
    const std::int64_t a = random.between(draw.type.min(), draw.type.max());
    const std::int64_t matching = a - scales.a.zero_point + scales.b.zero_point;
    const std::int64_t b = random.one_in(4) ? near_a_limit(random, draw.type) : matching;
    return Operands{static_cast<Bits>(a),
                    static_cast<Bits>(std::clamp(b, draw.type.min(), draw.type.max()))};
  });
}

// One scale sits on the edge of counting as a power of two. Large operands tell the paths apart.
Case power_of_two_window(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  recipe.pot_scale_int16 = true;
  recipe.scales = shifted_scales(random, random.between(0, 3));
  const bool inside = draw.digit(2) == 0;
  const bool above = draw.digit(2) == 0;
  float& scale = draw.each(std::array{&recipe.scales.y, &recipe.scales.a, &recipe.scales.b})->scale;
  const ScaleWindow window = scale_window(*scale_exponent(scale));
  // The last place of the edge depends on the math library, so only a few cases sit right on it.
  const std::int64_t margin = draw.digit(4) == 3 ? 0 : random.between(64, 2000);
  const std::int64_t outward = inside ? -margin : margin + 1;
  scale = above ? step_float(window.greatest, outward) : step_float(window.least, -outward);
  return recipe.make(random);
}

// A kernel may size its accumulator by (s1 + s2) / so, which the widest operands then fill.
Case ratio_sums(Draw& draw) {
  const float power = two_to_the(static_cast<std::int64_t>(draw.digit(10)));
  const float sum = power * draw.each(std::array{1.0125F, 0.9875F, 1.0F, 1.3F});
  const float share = draw.each(std::array{0.5F, 0.125F, 0.875F});
  const auto least = static_cast<std::int32_t>(draw.type.min());
  const auto greatest = static_cast<std::int32_t>(draw.type.max());
  const bool is_mirrored = draw.digit(2) == 1;
  Recipe recipe{draw.op, draw.type};
  recipe.set_length(67);
  recipe.scales = {{sum * share, is_mirrored ? greatest : least},
                   {sum - sum * share, is_mirrored ? least : greatest},
                   {1, (least + greatest + 1) / 2}};
  return recipe.make_from([&](std::size_t lane) {
    return Operands{static_cast<Bits>(lane % 2 == 0 ? greatest : least),
                    static_cast<Bits>(lane / 2 % 2 == 0 ? least : greatest)};
  });
}

}  // namespace

Families sum_families() {
  const std::vector quantized{kI8, kUI8, kI16};
  const auto shares = [](std::size_t standard, std::size_t smoke) {
    return std::vector<Family::Share>{
        {kI8, standard, smoke}, {kUI8, standard / 2, smoke / 2}, {kI16, standard / 2, smoke / 2}};
  };
  return {{"unit-ties", "a wrong tie rule, in its plainest form", unit_ties,
           for_each_type({kI8, kUI8, kI16}, 32, 4)},
          {"shift-ties",
           "power-of-two path: rounding the difference, or ties toward +infinity",
           shift_ties,
           {{kI16, 480, 16}}},
          {"every-shift-ties", "a wrong tie rule at one size of the output's shift",
           ties_at_every_shift, for_each_type(quantized, 38, 1)},
          {"input-ratio", "long shifts of one operand; a multiplier that should be zero",
           input_ratio, shares(320, 6)},
          {"output-ratio", "an output shift of 0, of 31, or beyond", output_ratio, shares(288, 6)},
          {"power-of-two-window",
           "an exact or looser test for a power of two; an ignored flag",
           power_of_two_window,
           {{kI16, 288, 12}}},
          {"ratio-sums", "an accumulator that the widest operands overflow", ratio_sums,
           for_each_type({kI8, kUI8}, 240, 1)}};
}

}  // namespace assay::tfl::sub
