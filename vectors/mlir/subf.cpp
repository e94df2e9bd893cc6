#include <fmt/format.h>

#include "vectors/mlir/ops.h"
#include "vectors/mlir/types.h"

namespace assay::mlir_text {
namespace {

constexpr std::int64_t kVectorLanes = 8;

// A case has only a shape, so the rank decides which of MLIR's containers it exercises.
std::string container_of(const Operand& operand) {
  if (operand.shape.empty()) return "";
  return operand.count() > 0 && operand.shape.size() <= 2 ? "vector" : "tensor";
}

std::string subtraction(const Operation& operation, const std::string& type) {
  return fmt::format("  %y = arith.subf %x0, %x1{} : {}\n",
                     operation.fastmath.empty() ? "" : " fastmath<" + operation.fastmath + ">",
                     type);
}

std::string loop(const Operation& operation, const char* range, std::int64_t lanes, int release) {
  const Operand& operand = operation.operands[0];
  std::string text = fmt::format("  scf.for %i = {} : i64 {{\n", range);
  for (const char* base : {"in0", "in1", "out"}) {
    text += fmt::format(
        "  %{0}_at = llvm.getelementptr %{0}[%i] : (!llvm.ptr, i64) -> !llvm.ptr, {1}\n", base,
        storage_type(operand));
  }
  return text + load("x0", "%in0_at", operand, lanes, release) +
         load("x1", "%in1_at", operand, lanes, release) +
         subtraction(operation,
                     lanes > 0 ? shaped("vector", {lanes}, operand.type) : operand.type) +
         store("y", "%out_at", operand, lanes, release) + "  }\n";
}

}  // namespace

OnConstants subf_on_constants(const Operation& operation, int /*release*/) {
  std::vector<std::string> containers;
  containers.reserve(operation.operands.size());
  for (const Operand& operand : operation.operands) containers.push_back(container_of(operand));
  OnConstants result{"", containers[0]};
  const std::vector<std::string> types = define_constants(operation, containers, result.lines);
  const Operand& a = operation.operands[0];
  const std::string y = a.shape.empty() ? operation.result_type
                                        : shaped(containers[0], a.shape, operation.result_type);
  result.lines += types == std::vector{y, y} ? subtraction(operation, y)
                                             : generic_form(operation.name, types, y);
  return result;
}

// A vector body and a scalar tail. The lowering of the narrow types to APFloat takes only scalars.
std::string subf_on_memory(const Operation& operation, int release) {
  const std::string constants =
      "  %zero = arith.constant 0 : i64\n  %one = arith.constant 1 : i64\n";
  if (width_of(operation.result_type) <= 8) {
    return constants + loop(operation, "%zero to %count step %one", 0, release);
  }
  return constants +
         fmt::format(
             "  %lanes = arith.constant {} : i64\n"
             "  %rest = arith.remui %count, %lanes : i64\n"
             "  %body = arith.subi %count, %rest : i64\n",
             kVectorLanes) +
         loop(operation, "%zero to %body step %lanes", kVectorLanes, release) +
         loop(operation, "%body to %count step %one", 0, release);
}

}  // namespace assay::mlir_text
