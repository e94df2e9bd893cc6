// Families aimed at the shortcuts that a kernel takes for constant or uniform operands.
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "vectors/cases/edits.h"
#include "vectors/derived/elementwise/rare_values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"

namespace assay::elementwise {
namespace {

// Lane 0, which a single value keeps, takes each rare value in turn.
Case constants(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = unsaturated_recipe(draw);
  const std::size_t choice = draw.digit(3);
  const std::size_t layout = 1 + draw.digit(7);
  lay_out(recipe, static_cast<Pairing>(layout / 2), layout % 2 == 0, random.pick({19, 35}));
  if (random.one_in(4)) recipe.activation = kActivations[1 + random.below(3)];
  const std::vector<Bits> of_a = rare_values(draw.type, recipe.scales.a.zero_point);
  const std::vector<Bits> of_b = rare_values(draw.type, recipe.scales.b.zero_point);
  const std::size_t first = draw.digit(of_a.size());
  const auto lanes = [&](std::size_t lane) {
    const std::size_t turn = (first + lane / 3) % of_a.size();
    Operands pair{ordinary_value(random, recipe), ordinary_value(random, recipe)};
    if (lane % 3 != 1) pair.a = of_a[turn];
    if (lane % 3 != 2) pair.b = of_b[turn];
    return pair;
  };
  return with_constants(recipe.make_from(lanes), choice);
}

// A constant invites rescaling ahead of time, perhaps with another rounding.
Case constant_ties(Draw& draw) {
  const std::size_t choice = draw.digit(3);
  const Witness witness = any_tie(draw);
  Recipe recipe{.op = draw.op, .type = draw.type, .scales = witness.scales};
  lay_out(recipe, static_cast<Pairing>(draw.digit(3)), choice == 1, 19);
  const Operands pair = witness.operands;
  return with_constants(recipe.make_from([&](std::size_t) { return pair; }), choice);
}

// Aligned blocks in which b, a or both are one value, the two are equal, or one repeats itself.
Case value_blocks(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = unsaturated_recipe(draw);
  const std::vector<Bits> of_a = rare_values(draw.type, recipe.scales.a.zero_point);
  const std::vector<Bits> of_b = rare_values(draw.type, recipe.scales.b.zero_point);
  const std::size_t value = draw.digit(of_a.size());
  const std::size_t width = draw.each(std::array<std::size_t, 2>{16, 64});
  const std::size_t layout = draw.each(std::array<std::size_t, 6>{0, 4, 5, 2, 3, 0});
  lay_out(recipe, static_cast<Pairing>(layout / 2), layout % 2 == 1,
          static_cast<std::int64_t>(8 * width + 3));
  std::vector<Operands> drawn;
  return recipe.make_from([&](std::size_t lane) {
    Operands pair{ordinary_value(random, recipe), ordinary_value(random, recipe)};
    switch (lane / width) {
      case 1: pair.b = of_b[value]; break;
      case 2: pair.a = of_a[value]; break;
      case 3: pair = {of_a[value], of_b[value]}; break;
      case 4: pair.b = pair.a; break;
      case 5: pair.a = drawn[lane - width].a; break;
      case 6: pair.b = drawn[lane - width].b; break;
      default: break;
    }
    drawn.push_back(pair);
    return pair;
  });
}

// A whole operand is one value, or the two are alike.
Case uniform_operands(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = unsaturated_recipe(draw);
  recipe.set_length(random.pick({16, 35, 64}));
  const std::size_t choice = draw.digit(3);
  const QuantParams uniform = choice == 0 ? recipe.scales.b : recipe.scales.a;
  const Bits value = draw.each(rare_values(draw.type, uniform.zero_point));
  Case test = recipe.make_from([&](std::size_t) {
    const Bits other = ordinary_value(random, recipe);
    return Operands{choice == 1 ? value : other, choice == 0 ? value : other};
  });
  return draw.digit(2) == 1 ? with_constants(std::move(test), choice) : test;
}

}  // namespace

Rows shortcut_rows() {
  return {
      {"constants",
       "a constant operand that is prepared or folded wrongly",
       constants,
       {{kI8, 126, 1}, {kUI8, 63, 1}, {kI16, 63, 1}, {kF32, 105, 1}, {kI32, 21, 1}, {kI64, 21, 1}},
       two_inputs},
      {"constant-ties", "a constant that is rescaled ahead with another rounding", constant_ties,
       for_each_type({kI8, kUI8, kI16}, 36, 1), two_inputs},
      {"value-blocks",
       "a shortcut for a block that is uniform, repeated or equal in both operands",
       value_blocks,
       {{kI8, 72, 1}, {kUI8, 36, 1}, {kI16, 36, 1}, {kF32, 48, 0}, {kI32, 12, 0}, {kI64, 12, 0}},
       any_value},
      {"uniform-operands", "a shortcut for an operand of one value, or for equal operands",
       uniform_operands, for_each_type({kI8, kI16, kF32}, 36, 1), two_inputs},
  };
}

}  // namespace assay::elementwise
