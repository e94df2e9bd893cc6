// Families aimed at the rounding steps of the quantized paths.
#include <utility>
#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/aim.h"
#include "vectors/derived/elementwise/rare_values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"
#include "vectors/derived/elementwise/witness_pool.h"

namespace assay::elementwise {
namespace {

// The rival, but only where it clears the last bit of a parameter.
Rival clearing_a_last_bit(const Rival& rival) {
  return [=](const Case& valid, const Program& right) -> std::optional<Program> {
    std::optional<Program> wrong = rival(valid, right);
    for (std::size_t i = 0; wrong && i < right.parameters.size(); ++i) {
      const std::int64_t own = right.parameters[i].at(0);
      if (own % 2 == 1 && wrong->parameters[i].at(0) == own - 1) return wrong;
    }
    return std::nullopt;
  };
}

// The search prefers a power of two, where any tie shows a multiplier that is 1 off. Only an odd
// one shows a kernel that keeps too few bits of it.
Witness witness_for(Draw& draw, const Delicacy& delicacy) {
  constexpr std::size_t kFirstOdd = 72;
  constexpr std::size_t kPool = 4;
  const std::size_t rival = draw.number / 4 % delicacy.rivals.size();
  if (delicacy.family == "output-multiplier" && draw.type == kI8 && draw.number >= kFirstOdd) {
    const Delicacy odd{"odd-multiplier", {clearing_a_last_bit(delicacy.rivals.back())}};
    if (const Witness witness = find_witness(draw, odd, 0, kPool); witness.is_solved)
      return witness;
  }
  return find_witness(draw, delicacy, rival);
}

// The witness is the first lane, the last, and half of those between.
Case witnessed(Draw& draw, const Delicacy& delicacy) {
  Random& random = draw.random;
  const Witness witness = witness_for(draw, delicacy);
  Recipe recipe{.op = draw.op, .type = draw.type, .scales = witness.scales};
  const std::int64_t length = draw.digit(4) == 0 ? 1 : random.between(2, 80);
  recipe.set_length(length);
  sometimes_scalar(random, recipe);
  return recipe.make_from([&](std::size_t lane) {
    const bool planted = lane == 0 || std::cmp_equal(lane + 1, length) || random.one_in(2);
    if (planted) return witness.operands;
    return Operands{ordinary_value(random, recipe), ordinary_value(random, recipe)};
  });
}

Case tie_rich_scales(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  recipe.scales = draw.digit(2) == 0 ? power_of_two_scales(draw.random, draw.type)
                                     : decimal_scales(draw.random, draw.type);
  // The flag must make no difference to an 8-bit type.
  recipe.pot_scale_int16 = draw.type != kI16 && draw.random.one_in(2);
  sometimes_scalar(draw.random, recipe);
  return recipe.make(draw.random);
}

Recipe exhaustive_recipe(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe{draw.op, draw.type};
  switch (draw.digit(6)) {
    case 0: recipe.scales = with_zero_points(random, draw.type, {0.05F, 0.03F, 0.06F}); break;
    case 1: recipe.scales = model_scales(random, draw.type); break;
    case 2: recipe.scales = power_of_two_scales(random, draw.type); break;
    case 3: recipe.scales = decimal_scales(random, draw.type); break;
    default:
      Draw apart{Random(random.next(), ""), draw.type, random.below(64), draw.op};
      recipe.scales = any_tie(apart).scales;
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

// Every value of one operand, at each size of the ratio.
Case every_value(Draw& draw) {
  const int exponent = 9 - static_cast<int>((draw.digit(20) + 10) % 20);
  Recipe recipe = ordinary_recipe(draw);
  recipe.scales.a.scale = recipe.scales.y.scale * random_scale(draw.random, exponent, exponent);
  recipe.scales.b.scale = recipe.scales.a.scale;
  recipe.set_length(256);
  return recipe.make_from(
      [&](std::size_t lane) { return Operands{lane, random_bits(draw.random, draw.type)}; });
}

Case at_ties(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  recipe.set_length(35);
  Case test = recipe.make(draw.random);
  aim(draw.random, Aim::ties, test);
  return test;
}

}  // namespace

Families solved_families(const OpDescriptor& op) {
  Families all;
  for (const Form& form : op.declared->forms) {
    const ElementType type = *form.slots[0].type;
    if (form.path.is_taken || !form.opt_in_label.empty()) continue;
    for (const Delicacy& delicacy : delicacies(op, type)) {
      auto own = std::ranges::find(all, delicacy.family, &Family::name);
      const auto make = [name = delicacy.family](Draw& draw) {
        return witnessed(
            draw, *std::ranges::find(delicacies(*draw.op, draw.type), name, &Delicacy::family));
      };
      if (own == all.end())
        own =
            all.insert(own, {delicacy.family,
                             "a slip in that one step, at scales and operands that are solved for",
                             make,
                             {}});
      own->shares.push_back({type, type == kUI8 ? 48U : 96U, type == kI8 ? 4U : 2U});
    }
  }
  return all;
}

Rows rounding_rows() {
  return {
      {"every-value", "a fault at any one value of an operand, at each shift", every_value,
       for_each_type({kI8, kUI8}, 60, 0)},
      {"near-ties", "a multiplier with too few bits", at_ties,
       for_each_type({kI8, kUI8, kI16}, 96, 0), own_scales},

      {"tie-rich-scales",
       "any rounding scheme but this one, at powers of two and short decimals",
       tie_rich_scales,
       {{kI8, 600, 12}, {kUI8, 300, 6}, {kI16, 300, 6}},
       own_scales},
      {"all-pairs",
       "a fault at any one of the 65,536 operand pairs",
       all_pairs,
       {{kI8, 18, 0}, {kUI8, 12, 0}},
       two_inputs},
      {"all-pairs-broadcast",
       "the same on the path for one scalar operand",
       all_pairs_broadcast,
       {{kI8, 12, 0}, {kUI8, 6, 0}},
       two_inputs},
      {"all-values", "a fault at any one 16-bit operand", all_values, {{kI16, 12, 0}}},

  };
}

}  // namespace assay::elementwise
