#include "conformance/diagnose/cause.h"

#include <gtest/gtest.h>

#include "vectors/factors/variants.h"
#include "vectors/suite/suite.h"

namespace assay {
namespace {

TEST(Causes, AnOverflowJoinsOnlyAGrossBugWhoseWholeTriggerItMeets) {
  const Golden golden = suite_case("tfl.conv_2d/i8/random/0", 0, kDefaultProfile).value();
  const Factors& factors = *factors_of(golden.test);
  const Integers values = factors.measure(golden.test).numbers;
  const Ledger::Entry seed{.evidence = std::make_shared<Verdict::Evidence>(
                               Verdict::Evidence{golden, {FailureKind::mismatch, "wrong values"}})};
  Cause overflow = cause_from(seed);
  overflow.findings = {.seen = {.failures = {values}}, .is_ever_gross = true};
  overflow.marks = {"where the sum is large"};
  const auto joins = [&](std::int64_t least_width, bool is_gross) {
    Cause other = cause_from(seed);
    other.findings = {.seen = {.failures = {values}}, .is_robust = true, .is_ever_gross = is_gross};
    other.conditions = {
        {factors.position_of("input_width").value(), Constraint::at_least, least_width}};
    return other.is_one_with(overflow);
  };
  EXPECT_TRUE(joins(1, true));
  EXPECT_FALSE(joins(65536, true));
  EXPECT_FALSE(joins(1, false));
}

}  // namespace
}  // namespace assay
