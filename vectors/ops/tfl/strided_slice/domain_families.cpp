// A case for each rule.
#include "vectors/ops/tfl/strided_slice/families.h"
#include "vectors/ops/tfl/strided_slice/recipe.h"

namespace assay::tfl::strided_slice {
namespace {

Case bad_entries(Draw& draw) {
  Random& random = draw.random;
  const std::size_t kind = draw.digit(6);
  Recipe recipe = ranges_over(random, small_shape(random, 1 + draw.digit(3)));
  const std::size_t axis = random.below(recipe.shape.size());
  const std::int64_t extent = recipe.shape[axis];
  RawEntry& entry = recipe.entries[axis];
  if (kind > 0 && kind < 5) entry = shrink_of(random, extent);
  if (kind <= 1) entry.stride = 0;
  if (kind == 2) entry.stride = -1;
  if (kind == 3) entry.begin = random.pick({extent, -extent - 1});
  if (kind == 4) recipe.shape[axis] = 0;
  if (kind == 5) recipe.entries.push_back(whole(1));
  return recipe.make(draw);
}

Case bad_form(Draw& draw) {
  const std::size_t kind = draw.digit(5);
  Recipe recipe = ranges_over(draw.random, small_shape(draw.random, 2));
  if (kind == 0) recipe.entries.resize(32, {.new_axis = true});
  Case test = recipe.make(draw);
  if (kind == 1) test.attributes.set("ellipsis_mask", std::int64_t{0b11});
  if (kind == 2) test.attributes.set("ellipsis_mask", std::int64_t{1 << 30 | 1});
  if (kind == 3) test.attributes.set(draw.each(std::array{"strides", "end", "begin"}), Integers{1});
  if (kind == 4) test.inputs.push_back(test.inputs[0]);
  return test;
}

Case undefined(Draw& draw) {
  const std::size_t kind = draw.digit(4);
  Recipe recipe{.shape = {4, 2}, .entries = {{2, 1}, whole(2)}, .offset = kind < 3};
  if (kind == 0) recipe.entries[0].end = 3;
  if (kind == 1) recipe.entries[0].end_mask = true;
  if (kind == 2) recipe.entries.pop_back();
  Case test = recipe.make(draw);
  if (kind == 3) test.inputs[0]->quantization = Quantization{{0.5F, 0.25F}, {0, 0}, 1};
  return test;
}

}  // namespace

Families domain_families() {
  return {
      {"bad-entries", "no check of strides, shrunk indices or the number of entries", bad_entries,
       for_each_type({kI8, kF32}, 36, 6)},
      {"bad-form", "no check of the lists' lengths or of a second ellipsis", bad_form,
       for_each_type({kI8, kF32}, 15, 5)},
      {"undefined",
       "nothing: these mark where no answer is right, and are not run",
       undefined,
       {{kI8, 4, 4}}},
  };
}

}  // namespace assay::tfl::strided_slice
