// MLIR 22 has no vector.extractelement, and gets its successor vector.extract.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "vectors/mlir/ops.h"
#include "vectors/mlir/types.h"

namespace assay::mlir_text {
namespace {

// Of %x0, at %x1 if `types` has two.
std::string extraction(const Operation& operation, const std::vector<std::string>& types,
                       int release) {
  if (release < kCurrentRelease) return generic_form(operation.name, types, operation.result_type);
  std::string lines;
  std::vector<std::string> positions;
  for (std::size_t i = 1; i < types.size(); ++i) {
    positions.push_back((types[i] == "index" ? "%x" : "%p") + std::to_string(i));
    if (types[i] == "index") continue;
    lines += fmt::format("  %p{0} = arith.index_castui %x{0} : {1} to index\n", i, types[i]);
  }
  return lines + fmt::format("  %y = vector.extract %x0[{}] : {} from {}\n",
                             fmt::join(positions, ", "), operation.result_type, types[0]);
}

}  // namespace

OnConstants extraction_on_constants(const Operation& operation, int release) {
  std::vector<std::string> containers;
  containers.reserve(operation.operands.size());
  for (const Operand& operand : operation.operands)
    containers.emplace_back(containers.empty() || !operand.shape.empty() ? "vector" : "");
  OnConstants result;
  const std::vector<std::string> types = define_constants(operation, containers, result.lines);
  result.lines += extraction(operation, types, release);
  return result;
}

std::string extraction_on_memory(const Operation& operation, int release) {
  const Operand& source = operation.operands[0];
  std::vector types{shaped("vector", source.shape, source.type)};
  std::string lines;
  if (source.shape.empty()) {
    lines = load("lane", "%in0", source, 0, release) +
            fmt::format("  %x0 = vector.broadcast %lane : {} to {}\n", source.type, types[0]);
  } else {
    types.push_back(operation.operands[1].type);
    lines = load("x0", "%in0", source, source.shape[0], release) +
            load("x1", "%in1", operation.operands[1], 0, release);
  }
  return lines + extraction(operation, types, release) + store("y", "%out", source, 0, release);
}

}  // namespace assay::mlir_text
