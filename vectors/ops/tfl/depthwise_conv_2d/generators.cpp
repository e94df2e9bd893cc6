// DEPTHWISE_CONV_2D's multipliers.
#include <array>

#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/window_departures.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/layers/sum_families.h"

namespace assay::tfl::depthwise_conv_2d {
using namespace int8;
namespace {

Case blank_with_multiplier(Draw& draw, const Sizes& sizes) {
  const std::int64_t multiplier = draw.each(std::array{2, 3, 4, 8, 5, 16, 17});
  const auto& [rows, columns] = sizes.window;
  Case test = blank_sum(draw, {sizes.batch, rows.size, columns.size, sizes.depth},
                        {1, rows.filter, columns.filter, sizes.depth * multiplier},
                        sizes.depth * multiplier);
  set_window(test, sizes.window);
  test.attributes.set("depth_multiplier", multiplier);
  return test;
}

Case multipliers(Draw& draw) {
  Sizes sizes = random_sizes(draw.random);
  sizes.depth = draw.each(std::array{2, 1, 3, 9});
  return ordinary_sum(draw, blank_with_multiplier, sizes);
}

Case ignored(Draw& draw) {
  const std::int64_t stated = draw.each(std::array{0, 1, 64, -1});
  Case test = multipliers(draw);
  if (stated < 0) {
    with_a_weight_zero_point(test);
  } else {
    test.attributes.set("depth_multiplier", stated);
  }
  return test;
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families.push_back(
      i8_family("multipliers", "a channel that reads the wrong one of x's", multipliers, 112));
  own.families.push_back(i8_family(
      "ignored", "a depth_multiplier or a zero point of w that is obeyed", ignored, 16, 0));
  own.predicates = concatenate(depthwise_departures(), own.predicates);
  return own;
}

}  // namespace assay::tfl::depthwise_conv_2d
