#include "oracle/theorems/theorems.h"

#include <gtest/gtest.h>

namespace assay {
namespace {

void expect_every_verdict(bool falsified, Proof verdict) {
  const std::vector<TheoremResult> results = prove_theorems(falsified);
  EXPECT_EQ(results.size(), 17U);
  for (const TheoremResult& result : results)
    EXPECT_EQ(name_of(result.verdict), name_of(verdict)) << result.id;
}

TEST(Theorems, AreProved) { expect_every_verdict(false, Proof::proved); }

TEST(Theorems, AreRefutedOnceFalsified) { expect_every_verdict(true, Proof::refuted); }

// The wider types take seconds for each rounding; tools/test --full proves those.
TEST(Theorems, SubtractionIsProvedInEveryRoundingButNotWithoutItsStickyBit) {
  const FloatFormat format{"f8E4M3", 4, 3, 7};
  for (const std::string_view name : kRoundingNames) {
    EXPECT_EQ(prove_subtraction(format, rounding_named(name), false).verdict, Proof::proved)
        << name;
    EXPECT_EQ(prove_subtraction(format, rounding_named(name), true).verdict, Proof::refuted)
        << name;
  }
}

}  // namespace
}  // namespace assay
