// Has mlir-opt run passes on many modules, so that what goes wrong with one spares the others.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/backends/mlir/tools/program.h"

namespace assay::mlir_backend {

struct Transformed {
  enum class Kind {
    done,
    refused,  // mlir-opt does not take the module, or a pass says that it cannot do it
    invalid,  // the output fails the verifier
    crashed,
  };

  Kind kind;
  std::string text;  // in the generic form, or else what went wrong
};

struct Passes {
  // With the flags that make it print the generic form, all in one piece.
  Finished run(const std::string& source, const std::vector<std::string>& more = {}) const;
  std::vector<Transformed> run_on_each(std::span<const std::string> modules) const;
  // On as many as a few runs settle, and at least one.
  std::vector<Transformed> run_on_first(std::span<const std::string> modules) const;

  std::string program;
  std::vector<std::string> flags;  // whole, with their dashes
  // Else a refusal does not say why, which saves a run for each.
  bool explains_refusals = true;
};

// The parts of a text between the lines that --split-input-file splits at.
std::vector<std::string> splits_of(std::string_view source);

}  // namespace assay::mlir_backend
