// What became of one operation.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "conformance/backends/mlir/tools/program.h"
#include "vectors/mlir/operation.h"

namespace assay::mlir_backend {

using mlir_text::Operand;
using mlir_text::Operation;

struct Result {
  enum class Kind { computed, not_done, rejected, crashed };

  Kind kind;
  std::string content;  // the elements of all results, with zeros for poison, or else why
  // These results are left unwritten, which passes only where anything may.
  std::set<std::size_t> poison = {};
};

// For a tool that did not get to the end of one operation.
inline Result failure_of(const Finished& finished) {
  if (finished.signal != 0) return {Result::Kind::crashed, finished.death()};
  return {Result::Kind::rejected, finished.log.substr(0, finished.log.find('\n'))};
}

// `emulate` compiles and runs as `jit` does, but first has MLIR emulate the type in f32.
enum class Mode { fold, jit, emulate };

struct Tools {
  int release;
  std::string opt;
  std::string runner;
  std::vector<std::string> libraries;
  Mode mode;
};

inline bool is_extraction(const Operation& operation) {
  return operation.name == "vector.extractelement";
}

inline std::size_t result_lanes(const Operation& operation) { return operation.results[0].count(); }

// Each gives results for the first operations, and at least one. `fold` takes invalid ones too.
std::vector<Result> fold(const Tools& tools, std::span<const Operation> operations);
std::vector<Result> compile_and_run(const Tools& tools, std::span<const Operation> operations);

}  // namespace assay::mlir_backend
