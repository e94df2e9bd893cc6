// One run of mlir-opt over many attributes.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace assay::mlir_backend {

inline constexpr const char* kPassFlags =
    "--allow-unregistered-dialect --mlir-print-local-scope --mlir-disable-threading "
    "--affine-simplify-structures";

struct OptRun {
  std::vector<std::string> simplified;  // of the first attributes, as far as it got
  std::string death;                    // empty unless a signal killed it
  std::string complaint;
};

OptRun run_mlir_opt(const std::string& program, std::span<const std::string> attributes);

}  // namespace assay::mlir_backend
