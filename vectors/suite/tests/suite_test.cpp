#include "vectors/suite/suite.h"

#include <gtest/gtest.h>

#include <set>

#include "vectors/tests/cases.h"

namespace assay {
namespace {

struct Census {
  void add(const Golden& golden) {
    const std::string& id = golden.test.id;
    EXPECT_TRUE(ids.insert(id).second) << id;
    EXPECT_TRUE(id.starts_with(text(golden.test.op->name, "/", golden.test.type_name(), "/")))
        << id;
    // A family that drifts out of the domain would go on passing, and check nothing.
    const auto is_named = [&](std::string_view part) { return id.find(part) != std::string::npos; };
    EXPECT_EQ(golden.level == Level::invalid, is_named("/bad-")) << golden;
    // Of the positions out of range, -1 alone has an answer.
    if (!is_named("/poison/")) {
      EXPECT_EQ(std::holds_alternative<Unspecified>(golden.expected), is_named("/undefined"))
          << golden;
    }
    if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected)) {
      EXPECT_TRUE(outputs->at(0).tensor().size() > 0 || golden.level == Level::disputed) << golden;
    }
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
