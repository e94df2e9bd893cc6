// The second opinions must agree with the reference on the answer, and on there being none.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "fuzz/property/cases.h"
#include "oracle/ops/arith/subf/opinion.h"
#include "oracle/ops/tfl/strided_slice/opinion.h"
#include "oracle/ops/tfl/sub/opinion.h"
#include "oracle/ops/vector/extractelement/opinion.h"
#include "reference/registry/registry.h"
#include "vectors/suite/suite.h"

namespace assay::opinion {
namespace {

// The affine ops are judged by proof, and their second opinion is the prover.
std::vector<const OpDescriptor*> tensor_ops() {
  return {&find_op(all_ops(), "tfl.sub"), &find_op(all_ops(), "tfl.strided_slice"),
          &find_op(all_ops(), "arith.subf"), &find_op(all_ops(), "vector.extractelement")};
}

Operand operand_of(ElementType type, const std::optional<Quantization>& quantization) {
  const Quantization q = quantization.value_or(Quantization{});
  return {type.name(), type.bytes(), {}, q.scales, q.zero_points};
}

Operand operand_of(const Tensor& tensor) {
  Operand operand = operand_of(tensor.type(), tensor.quantization);
  operand.shape = tensor.shape();
  operand.data = tensor.bytes().data();
  return operand;
}

Opinion tflite_opinion_on(const Case& test) {
  const Attributes& attrs = test.attributes;
  if (test.inputs.size() != test.op->input_roles.size()) return {Finding::rejected};
  const Operand first = operand_of(*test.inputs[0]);
  if (test.op->name == "tfl.sub") {
    const OutputDeclaration y =
        test.outputs.empty() ? OutputDeclaration{test.inputs[0]->type()} : test.outputs[0];
    return sub(first, operand_of(*test.inputs[1]), operand_of(y.type, y.quantization),
               attrs.get<std::string>("activation"), attrs.get<bool>("pot_scale_int16"));
  }
  const auto mask = [&](const char* name) {
    return static_cast<std::uint32_t>(attrs.get<std::int64_t>(name));
  };
  return strided_slice(first, {attrs.get<Integers>("begin"), attrs.get<Integers>("end"),
                               attrs.get<Integers>("strides"), mask("begin_mask"), mask("end_mask"),
                               mask("ellipsis_mask"), mask("new_axis_mask"),
                               mask("shrink_axis_mask"), attrs.get<bool>("offset")});
}

std::vector<Opinion> opinions_on(const Case& test) {
  if (test.op->name.starts_with("tfl.")) return {tflite_opinion_on(test)};
  const bool is_subf = test.op->name == "arith.subf";
  if (test.inputs.size() > 2 || !test.outputs.empty() || (is_subf && test.inputs.size() < 2))
    return {{Finding::rejected}};
  const Operand a = operand_of(*test.inputs[0]);
  const Operand b = operand_of(*test.inputs.back());
  if (!is_subf) return {extractelement(a, test.inputs.size() == 2 ? &b : nullptr)};
  const auto& rounding = test.attributes.get<std::string>("rounding");
  std::vector opinions{subf_by_hardware(a, b, rounding)};
  if (rounding == "to_nearest_even") opinions.push_back(subf_by_eigen(a, b));
  std::erase_if(opinions, [](const Opinion& one) { return one.finding == Finding::beyond_limits; });
  opinions.push_back(subf_by_mpfr(a, b, rounding));
  return opinions;
}

bool agrees(const Golden& golden, const Opinion& opinion) {
  if (std::holds_alternative<Reject>(golden.expected)) return opinion.finding == Finding::rejected;
  if (std::holds_alternative<Unspecified>(golden.expected))
    return opinion.finding == Finding::undefined;
  const ExpectedTensor& expected = std::get<ExpectedOutputs>(golden.expected).at(0);
  Tensor got = expected.tensor();
  if (opinion.finding != Finding::computed || opinion.shape != got.shape() ||
      opinion.data.size() != got.bytes().size()) {
    return false;
  }
  std::ranges::copy(opinion.data, got.bytes().begin());
  for (std::size_t lane = 0; lane < got.size(); ++lane) {
    if (!expected.allows(lane, got.bits(lane))) return false;
  }
  return true;
}

bool agrees(const Golden& golden) {
  return std::ranges::all_of(opinions_on(golden.test),
                             [&](const Opinion& one) { return agrees(golden, one); });
}

void expect_agreement_on(std::string_view suite) {
  SuiteCases cases(find_suite(suite), {tensor_ops()}, 0, kDefaultProfile);
  ASSERT_GT(cases.size(), 1000U);
  while (const std::optional<PendingCase> pending = cases.next()) {
    const Golden golden = pending->build();
    ASSERT_TRUE(agrees(golden)) << golden;
  }
}

TEST(Opinions, AgreeOnTheSmokeSuite) { expect_agreement_on("smoke"); }

TEST(Opinions, AgreeOnTheWholeStandardSuite) { expect_agreement_on("standard"); }

RC_GTEST_PROP(Opinions, AgreeOnArbitraryCases, ()) {
  for (const OpDescriptor* op : tensor_ops()) {
    RC_ASSERT(agrees(make_golden(*any_case(*op), kDefaultProfile)));
  }
}

TEST(Opinions, DisagreeWithAWrongReference) {
  for (const char* id : {"tfl.sub/i8/unit-ties/0", "tfl.strided_slice/f32/ranks/2",
                         "arith.subf/f128/ties/0", "vector.extractelement/i8/lanes/0"}) {
    Golden golden = suite_case(id, 0, kDefaultProfile).value();
    ExpectedTensor& expected = std::get<ExpectedOutputs>(golden.expected)[0];
    Tensor wrong = expected.tensor();
    wrong.set_bits(0, wrong.bits(0) + 1);
    expected = ExpectedTensor(wrong);
    EXPECT_FALSE(agrees(golden)) << id;
  }
}

}  // namespace
}  // namespace assay::opinion
