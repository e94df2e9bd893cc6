// A proof would be worthless if its reference were not the op's, or left out some legal parameters.
#include "oracle/layer/specification.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "oracle/layer/scope.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "vectors/suite/suite.h"

namespace assay {
namespace {

// Of each op and type in scope, the number of cases.
std::map<std::string, int> check_own_cases(const Profile& profile) {
  SuiteCases cases(find_suite(std::getenv("ASSAY_TEST_FULL") ? "smoke" : "tiny"), {}, 0, profile);
  std::map<std::string, int> checked;
  while (const std::optional<PendingCase> pending = cases.next()) {
    if (!frame::builtin_of(*pending->op)) continue;
    const Golden golden = pending->build();
    const Case& test = golden.test;
    if (golden.level > Level::extended ||
        !std::holds_alternative<ExpectedOutputs>(golden.expected) ||
        layer::why_out_of_scope(test, profile) || layer::work_of(test) > 20'000)
      continue;
    EXPECT_TRUE(layer::holds_for_its_own_case(test, profile)) << test.id;
    ++checked[text(test.op->name, " ", test.type_name())];
  }
  return checked;
}

TEST(LayerSpecification, GivesEachCaseItsAnswerAndFindsItsParametersLegal) {
  const std::map<std::string, int> checked = check_own_cases(kDefaultProfile);
  for (const char* subject :
       {"tfl.add i8", "tfl.sub i16", "tfl.mul i8", "tfl.conv_2d i16", "tfl.depthwise_conv_2d i8",
        "tfl.fully_connected i8", "tfl.average_pool_2d i8", "tfl.max_pool_2d i8", "tfl.quantize i8",
        "tfl.pad i8", "tfl.padv2 i8", "tfl.concatenation i8", "tfl.transpose i8"})
    EXPECT_TRUE(checked.contains(subject)) << subject;
  EXPECT_FALSE(checked.contains("tfl.softmax i8"));
  EXPECT_FALSE(checked.contains("tfl.add f32"));
}

TEST(LayerSpecification, FollowsTheProfile) {
  EXPECT_TRUE(check_own_cases(find_profile("single-rounding")).contains("tfl.conv_2d i8"));
}

}  // namespace
}  // namespace assay
