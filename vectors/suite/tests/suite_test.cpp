#include "vectors/suite/suite.h"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/property/cases.h"

namespace assay {
namespace {

struct Census {
  void add(const Golden& golden) {
    const std::string& id = golden.test.id;
    EXPECT_TRUE(ids.insert(id).second) << id;
    EXPECT_TRUE(id.starts_with(text(golden.test.op->name, "/", golden.test.type_name(), "/")))
        << id;
    // A family that drifts out of the domain would go on passing, and check nothing.
    EXPECT_EQ(golden.level == Level::invalid, id.find("/bad-") != std::string::npos) << golden;
    EXPECT_EQ(std::holds_alternative<Unspecified>(golden.expected),
              id.find("/undefined/") != std::string::npos)
        << golden;
    if (golden.level != Level::core && golden.level != Level::extended) return;
    ++gating;
    if (id.starts_with("tfl.sub/i8/") && golden.test.input_lanes() <= 256) ++small_i8_sub;
  }

  std::set<std::string> ids;
  int gating = 0;
  int small_i8_sub = 0;
};

TEST(Suite, StandardIsLargeAndEachCaseIsWhatItsIdSays) {
  Census census;
  SuiteCases cases(find_suite("standard"), {}, 0, kDefaultProfile);
  while (const std::optional<PendingCase> pending = cases.next()) census.add(pending->build());
  EXPECT_GE(census.gating, 20000);
  EXPECT_GE(census.small_i8_sub, 2000);
}

TEST(Suite, ACaseDependsOnItsSeedAndIdAlone) {
  SuiteCases smoke(find_suite("smoke"), {.globs = {"*/3"}}, 7, kDefaultProfile);
  int changed_by_seed = 0;
  for (int i = 0; i < 12; ++i) {
    const Golden golden = smoke.next().value().build();
    EXPECT_EQ(suite_case(golden.test.id, 7, kDefaultProfile), golden);
    changed_by_seed += suite_case(golden.test.id, 8, kDefaultProfile) != golden ? 1 : 0;
  }
  EXPECT_EQ(changed_by_seed, 12);
}

}  // namespace
}  // namespace assay
