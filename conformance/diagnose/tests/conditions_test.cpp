#include "conformance/diagnose/conditions.h"

#include <gtest/gtest.h>

#include "reference/registry/registry.h"
#include "vectors/cases/generators.h"

namespace assay {
namespace {

// Around a layer on which every factor is 1.
class Conditions : public testing::Test {
 protected:
  Integers with(std::string_view name, std::int64_t value) const {
    Integers values(factors.all.size(), 1);
    values[factors.position_of(name).value()] = value;
    return values;
  }
  void fails(std::string_view name, const Integers& values) {
    for (const std::int64_t value : values) seen.failures.push_back(with(name, value));
  }
  void passes(std::string_view name, const Integers& values, bool is_the_only_change = true) {
    for (const std::int64_t value : values)
      seen.passes.push_back(
          {with(name, value), factors.position_of(name).value(), is_the_only_change});
  }
  std::string trigger() const {
    return trigger_of(seen, factors, conditions_of(seen, factors)).factors();
  }

  const Factors& factors = *generators_of(find_op(all_ops(), "tfl.conv_2d")).factors;
  Observations seen;
};

TEST_F(Conditions, WhatAllFailuresShareIsNotStatedWithoutAPass) {
  fails("batch", {1});
  EXPECT_EQ(trigger(), "");
  passes("stride_w", {2}, /*is_the_only_change=*/false);
  EXPECT_EQ(trigger(), "");
  passes("stride_w", {2});
  EXPECT_EQ(trigger(), "stride_w=1");
}

TEST_F(Conditions, OneFailureTakesAConditionBack) {
  fails("input_channels", {5, 6, 7, 9, 17});
  passes("input_channels", {1, 2, 3, 4, 8, 12, 16});
  EXPECT_EQ(trigger(), "input_channels>=4, input_channels%4!=0");
  fails("input_channels", {32});
  EXPECT_EQ(trigger(), "input_channels>=5");
}

TEST_F(Conditions, ABoundGoesNoFurtherThanItsPasses) {
  fails("input_width", {300});
  passes("input_width", {1, 100});
  EXPECT_EQ(trigger(), "input_width>=101");
}

}  // namespace
}  // namespace assay
