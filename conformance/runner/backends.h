// From the B of --backend to a program.
#pragma once

#include <string>
#include <vector>

namespace assay {

struct BackendListing {
  std::string name;
  std::string summary;
  std::string missing;  // why it cannot run here and how to get it; empty if it can
};

std::vector<BackendListing> list_backends();

struct BackendCommand {
  std::vector<std::string> arguments;
  std::vector<std::string> binaries = {};  // under test, for the report to record
  std::string reproduce = {};              // with a reproducer's path after it
  int folding_release = 0;                 // of the MLIR whose folder it tests
};

// Throws Error if the backend is unknown or not built. `mlir_tree` is --mlir-build.
BackendCommand backend_command(const std::string& spec, const std::string& mlir_tree);

}  // namespace assay
