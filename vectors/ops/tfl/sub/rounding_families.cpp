// Families aimed at the rounding steps of the quantized paths.
#include <utility>
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/sub/families.h"
#include "vectors/ops/tfl/sub/rare_values.h"
#include "vectors/ops/tfl/sub/recipe.h"
#include "vectors/ops/tfl/sub/witness.h"

namespace assay::tfl::sub {
namespace {

// The witness is the first lane, the last, and half of those between.
template <Slip slip>
Case witnessed(Draw& draw) {
  Random& random = draw.random;
  const Witness witness = find_witness(random, draw.type, slip);
  Recipe recipe{.type = draw.type, .scales = witness.scales};
  const std::int64_t length = draw.digit(4) == 0 ? 1 : random.between(2, 80);
  recipe.set_length(length);
  sometimes_scalar(random, recipe);
  return recipe.make_from([&](std::size_t lane) {
    const bool planted = lane == 0 || std::cmp_equal(lane + 1, length) || random.one_in(2);
    if (planted) return operands_of(witness);
    return Operands{random_bits(random, draw.type), random_bits(random, draw.type)};
  });
}

// The simplest cases in which a tie shows, so that a report has one to print.
Case unit_ties(Draw& draw) {
  constexpr std::array<std::array<int, 2>, 8> kPairs{
      {{0, 1}, {1, 0}, {0, 3}, {3, 0}, {1, 1}, {2, 7}, {7, 2}, {0, 0}}};
  constexpr std::array<std::array<float, 3>, 4> kScales{
      {{1, 1, 2}, {1, 0.5, 1}, {0.5, 1, 1}, {0.2F, 0.3F, 0.2F}}};
  const auto [a, b] = draw.each(kPairs);
  const auto [s1, s2, so] = draw.each(kScales);
  Recipe recipe{.type = draw.type, .scales = {{s1}, {s2}, {so, draw.type == kUI8 ? 128 : 0}}};
  recipe.set_length(1);
  const Operands pair{static_cast<Bits>(a), static_cast<Bits>(b)};
  return recipe.make_from([&](std::size_t) { return pair; });
}

Case tie_rich_scales(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw.random, draw.type);
  recipe.scales = draw.digit(2) == 0 ? power_of_two_scales(draw.random, draw.type)
                                     : decimal_scales(draw.random, draw.type);
  // The flag must make no difference to an 8-bit type.
  recipe.pot_scale_int16 = draw.type != kI16 && draw.random.one_in(2);
  sometimes_scalar(draw.random, recipe);
  return recipe.make(draw.random);
}

Recipe exhaustive_recipe(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe{draw.type};
  switch (draw.digit(6)) {
    case 0: recipe.scales = with_zero_points(random, draw.type, {0.05F, 0.03F, 0.06F}); break;
    case 1: recipe.scales = model_scales(random, draw.type); break;
    case 2: recipe.scales = power_of_two_scales(random, draw.type); break;
    case 3: recipe.scales = find_witness(random, draw.type, Slip::input_shift_tie).scales; break;
    case 4: recipe.scales = decimal_scales(random, draw.type); break;
    default: recipe.scales = find_witness(random, draw.type, Slip::float32_ratios).scales;
  }
  if (draw.digit(3) == 2) recipe.activation = kActivations[1 + random.below(3)];
  return recipe;
}

Case all_pairs(Draw& draw) {
  Recipe recipe = exhaustive_recipe(draw);
  recipe.a_shape = recipe.b_shape = {256, 256};
  const std::int64_t least = draw.type.min();
  return recipe.make_from(
      [&](std::size_t lane) { return Operands{lane / 256 + least, lane % 256 + least}; });
}

Case all_pairs_broadcast(Draw& draw) {
  const bool a_is_column = draw.digit(2) == 0;
  Recipe recipe = exhaustive_recipe(draw);
  recipe.a_shape = {256, 1};
  recipe.b_shape = {256};
  if (!a_is_column) std::swap(recipe.a_shape, recipe.b_shape);
  const std::int64_t least = draw.type.min();
  return recipe.make_from([&](std::size_t lane) { return Operands{lane + least, lane + least}; });
}

Case all_values(Draw& draw) {
  const bool shifts = draw.digit(2) == 0;
  Recipe recipe = exhaustive_recipe(draw);
  recipe.pot_scale_int16 = shifts;
  if (shifts) recipe.scales = shifted_scales(draw.random, draw.random.between(1, 6));
  recipe.set_length(65536);
  const std::uint64_t shuffle = draw.random.next() | 1;
  return recipe.make_from([&](std::size_t lane) { return Operands{lane, Bits{lane} * shuffle}; });
}

Case shift_ties(Draw& draw) {
  Random& random = draw.random;
  const auto shift = static_cast<std::int64_t>((draw.digit(16) * 7 + 1) % 16);
  Recipe recipe = ordinary_recipe(random, kI16);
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

}  // namespace

Families rounding_families() {
  const std::vector<Family::Share> solved{{kI8, 200, 6}, {kUI8, 80, 2}, {kI16, 120, 3}};
  return {
      {"unit-ties", "a wrong tie rule, in its plainest form", unit_ties,
       for_each_type({kI8, kUI8, kI16}, 32, 4)},
      {"input-product-ties", "a wrong tie rule in an operand's high multiplication",
       witnessed<Slip::input_product_tie>, solved},
      {"input-shift-ties", "a wrong tie rule in an operand's rounding shift",
       witnessed<Slip::input_shift_tie>, solved},
      {"output-product-ties", "a wrong tie rule in the output's high multiplication",
       witnessed<Slip::output_product_tie>, solved},
      {"output-shift-ties", "a wrong tie rule in the last shift; rounding once in place of twice",
       witnessed<Slip::output_shift_tie>, solved},
      {"input-multiplier",
       "an operand's multiplier that is off in its last bit",
       witnessed<Slip::input_multiplier>,
       {{kI8, 60, 4}, {kUI8, 30, 2}, {kI16, 60, 4}}},
      {"output-multiplier",
       "an output multiplier that is off in its last bit",
       witnessed<Slip::output_multiplier>,
       {{kI8, 60, 4}, {kUI8, 30, 2}, {kI16, 60, 4}}},
      {"ratio-precision", "scale ratios computed in float32", witnessed<Slip::float32_ratios>,
       solved},
      {"tie-rich-scales",
       "any rounding scheme but this one, at powers of two and short decimals",
       tie_rich_scales,
       {{kI8, 600, 12}, {kUI8, 300, 6}, {kI16, 300, 6}}},
      {"all-pairs",
       "a fault at any one of the 65,536 operand pairs",
       all_pairs,
       {{kI8, 18, 0}, {kUI8, 12, 0}}},
      {"all-pairs-broadcast",
       "the same on the path for one scalar operand",
       all_pairs_broadcast,
       {{kI8, 12, 1}, {kUI8, 6, 0}}},
      {"all-values", "a fault at any one 16-bit operand", all_values, {{kI16, 12, 0}}},
      {"shift-ties",
       "power-of-two path: rounding the difference, or ties toward +infinity",
       shift_ties,
       {{kI16, 480, 16}}},
  };
}

}  // namespace assay::tfl::sub
