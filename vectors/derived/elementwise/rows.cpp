#include "vectors/derived/elementwise/rows.h"

#include "reference/core/concatenate.h"
#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/elementwise/aim.h"
#include "vectors/derived/elementwise/recipe.h"

namespace assay::elementwise {
namespace {

bool has_type(const Op& op, ElementType type) {
  return std::ranges::any_of(op.forms, [&](const Form& form) {
    return form.slots[0].type == type && form.opt_in_label.empty();
  });
}

unsigned offered_by(const OpDescriptor& op, ElementType type) {
  const Form& form = usual_form(op, type);
  const Case example = example_of(op, form);
  const bool by_axis = std::ranges::count(form.slots, Slot::axis_scales, &Slot::coding) > 0;
  const bool has_one_ratio =
      Computation(example).recording.ratios.size() == 1 && !has_a_fixed_output(op, type);
  const bool has_scales = std::ranges::any_of(form.slots, &Slot::is_quantized);
  const auto flag = [](bool holds, Needs need) { return holds ? need : nothing; };
  return flag(example.inputs.size() == 2, two_inputs) |
         flag(has_activation(example), an_activation) | flag(has_one_ratio, one_ratio) |
         flag(by_axis, axis_scales) |
         flag(has_scales && !has_one_scale_for_all(op, type), own_scales) |
         flag(!type.is_float() || !form.slots.back().is_quantized(), any_value) |
         flag(example.inputs.size() == 1 && !has_scales, one_plain_input);
}

Case ordinary_case(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  if (random.one_in(2)) {
    const std::size_t rank = random.below(6);
    recipe.a_shape = recipe.b_shape = random_shape(random, rank, 1, rank > 3 ? 3 : 5);
  }
  sometimes_scalar(random, recipe);
  return recipe.make(random);
}

}  // namespace

Families thinned(Families families, std::size_t thinning) {
  if (thinning == 1) return families;
  const std::size_t least = thinning > 12 ? 4 : 12;
  for (Family& family : families) {
    family.make = [whole = family](Draw& draw) {
      draw.spread_over(std::ranges::find(whole.shares, draw.type, &Family::Share::type)->standard);
      return whole.make(draw);
    };
    for (Family::Share& share : family.shares) {
      // Most kernels have i8, and an op on truths has no other type.
      const bool is_main = share.type == kI8 || share.type == kI1;
      const std::size_t kept = share.standard / (is_main ? (thinning + 1) / 2 : 2 * thinning);
      share.standard = std::max(kept, std::min(share.standard / 4 + 1, least));
      if (thinning > 12 && (family.is_large() || family.name == "tiles")) share.standard = 1;
      share.smoke = share.type == kI8 ? std::min<std::size_t>(share.smoke, 1) : 0;
    }
  }
  return families;
}

}  // namespace assay::elementwise

namespace assay::derived {

void add_elementwise(OpGenerators& own, std::size_t thinning) {
  using namespace elementwise;
  const OpDescriptor& op = *own.op;
  std::vector<ElementType> types;
  std::vector<unsigned> offers;
  for (const Form& form : op.declared->forms) {
    if (!form.opt_in_label.empty() || std::ranges::count(types, *form.slots[0].type) > 0) continue;
    offers.push_back(offered_by(op, types.emplace_back(*form.slots[0].type)));
  }
  Families all;
  for (Row& row : concatenate(shape_rows(), fast_path_rows(), plain_value_rows(), rounding_rows(),
                              quantization_rows(), shortcut_rows(), rare_value_rows())) {
    std::erase_if(row.shares, [&](const Family::Share& share) {
      return !has_type(*op.declared, share.type) ||
             (row.needs & ~offers[std::ranges::find(types, share.type) - types.begin()]) != 0;
    });
    if (row.shares.empty()) continue;
    // Two rows of one name are for different types.
    const auto namesake = std::ranges::find(all, row.name, &Family::name);
    if (namesake == all.end()) {
      all.push_back({std::string(row.name), row.catches, row.make, row.shares});
      continue;
    }
    namesake->make = [first = *namesake, second = row.make](Draw& draw) {
      return std::ranges::count(first.shares, draw.type, &Family::Share::type) > 0
                 ? first.make(draw)
                 : second(draw);
    };
    namesake->shares = concatenate(namesake->shares, row.shares);
  }
  std::vector<Family::Share> random = for_each_type(types, op.declared->is_tuned ? 100 : 24, 2);
  random[0].standard = 100;
  own.families = concatenate(
      {{"random", "a wrong formula, at scales like a real model's", ordinary_case, random}},
      truth_families(op), thinned(concatenate(std::move(all), solved_families(op)), thinning));
  // A family may move a scale or an element after the recipe has mended them.
  for (Family& family : own.families) {
    family.make = [make = std::move(family.make)](Draw& draw) {
      Case test = make(draw);
      mend(test);
      return test;
    };
  }
  own.reductions = reductions;
  own.aim = aim;
}

}  // namespace assay::derived
