#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/cases/int8/sum_families.h"
#include "vectors/cases/int8/sum_hooks.h"
#include "vectors/cases/int8/window_departures.h"
#include "vectors/cases/int8/window_families.h"

namespace assay::tfl::conv_2d {

using namespace int8;

namespace {

Case blank_in_groups(const Sizes& sizes, std::int64_t groups) {
  const auto& [rows, columns] = sizes.window;
  Case test = blank_sum(descriptor(), {sizes.batch, rows.size, columns.size, groups * sizes.depth},
                        {groups * sizes.channels, rows.filter, columns.filter, sizes.depth},
                        groups * sizes.channels);
  set_window(test, sizes.window);
  return test;
}

constexpr SumKind kKind{
    [](Draw& /*draw*/, const Sizes& sizes) { return blank_in_groups(sizes, 1); }};
constexpr SumKind kGrouped{[](Draw& draw, const Sizes& sizes) {
                             return blank_in_groups(sizes, draw.each(std::array{2, 3, 4}));
                           }};

Case groups(Draw& draw) {
  Sizes sizes = random_sizes(draw.random);
  sizes.depth = draw.random.pick({1, 2, 3, 4, 17});
  sizes.channels = draw.random.pick({1, 2, 3, 9});
  return ordinary_sum(draw, kGrouped, sizes);
}

Families families() {
  Families all = convolution_families(kKind);
  all.push_back(
      i8_family("groups", "a channel in the wrong group; groups that are ignored", groups, 60));
  std::vector<Spoiler> constraints = bad_windows();
  constraints.insert(constraints.end(), {with_shape(0, {1, 1, 2}), with_shape(0, {1, 1, 1, 3}),
                                         with_a_weight_zero_point});
  add_sum_domain_families(all, kKind, constraints,
                          {with_attribute("stride_h", std::int64_t{40000})});
  return all;
}

TraitSet of_case(const Case& valid) {
  const Layer layer = layer_of(valid);
  return traits_of_convolution(valid, layer.groups() > 1);
}

}  // namespace

OpGenerators generators() {
  return with_sum_hooks<kKind>(
      {.op = &descriptor(),
       .families = families(),
       .arbitrary = arbitrary_of<descriptor>,
       .predicates =
           concatenate(conv_2d_departures(), {int32_wrap_in_sums(), int16_window()})});
}

Traits traits() {
  return convolution_traits("with groups", of_case, rescaling_traits_of<rescalings_of>);
}

}  // namespace assay::tfl::conv_2d
