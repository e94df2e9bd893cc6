#include "oracle/theorems/theorems.h"

#include <gtest/gtest.h>

namespace assay {
namespace {

void expect_every_verdict(bool falsified, Proof verdict) {
  const std::vector<TheoremResult> results = prove_theorems(falsified);
  EXPECT_EQ(results.size(), 15U);
  for (const TheoremResult& result : results)
    EXPECT_EQ(name_of(result.verdict), name_of(verdict)) << result.id;
}

TEST(Theorems, AreProved) { expect_every_verdict(false, Proof::proved); }

TEST(Theorems, AreRefutedOnceFalsified) { expect_every_verdict(true, Proof::refuted); }

}  // namespace
}  // namespace assay
