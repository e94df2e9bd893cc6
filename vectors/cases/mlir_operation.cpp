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

std::optional<Reproducer> folding_reproducer(const Case& any, int release) {
  const std::optional<mlir_text::Operation> operation = mlir_operation(any);
  if (!operation || release == 0) return std::nullopt;
  return Reproducer{".mlir", mlir_text::folding_function("fold", *operation, release)};
}

}  // namespace assay
