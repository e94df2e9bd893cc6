#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/op_generators.h"
#include "vectors/ops/tfl/strided_slice/departures.h"
#include "vectors/ops/tfl/strided_slice/families.h"
#include "vectors/ops/tfl/strided_slice/recipe.h"
#include "vectors/ops/tfl/strided_slice/reductions.h"
#include "vectors/ops/tfl/strided_slice/traits.h"

namespace assay::tfl::strided_slice {
namespace {

Families families() {
  return concatenate(index_families(), mask_families(), copy_families(), fast_path_families(),
                     domain_families());
}

Case arbitrary(Random& random) {
  Recipe recipe = ranges_over(random, small_shape(random, random.below(7)));
  for (std::size_t axis = 0; axis < recipe.shape.size(); ++axis) {
    RawEntry& entry = recipe.entries[axis];
    if (random.one_in(6)) entry = shrink_of(random, recipe.shape[axis]);
    if (random.one_in(8)) entry.begin = random.between(-12, 12);
    if (random.one_in(8)) entry.end = random.between(-12, 12);
    if (random.one_in(30)) entry.stride = random.pick({0, INT32_MAX, INT32_MIN, 1 << 30, -7});
    if (random.one_in(50)) recipe.shape[axis] = 0;
    entry.ellipsis = random.one_in(15);
    entry.new_axis = random.one_in(15);
  }
  if (!recipe.entries.empty() && random.one_in(8)) recipe.entries.pop_back();
  recipe.offset = random.one_in(12);
  return recipe.make(random, random.pick(runtime_types()));
}

}  // namespace

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = families(),
          .own_arbitrary = arbitrary,
          .predicates = departures(),
          .traits = traits(),
          .reductions = reductions};
}

}  // namespace assay::tfl::strided_slice
