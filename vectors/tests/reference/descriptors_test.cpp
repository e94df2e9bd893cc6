// What holds for every op.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "vectors/format/vector_reader.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay {
namespace {

TEST(Descriptors, TheSmokeVectorsBreakEveryRuleAndNoOther) {
  std::set<std::string> declared{""};
  for (const OpDescriptor* op : all_ops()) {
    for (const Rule& rule : op->rules) EXPECT_TRUE(declared.emplace(rule.id).second) << rule.id;
  }
  std::set<std::string> broken;
  VectorReader smoke("vectors/smoke", all_ops());
  while (const std::optional<StoredCase> stored = smoke.next())
    broken.insert(rule_of(*stored->expected));
  EXPECT_EQ(broken, declared);
}

TEST(Descriptors, TheManualStatesEveryRuleAttributeAndFeature) {
  for (const OpDescriptor* op : all_ops()) {
    std::stringstream page;
    page << std::ifstream(text("docs/ops/", op->defined ? "mlir" : op->name, ".md")).rdbuf();
    const auto expect = [&](const std::string& phrase) {
      EXPECT_NE(page.str().find(phrase), std::string::npos) << op->name << " lacks " << phrase;
    };
    for (const Rule& rule : op->rules)
      expect(text("| `", op->defined ? text("OP", rule.id.substr(op->name.size())) : rule.id,
                  "` | ", rule.statement));
    if (op->defined) {
      expect(text("`", op->name, "`"));
      expect(text("` | ", op->summary, " |"));
    }
    for (const AttributeSpec& spec : op->attributes) expect(text("`", spec.name, "`"));
    for (const Feature& feature : op->features) expect(text("`", feature.name, "`"));
  }
}

RC_GTEST_PROP(Descriptors, HasAnswerForetellsEvaluate, ()) {
  for (const OpDescriptor* op : ops_of_a_round()) {
    const Case test = *any_case(*op);
    RC_ASSERT(op->has_answer(test) == rule_of(expectation_of(test)).empty());
  }
}

RC_GTEST_PROP(Descriptors, AnEmptyResultIsDisputedWhateverElseHolds, ()) {
  for (const OpDescriptor* op : ops_of_a_round()) {
    Case test = *valid_case(*op);
    for (std::optional<Tensor>& input : test.inputs) {
      if (!input || input->rank() == 0 || (!op->is_elementwise && &input != test.inputs.data()))
        continue;
      Shape shape = input->shape();
      shape[0] = 0;
      input = Tensor(input->type(), shape, input->quantization);
    }
    if (std::ranges::count(op->attributes, "activation", &AttributeSpec::name) > 0)
      test.attributes.set("activation", std::string("TANH"));
    const Golden golden = make_golden(test, kDefaultProfile);
    const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
    if (outputs && outputs->at(0).tensor().size() == 0) RC_ASSERT(golden.level == Level::disputed);
  }
}

RC_GTEST_PROP(Descriptors, ATraceChangesNothingAndEndsInItsLane, ()) {
  for (const OpDescriptor* op : ops_of_a_round()) {
    const Case test = *valid_case(*op);
    const Expectation untraced = expectation_of(test);
    const auto* outputs = std::get_if<ExpectedOutputs>(&untraced);
    if (!outputs || outputs->at(0).tensor().size() == 0) continue;
    const Tensor& y = outputs->at(0).tensor();
    Trace trace{*rc::gen::inRange<std::size_t>(0, y.size())};
    RC_ASSERT(op->evaluate(test, kDefaultProfile, &trace) == untraced);
    RC_ASSERT(outputs->at(0).freedom_of(trace.lane) ||
              trace.steps.back().value == y.describe_lane(trace.lane));
  }
}

}  // namespace
}  // namespace assay
