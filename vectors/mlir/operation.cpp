#include "vectors/mlir/operation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "vectors/mlir/ops.h"
#include "vectors/mlir/types.h"

namespace assay::mlir_text {
namespace {

struct OpText {
  std::string_view name;
  bool computes;
  OnConstants (*on_constants)(const Operation&, int release);
  std::string (*on_memory)(const Operation&, int release);
};

constexpr std::array kOps{
    OpText{"arith.subf", true, subf_on_constants, subf_on_memory},
    OpText{"vector.extractelement", false, extraction_on_constants, extraction_on_memory},
};

const OpText* text_of(const std::string& op) {
  const auto* found = std::ranges::find(kOps, op, &OpText::name);
  return found == kOps.end() ? nullptr : found;
}

}  // namespace

bool knows(const std::string& op) { return text_of(op) != nullptr; }

std::vector<std::string> define_constants(const Operation& operation,
                                          const std::vector<std::string>& containers,
                                          std::string& lines) {
  std::vector<std::string> types;
  for (const Operand& operand : operation.operands) {
    const std::string& container = containers[types.size()];
    const std::string type =
        container.empty() ? operand.type : shaped(container, operand.shape, operand.type);
    lines +=
        fmt::format("  %x{} = arith.constant {} : {}\n", types.size(),
                    container.empty() ? scalar_literal(operand) : dense_literal(operand), type);
    types.push_back(type);
  }
  return types;
}

std::string generic_form(const std::string& op, const std::vector<std::string>& operand_types,
                         const std::string& result_type) {
  std::vector<std::string> names(operand_types.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("%x{}", i);
  return fmt::format("  %y = \"{}\"({}) : ({}) -> {}\n", op, fmt::join(names, ", "),
                     fmt::join(operand_types, ", "), result_type);
}

std::string folding_function(const std::string& symbol, const Operation& operation, int release) {
  if (!knows(operation.name)) return any_op_on_constants(symbol, operation, release);
  auto [lines, container] = text_of(operation.name)->on_constants(operation, release);
  const auto typed = [&, &container = container](const std::string& element) {
    return container.empty() ? element : shaped(container, operation.operands[0].shape, element);
  };
  const std::string bits = typed(bits_type(operation.result_type, release));
  if (is_float(operation.result_type)) {
    lines +=
        fmt::format("  %bits = arith.bitcast %y : {} to {}\n", typed(operation.result_type), bits);
  }
  return fmt::format("func.func @{}() -> {} {{\n{}  return {} : {}\n}}\n", symbol, bits, lines,
                     is_float(operation.result_type) ? "%bits" : "%y", bits);
}

std::string kernel_body(const Operation& operation, int release) {
  return (knows(operation.name) ? text_of(operation.name)->on_memory : any_op_on_memory)(operation,
                                                                                         release);
}

// Were it inlined, LLVM could fold constant operands and never run the code under test.
std::string kernel_function(const std::string& symbol, const std::string& body) {
  return fmt::format(
      "func.func @{}(%in0: !llvm.ptr, %in1: !llvm.ptr, %out: !llvm.ptr, %count: i64)\n"
      "    attributes {{passthrough = [\"noinline\"]}} {{\n{}  return\n}}\n",
      symbol, body);
}

std::optional<std::string> lowering_flags(const Operation& operation, int release) {
  std::string to_llvm =
      "--convert-vector-to-scf --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm "
      "--reconcile-unrealized-casts";
  if (!knows(operation.name)) {
    if (!is_lowered(operation)) return std::nullopt;
    const bool is_expanded = operation.name.starts_with("arith.ceildiv") ||
                             operation.name == "arith.floordivsi" ||
                             operation.name.starts_with("affine.");
    return fmt::format(
        "--affine-expand-index-ops --lower-affine {}--lower-vector-multi-reduction {}",
        is_expanded ? "--arith-expand " : "", to_llvm);
  }
  const std::string& type = operation.result_type;
  if (type == "tf32" || type.starts_with("si") || type.starts_with("ui")) return std::nullopt;
  if (!is_float(type) || width_of(type) > 8 || !text_of(operation.name)->computes) return to_llvm;
  if (release < kCurrentRelease) return std::nullopt;
  return "--convert-arith-to-apfloat " + to_llvm;
}

}  // namespace assay::mlir_text
