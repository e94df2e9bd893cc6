// The families of a window are drawn in i8, which L2_POOL_2D lacks. So it takes the f32 cases of
// AVERAGE_POOL_2D, which has the same attributes.
#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/factors/shared.h"

namespace assay::tfl::l2_pool_2d {
namespace {

Case as_its_own(const Case& average) {
  Case test(descriptor());
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i)
    test.attributes.set(test.attributes.schema()[i].name, average.attributes.values()[i]);
  test.inputs = average.inputs;
  test.outputs = average.outputs;
  for (const Case& earlier : average.earlier) test.earlier.push_back(as_its_own(earlier));
  return test;
}

}  // namespace

OpGenerators generators() {
  OpGenerators average = derived::generators(average_pool_2d::descriptor());
  derived::add_factor_families(average);
  derived::add_recast_forms(average);
  OpGenerators own{.op = &descriptor(),
                   .families = {},
                   .traits = derived::traits(descriptor()),
                   .reductions = average.reductions};
  for (Family& family : average.families) {
    const auto share = std::ranges::find(family.shares, "f32", &Family::Share::opt_in_label);
    if (share == family.shares.end() || family.name == "undefined") continue;
    family.shares = {{kF32, share->standard, share->smoke}};
    family.make = [make = std::move(family.make)](Draw& draw) {
      Draw like{draw.random, kI8, draw.number, &average_pool_2d::descriptor(), "f32"};
      return as_its_own(make(like));
    };
    own.families.push_back(std::move(family));
  }
  own.families = concatenate(own.families, derived::rule_families(descriptor(), own.families[0]));
  return own;
}

}  // namespace assay::tfl::l2_pool_2d
