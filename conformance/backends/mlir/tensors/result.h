// What became of one operation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fuzz/mlir/operation.h"

namespace assay::mlir_backend {

using mlir_text::Operand;
using mlir_text::Operation;

struct Result {
  enum class Kind { computed, poison, not_done, rejected, crashed };

  Kind kind;
  std::string content;  // the lanes of a computed one, or else why
};

struct Tools {
  int release;
  std::string opt;
  std::string runner;
  std::vector<std::string> libraries;
  bool emulates;
};

inline bool is_extraction(const Operation& operation) {
  return operation.name == "vector.extractelement";
}

inline std::size_t result_lanes(const Operation& operation) {
  return is_extraction(operation) ? 1 : operation.operands[0].count();
}

// Each gives a result for every operation. `fold` takes invalid ones too.
std::vector<Result> fold(const Tools& tools, std::span<const Operation> operations);
std::vector<Result> compile_and_run(const Tools& tools, std::span<const Operation> operations);

}  // namespace assay::mlir_backend
