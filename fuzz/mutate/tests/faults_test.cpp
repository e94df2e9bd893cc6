#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "conformance/diagnose/failure_traits.h"
#include "conformance/diagnose/hypotheses.h"
#include "conformance/judge/judge.h"
#include "conformance/score/catching.h"
#include "fuzz/mutate/mutate.h"
#include "reference/registry/registry.h"
#include "reports/record/shared_traits.h"
#include "vectors/format/shard.h"
#include "vectors/tests/cases.h"

namespace assay {
namespace {

TEST(Faults, EachOpHasSomeAndNoNameIsRepeated) {
  std::set<std::string> names;
  for (const Fault& fault : all_faults())
    EXPECT_TRUE(names.insert(fault.name).second) << fault.name;
  EXPECT_GE(names.size(), 150U);
  for (const OpDescriptor* op : all_ops()) {
    if (op->defined) continue;  // a wrong pass is a fault of mlir.function
    // Little can go wrong in an op that only fills its output.
    const std::set<std::string_view> filling{"tfl.fill", "tfl.zeros_like", "tfl.shape",
                                             "tfl.broadcast_args"};
    EXPECT_GE(faults_of(*op).size(), filling.contains(op->name) ? 2U : 5U) << op->name;
  }
}

RC_GTEST_PROP(Faults, TakeAnyValidCaseAndMatchTheirOwnWrongLanes, ()) {
  const OpDescriptor& op = *all_ops()[*rc::gen::inRange<std::size_t>(0, all_ops().size())];
  Random random = *any_random();
  const Golden golden = make_golden(mutate(random, *valid_case(op)), kDefaultProfile);
  RC_PRE(op.has_answer(golden.test) && golden.test.input_lanes() < 600);
  for (const Hypothesis& hypothesis : hypotheses_of(op)) {
    const auto effect =
        hypothesis.fault ? hypothesis.fault->run(golden.test, nullptr) : std::nullopt;
    if (!effect || effect->computed.outputs.empty() || !effect->unwritten.empty()) continue;
    Verdict verdict = judge(golden, effect->computed);
    RC_ASSERT(catches(golden, *hypothesis.fault, true, {.disputed = true}) ==
              (verdict.evidence != nullptr));
    if (!verdict.evidence) continue;
    verdict.evidence->failure.when = hypothesis.fault->when;
    RC_ASSERT(hypothesis.match(*verdict.evidence).has_value());
    traits_of_failure(*verdict.evidence);
  }
}

TEST(FailureTraits, OneIsToldOnlyIfItIsUnlikelyByChance) {
  const FailureTraits shared{{"when broadcasting", {FailureTrait::Topic::whole_case}}};
  const auto told = [&](std::uint64_t failures, std::uint64_t of_a_hundred) {
    return !telling_traits(shared, failures, {100, {{"when broadcasting", of_a_hundred}}}).empty();
  };
  EXPECT_TRUE(told(20, 10));
  EXPECT_FALSE(told(2, 10));
  EXPECT_FALSE(told(2000, 90));
  EXPECT_TRUE(telling_traits(shared, 2000, {}).empty());
}

RC_GTEST_PROP(Shards, EachTakesOneOfEveryRunOfPositions, (std::uint32_t run)) {
  const auto count = *rc::gen::inRange<std::uint64_t>(1, 20);
  std::multiset<std::uint64_t> takers;
  for (std::uint64_t position = run * count; position < (run + std::uint64_t{1}) * count;
       ++position) {
    int taken = 0;
    for (std::uint64_t index = 1; index <= count; ++index) {
      if (!Shard{index, count}.takes(position)) continue;
      takers.insert(index);
      ++taken;
    }
    RC_ASSERT(taken == 1);
  }
  RC_ASSERT(std::set(takers.begin(), takers.end()).size() == count);
}

}  // namespace
}  // namespace assay
