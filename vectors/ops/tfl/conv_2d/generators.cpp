// CONV_2D's groups.
#include <array>

#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/window_departures.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/layers/sum_families.h"

namespace assay::tfl::conv_2d {
using namespace int8;
namespace {

Case blank_in_groups(Draw& draw, const Sizes& sizes) {
  const std::int64_t groups = draw.each(std::array{2, 3, 4});
  const auto& [rows, columns] = sizes.window;
  Case test = blank_sum(draw, {sizes.batch, rows.size, columns.size, groups * sizes.depth},
                        {groups * sizes.channels, rows.filter, columns.filter, sizes.depth},
                        groups * sizes.channels);
  set_window(test, sizes.window);
  return test;
}

Case groups(Draw& draw) {
  Sizes sizes = random_sizes(draw.random);
  sizes.depth = draw.random.pick({1, 2, 3, 4, 17});
  sizes.channels = draw.random.pick({1, 2, 3, 9});
  return ordinary_sum(draw, blank_in_groups, sizes);
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families.push_back(
      i8_family("groups", "a channel in the wrong group; groups that are ignored", groups, 60));
  own.predicates = concatenate(conv_2d_departures(), own.predicates);
  return own;
}

}  // namespace assay::tfl::conv_2d
