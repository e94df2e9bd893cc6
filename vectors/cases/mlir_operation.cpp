#include "vectors/cases/mlir_operation.h"

namespace assay {

mlir_text::Operand mlir_operand(const Tensor& tensor) {
  return {tensor.type().name(),
          tensor.type().bytes(),
          tensor.shape(),
          {tensor.bytes().begin(), tensor.bytes().end()}};
}

std::optional<mlir_text::Operation> mlir_operation(const Case& test) {
  mlir_text::Operation operation{.name = std::string(test.op->name)};
  if (!mlir_text::knows(operation.name) || test.inputs.empty() || !test.inputs[0])
    return std::nullopt;
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    const AttributeValue& value = test.attributes.values()[i];
    if (value == spec.default_value) continue;
    if (spec.name != "fastmath") return std::nullopt;
    for (const std::string& flag : std::get<Words>(value))
      operation.fastmath += (operation.fastmath.empty() ? "" : ",") + flag;
  }
  for (const std::optional<Tensor>& input : test.inputs) {
    if (input) operation.operands.push_back(mlir_operand(*input));
  }
  operation.result_type = test.outputs.empty() ? test.type_name() : test.outputs[0].type.name();
  return operation;
}

namespace {

std::optional<mlir_text::Operation> from_its_properties(const Case& any) {
  const Expectation expected = any.op->evaluate(any, {}, nullptr);
  const auto* outputs = std::get_if<ExpectedOutputs>(&expected);
  if (!outputs) return std::nullopt;
  mlir_text::Operation operation{.name = std::string(any.op->name),
                                 .properties = any.attributes.get<std::string>("properties")};
  for (const std::optional<Tensor>& input : any.inputs)
    operation.operands.push_back(mlir_operand(*input));
  for (const ExpectedTensor& output : *outputs)
    operation.results.push_back(mlir_operand(output.tensor()));
  return operation;
}

}  // namespace

std::optional<Reproducer> folding_reproducer(const Case& any, int release) {
  const std::optional<mlir_text::Operation> operation =
      any.op->defined ? from_its_properties(any) : mlir_operation(any);
  if (!operation || release == 0) return std::nullopt;
  return Reproducer{".mlir", mlir_text::folding_function("fold", *operation, release)};
}

}  // namespace assay
