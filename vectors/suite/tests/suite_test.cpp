#include "vectors/suite/suite.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "vectors/factors/constraint.h"
#include "vectors/factors/coverage.h"
#include "vectors/factors/variants.h"
#include "vectors/tests/cases.h"

namespace assay {
namespace {

// Layers on which real libraries went wrong, and that a suite without combinations lacked.
struct Likeness {
  std::string_view op;
  std::string_view factors;
  int cases = 0;
};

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
    const Bands bands = bands_met_by(golden);
    if (bands != 0) add_telling(golden.test, bands);
    if (id.starts_with("tfl.sub/i8/") && golden.test.input_lanes() <= 256) ++small_i8_sub;
  }

  void add_telling(const Case& test, Bands bands) {
    coverage[test.op].add(bands);
    const Integers values = factors_of(test)->measure(test).numbers;
    for (Likeness& one : likenesses) {
      if (one.op != test.op->name) continue;
      const auto [parsed, is_new] = constraints.try_emplace(one.factors);
      if (is_new) parsed->second = parse_constraints(one.factors, *test.op);
      one.cases += all_allow(parsed->second, values) ? 1 : 0;
    }
  }

  std::vector<Likeness> likenesses{
      {"tfl.conv_2d", "groups>=2 bias=0 taps=1"},
      {"tfl.conv_2d",
       "batch>=2 input_height=1 filter_h=1 filter_w>=3 input_channels%4=0 groups=1 dilation=1 "
       "same_padding=1 stride_w=1"},
      {"tfl.conv_2d",
       "batch=1 input_height=1 filter_h=1 overhang_w>=2 input_channels%4=0 groups=1 dilation=1"},
      {"tfl.depthwise_conv_2d", "input_channels>=128 depth_multiplier=1 bias=0 batch=1 dilation=1"},
      {"tfl.depthwise_conv_2d",
       "filter_h=3 filter_w=3 depth_multiplier=1 bias=0 batch=1 dilation=1 same_padding=1 "
       "input_channels>=4"},
      {"tfl.depthwise_conv_2d", "depth_multiplier=4 bias=0 batch=1 dilation=1"},
      {"tfl.depthwise_conv_2d", "input_width>=32769"}};
  std::map<std::string_view, std::vector<Constraint>> constraints;
  std::map<const OpDescriptor*, Coverage> coverage;
  std::set<std::string> ids;
  int gating = 0;
  int small_i8_sub = 0;
};

TEST(Suite, StandardMeetsEveryCombinationAndEachCaseIsWhatItsIdSays) {
  Census census;
  SuiteCases cases(find_suite("standard"), {}, 0, kDefaultProfile);
  while (const std::optional<PendingCase> pending = cases.next()) census.add(pending->build());
  EXPECT_GE(census.gating, 20000);
  EXPECT_GE(census.small_i8_sub, 2000);
  for (const Likeness& one : census.likenesses) EXPECT_GE(one.cases, 3) << one.factors;
  for (const OpGenerators& own : all_generators()) {
    if (!own.factors) continue;
    const auto [met, all] = census.coverage[own.op].share(*crossing_of(*own.op));
    EXPECT_EQ(met, all) << own.op->name;
  }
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
