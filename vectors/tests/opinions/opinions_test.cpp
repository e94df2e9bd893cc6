// The second opinions must agree with the reference on the answer, and on there being none.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracle/opinion/registry.h"
#include "reference/registry/registry.h"
#include "vectors/suite/suite.h"
#include "vectors/tests/cases.h"

namespace assay::opinion {
namespace {

class CaseAttributes final : public AttributeLookup {
 public:
  explicit CaseAttributes(const Attributes& attributes) : attributes_(attributes) {}

  std::int64_t integer(const char* name) const override {
    const auto schema = attributes_.schema();
    const auto spec = std::ranges::find(schema, name, &AttributeSpec::name);
    if (spec != schema.end() && spec->kind == AttributeKind::boolean)
      return attributes_.get<bool>(name) ? 1 : 0;
    return attributes_.get<std::int64_t>(name);
  }
  float real(const char* name) const override { return attributes_.get<float>(name); }
  std::string text(const char* name) const override { return attributes_.get<std::string>(name); }
  Integers integers(const char* name) const override { return attributes_.get<Integers>(name); }

 private:
  const Attributes& attributes_;
};

Operand declaration_of(ElementType type, const std::optional<Quantization>& quantization) {
  const Quantization q = quantization.value_or(Quantization{});
  return {type.name(), type.bytes(), {}, q.scales, q.zero_points, nullptr, q.axis.value_or(-1)};
}

std::optional<Operand> operand_of(const std::optional<Tensor>& tensor) {
  if (!tensor) return std::nullopt;
  Operand operand = declaration_of(tensor->type(), tensor->quantization);
  operand.shape = tensor->shape();
  operand.data = tensor->bytes().data();
  operand.constant = tensor->constant;
  return operand;
}

// Those that are within their limits.
std::vector<Opinion> opinions_on(const Case& test, const Methods& methods) {
  const CaseAttributes attributes(test.attributes);
  Question question{attributes};
  for (const auto& input : test.inputs) question.inputs.push_back(operand_of(input));
  for (const OutputDeclaration& output : test.outputs)
    question.declared_outputs.push_back(declaration_of(output.type, output.quantization));
  std::vector<Opinion> opinions;
  for (const Method method : methods.by_preference) opinions.push_back(method(question));
  std::erase_if(opinions, [](const Opinion& one) { return one.finding == Finding::beyond_limits; });
  return opinions;
}

bool allows(const ExpectedTensor& expected, const Output& output) {
  Tensor got = expected.tensor();
  if (output.shape != got.shape() || output.data.size() != got.bytes().size()) return false;
  std::ranges::copy(output.data, got.bytes().begin());
  for (std::size_t lane = 0; lane < got.size(); ++lane) {
    if (!expected.allows(lane, got.bits(lane))) return false;
  }
  return true;
}

bool agrees(const Expectation& expectation, const Opinion& opinion) {
  if (std::holds_alternative<Reject>(expectation)) return opinion.finding == Finding::rejected;
  if (std::holds_alternative<Unspecified>(expectation))
    return opinion.finding == Finding::undefined;
  return opinion.finding == Finding::computed &&
         std::ranges::equal(std::get<ExpectedOutputs>(expectation), opinion.outputs, allows);
}

testing::AssertionResult agree(const Golden& golden, const Methods& methods) {
  const std::vector<Opinion> opinions = opinions_on(golden.test, methods);
  if (opinions.empty()) return testing::AssertionFailure() << "beyond the limits of every method";
  for (const Opinion& opinion : opinions) {
    if (agrees(golden.expected, opinion)) continue;
    if (opinion.finding == Finding::computed) {
      testing::AssertionResult failure = testing::AssertionFailure() << "computed";
      for (const Output& output : opinion.outputs)
        failure << " " << testing::PrintToString(output.data);
      return failure;
    }
    return testing::AssertionFailure()
           << (opinion.finding == Finding::rejected ? "rejected: " : "undefined: ") << opinion.why;
  }
  return testing::AssertionSuccess();
}

bool is_covered(const Case& test, const Methods& methods) {
  const std::string type = test.type_name();
  const bool is_opt_in = std::ranges::count(test.op->opt_in_types, type) > 0;
  const char* listed = is_opt_in ? methods.opt_in_types : methods.usual_types;
  return listed ? text(" ", listed, " ").find(text(" ", type, " ")) != std::string::npos
                : !is_opt_in;
}

SuiteCases cases_of(std::string_view suite, const Subject& subject) {
  return {find_suite(suite), {{&find_op(all_ops(), subject.op)}}, 0, kDefaultProfile};
}

void expect_agreement_on(std::string_view suite, const Subject& subject) {
  SuiteCases cases = cases_of(suite, subject);
  ASSERT_GT(cases.size(), 0U) << subject.op;
  while (const std::optional<PendingCase> pending = cases.next()) {
    const Golden golden = pending->build();
    if (!is_covered(golden.test, subject.methods)) continue;
    ASSERT_TRUE(agree(golden, subject.methods)) << golden;
  }
}

// The affine ops have the prover. For TFLite's, test_runtimes.py checks that a real runtime is
// asked, and for MLIR's other ops test_mlir_ops.py does.
TEST(Opinions, CoverEveryOpThatNothingElseJudges) {
  for (const OpDescriptor* op : all_ops()) {
    if (op->name.starts_with("affine.") || op->name.starts_with("tfl.") ||
        op->name.starts_with("mlir.") || op->defined)
      continue;
    EXPECT_EQ(std::ranges::count(all_subjects(), op->name, &Subject::op), 1) << op->name;
  }
}

// A test for each op, so that one can be run alone.
class OpinionOn : public testing::TestWithParam<Subject> {};

TEST_P(OpinionOn, TheTinySuite) { expect_agreement_on("tiny", GetParam()); }

TEST_P(OpinionOn, TheStandardSuite) { expect_agreement_on("standard", GetParam()); }

std::string test_name(const testing::TestParamInfo<Subject>& info) {
  std::string name = info.param.op;
  std::ranges::replace(name, '.', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Agrees, OpinionOn,
                         testing::ValuesIn(all_subjects().begin(), all_subjects().end()),
                         test_name);

RC_GTEST_PROP(Opinions, AgreeOnArbitraryCases, ()) {
  for (const auto& [op, methods] : all_subjects()) {
    const Golden golden = make_golden(*any_case(find_op(all_ops(), op)), kDefaultProfile);
    if (!is_covered(golden.test, methods)) continue;
    const testing::AssertionResult result = agree(golden, methods);
    if (!result) RC_FAIL(result.message());
  }
}

// The other verdicts, and an answer with an output too many, or with one lane or the shape of its
// last output changed.
std::vector<Expectation> wrong_expectations(const Expectation& right) {
  std::vector<Expectation> wrong;
  if (!std::holds_alternative<Reject>(right)) wrong.emplace_back(Reject{});
  if (!std::holds_alternative<Unspecified>(right)) wrong.emplace_back(Unspecified{});
  const auto* outputs = std::get_if<ExpectedOutputs>(&right);
  if (!outputs) return wrong;
  const Tensor& answer = outputs->back().tensor();
  const auto ending_in = [&](const Tensor& tensor) {
    ExpectedOutputs others = *outputs;
    others.back() = ExpectedTensor(tensor);
    return others;
  };
  ExpectedOutputs too_many = *outputs;
  too_many.push_back(outputs->back());
  wrong.emplace_back(too_many);
  if (answer.size() == 0 || answer.rank() == kMaxRank) return wrong;

  Shape longer = answer.shape();
  longer.push_back(1);
  Tensor reshaped(answer.type(), longer);
  std::ranges::copy(answer.bytes(), reshaped.bytes().begin());
  wrong.emplace_back(ending_in(reshaped));

  const std::size_t last = answer.size() - 1;
  Tensor changed = answer;
  changed.set_bits(last, answer.bits(last) + 1);
  if (!outputs->back().allows(last, changed.bits(last))) wrong.emplace_back(ending_in(changed));
  return wrong;
}

TEST(Opinions, DisagreeWithAWrongReference) {
  for (const Subject& subject : all_subjects()) {
    std::size_t most_ways = 0;
    SuiteCases cases = cases_of("smoke", subject);
    while (const std::optional<PendingCase> pending = cases.next()) {
      const Golden golden = pending->build();
      if (!is_covered(golden.test, subject.methods)) continue;
      const std::vector<Expectation> wrong = wrong_expectations(golden.expected);
      most_ways = std::max(most_ways, wrong.size());
      for (const Opinion& opinion : opinions_on(golden.test, subject.methods)) {
        for (const Expectation& one : wrong) ASSERT_FALSE(agrees(one, opinion)) << golden;
      }
    }
    EXPECT_EQ(most_ways, 5U) << subject.op;
  }
}

}  // namespace
}  // namespace assay::opinion
