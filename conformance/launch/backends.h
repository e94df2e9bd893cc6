// From the B of --backend to a program.
#pragma once

#include <string>
#include <vector>

namespace assay {

struct BackendListing {
  std::string name;
  std::string summary;
  std::string missing;  // why it cannot run here and how to get it; empty if it can
  bool needs_a_pass = false;
};

// Those that need no argument.
std::vector<BackendListing> list_backends();
std::vector<std::string> backend_names();  // at once, since none is tried

// Whether its first run compiles it.
bool is_built_on_demand(const std::string& spec);

struct BackendCommand {
  struct Launch {
    std::vector<std::string> arguments;
    std::string label = {};  // where there are several, which share the cases
  };

  std::vector<Launch> launches = {};
  std::vector<std::string> binaries = {};  // under test, for the report to record
  std::string reproduce = {};              // with a reproducer's path after it
  int folding_release = 0;                 // of the MLIR whose folder it tests
  bool is_slow = false;
  std::string device = {};  // of a serial line, in place of any launch
  bool is_ours = false;     // so that it is safe to run a copy on each core
};

// Throws Error if the backend is unknown or not built. `mlir_tree` is --mlir-build.
BackendCommand backend_command(const std::string& spec, const std::string& mlir_tree,
                               const std::vector<std::string>& passes = {});

}  // namespace assay
