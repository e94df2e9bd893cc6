#include "vectors/ops/tfl/sub/witness.h"

#include <gtest/gtest.h>

#include <set>

namespace assay::tfl::sub {
namespace {

// A tie rule can be wrong for one sign only, and an operand's for one operand only.
TEST(Witness, EachSlipShowsForBothSignsAndBothOperands) {
  for (const ElementType type : {kI8, kUI8, kI16}) {
    for (int slip = 0; slip <= static_cast<int>(Slip::float32_ratios); ++slip) {
      Random random(slip, type.name());
      std::set<std::pair<bool, bool>> kinds;
      for (int i = 0; i < 30; ++i) {
        const Witness witness = find_witness(random, type, static_cast<Slip>(slip));
        const General path = *general_path(type, witness.scales);
        const General::Steps steps = path.steps(witness.a, witness.b);
        ASSERT_NE(result_with(static_cast<Slip>(slip), path, witness), steps.y);
        kinds.emplace(steps.difference < 0, witness.scales.a.scale < witness.scales.b.scale);
      }
      EXPECT_EQ(kinds.size(), 4U) << type.name() << " slip " << slip;
    }
  }
}

}  // namespace
}  // namespace assay::tfl::sub
