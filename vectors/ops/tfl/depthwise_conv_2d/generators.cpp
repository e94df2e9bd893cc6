#include <algorithm>

#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/cases/int8/sum_families.h"
#include "vectors/cases/int8/sum_hooks.h"
#include "vectors/cases/int8/window_departures.h"
#include "vectors/cases/int8/window_families.h"

namespace assay::tfl::depthwise_conv_2d {

using namespace int8;

namespace {

Case blank_with(const Sizes& sizes, std::int64_t channels, std::int64_t multiplier) {
  const auto& [rows, columns] = sizes.window;
  Case test =
      blank_sum(descriptor(), {sizes.batch, rows.size, columns.size, channels},
                {1, rows.filter, columns.filter, channels * multiplier}, channels * multiplier);
  set_window(test, sizes.window);
  test.attributes.set("depth_multiplier", multiplier);
  return test;
}

// The op has no depth, so that counts as channels too.
constexpr SumKind kKind{[](Draw& /*draw*/, const Sizes& sizes) {
                          return blank_with(sizes, std::max(sizes.depth, sizes.channels), 1);
                        }};
constexpr SumKind kMultiplied{[](Draw& draw, const Sizes& sizes) {
                                return blank_with(sizes, sizes.depth,
                                                  draw.each(std::array{2, 3, 4, 8, 5, 16, 17}));
                              }};

Case multipliers(Draw& draw) {
  Sizes sizes = random_sizes(draw.random);
  sizes.depth = draw.each(std::array{2, 1, 3, 9});
  return ordinary_sum(draw, kMultiplied, sizes);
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

Families families() {
  Families all = convolution_families(kKind);
  all.push_back(
      i8_family("multipliers", "a channel that reads the wrong one of x's", multipliers, 112));
  all.push_back(i8_family("ignored", "a depth_multiplier or a zero point of w that is obeyed",
                          ignored, 16, 0));
  std::vector<Spoiler> constraints = bad_windows();
  constraints.insert(constraints.end(), {with_shape(1, {2, 3, 3, 2}), with_shape(0, {1, 1, 1, 3})});
  add_sum_domain_families(
      all, kKind, constraints,
      {with_attribute("stride_h", std::int64_t{40000}), with_a_weight_zero_point,
       with_attribute("depth_multiplier", std::int64_t{2})});
  return all;
}

TraitSet of_case(const Case& valid) {
  const Layer layer = layer_of(valid);
  return traits_of_convolution(valid, layer.output_channels > layer.input_channels);
}

}  // namespace

OpGenerators generators() {
  return with_sum_hooks<kKind>(
      {.op = &descriptor(),
       .families = families(),
       .arbitrary = arbitrary_of<descriptor>,
       .predicates =
           concatenate(depthwise_departures(), {int32_wrap_in_sums(), int16_window()})});
}

Traits traits() {
  return convolution_traits("with a depth multiplier", of_case,
                            rescaling_traits_of<rescalings_of>);
}

}  // namespace assay::tfl::depthwise_conv_2d
