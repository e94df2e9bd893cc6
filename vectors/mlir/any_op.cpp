// Any op in the generic form, from its properties and the types of its operands and results.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "vectors/mlir/ops.h"
#include "vectors/mlir/types.h"

namespace assay::mlir_text {
namespace {

std::string type_with(const Operand& like, const std::string& element) {
  return like.shape.empty() ? element : shaped("vector", like.shape, element);
}

std::string type_of(const Operand& operand) { return type_with(operand, operand.type); }

// It takes %x0, %x1 and so on, and gives %y0, %y1 and so on.
std::string applied(const Operation& operation) {
  const auto list = [](const std::vector<Operand>& values, const char* name) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const Operand& one : values)
      items.push_back(name ? fmt::format("%{}{}", name, items.size()) : type_of(one));
    return fmt::format("{}", fmt::join(items, ", "));
  };
  return fmt::format("  {} = \"{}\"({}){} : ({}) -> ({})\n", list(operation.results, "y"),
                     operation.name, list(operation.operands, "x"),
                     operation.properties.empty() ? "" : " <{" + operation.properties + "}>",
                     list(operation.operands, nullptr), list(operation.results, nullptr));
}

std::int64_t row_of(const Operand& operand) {
  return operand.shape.empty() ? 0 : static_cast<std::int64_t>(operand.count());
}

std::string address(const std::string& name, const char* base, std::size_t offset) {
  return fmt::format("  %{}_at = llvm.getelementptr %{}[{}] : (!llvm.ptr) -> !llvm.ptr, i8\n", name,
                     base, offset);
}

}  // namespace

std::string any_op_on_constants(const std::string& symbol, const Operation& operation,
                                int release) {
  std::vector<std::string> containers;
  containers.reserve(operation.operands.size());
  for (const Operand& operand : operation.operands)
    containers.emplace_back(operand.shape.empty() ? "" : "vector");
  std::string lines;
  define_constants(operation, containers, lines);
  lines += applied(operation);
  std::vector<std::string> names;
  std::vector<std::string> types;
  for (const Operand& result : operation.results) {
    types.push_back(type_with(result, bits_type(result.type, release)));
    if (is_float(result.type))
      lines += fmt::format("  %bits{0} = arith.bitcast %y{0} : {1} to {2}\n", names.size(),
                           type_of(result), types.back());
    names.push_back(fmt::format("%{}{}", is_float(result.type) ? "bits" : "y", names.size()));
  }
  return fmt::format("func.func @{0}() -> ({1}) {{\n{2}  return {3} : {1}\n}}\n", symbol,
                     fmt::join(types, ", "), lines, fmt::join(names, ", "));
}

bool is_lowered(const Operation& operation) {
  const auto is_odd = [](const Operand& one) {
    return is_float(one.type) && (width_of(one.type) < 16 || !one.type.starts_with('f'));
  };
  if (std::ranges::any_of(operation.operands, is_odd) ||
      std::ranges::any_of(operation.results, is_odd) || operation.name.starts_with("arith.scaling"))
    return false;
  // LLVM has only rows, so two results and a position that is not constant need a single one.
  const bool is_dynamic = operation.properties.find("static_position") != std::string::npos &&
                          operation.properties.find("-9223372036854775808") != std::string::npos;
  const auto has_rows = [](const Operand& one) { return one.shape.size() > 1; };
  return !(is_dynamic || operation.name.ends_with("_extended")) ||
         std::ranges::none_of(operation.operands, has_rows);
}

// The operands lie one after another from %in0, and the results from %out.
std::string any_op_on_memory(const Operation& operation, int release) {
  std::string lines;
  const auto reshape = [&](const std::string& to, const std::string& from, const Operand& like,
                           bool flattens) {
    const std::array types{type_of(like), shaped("vector", {row_of(like)}, like.type)};
    lines += fmt::format("  %{} = vector.shape_cast %{} : {} to {}\n", to, from,
                         types[flattens ? 0 : 1], types[flattens ? 1 : 0]);
  };
  for (std::size_t i = 0, offset = 0; i < operation.operands.size();
       offset += operation.operands[i++].bytes.size()) {
    const Operand& operand = operation.operands[i];
    const std::string name = fmt::format("x{}", i);
    const std::string row = operand.shape.size() > 1 ? name + "_row" : name;
    lines += address(name, "in0", offset) +
             load(row, "%" + name + "_at", operand, row_of(operand), release);
    if (row != name) reshape(name, row, operand, false);
  }
  lines += applied(operation);
  for (std::size_t i = 0, offset = 0; i < operation.results.size();
       offset += operation.results[i++].bytes.size()) {
    const Operand& result = operation.results[i];
    const std::string name = fmt::format("y{}", i);
    const std::string row = result.shape.size() > 1 ? name + "_row" : name;
    if (row != name) reshape(row, name, result, true);
    lines += address(name, "out", offset) +
             store(row, "%" + name + "_at", result, row_of(result), release);
  }
  return lines;
}

}  // namespace assay::mlir_text
