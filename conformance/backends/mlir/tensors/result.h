// What became of one operation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/backends/mlir/tools/program.h"
#include "vectors/mlir/operation.h"

namespace assay::mlir_backend {

using mlir_text::Operand;
using mlir_text::Operation;

struct Result {
  enum class Kind { computed, poison, not_done, rejected, crashed };

  Kind kind;
  std::string content;  // the lanes of a computed one, or else why
};

// For a tool that did not get to the end of one operation.
inline Result failure_of(const Finished& finished) {
  if (finished.signal != 0) return {Result::Kind::crashed, finished.death()};
  return {Result::Kind::rejected, finished.log.substr(0, finished.log.find('\n'))};
}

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
