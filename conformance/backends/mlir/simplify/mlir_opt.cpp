#include "conformance/backends/mlir/simplify/mlir_opt.h"

#include <sstream>

#include "conformance/backends/mlir/tools/program.h"

namespace assay::mlir_backend {

// The result is printed only at the end, and a crash would lose it all. So each attribute has a
// function of its own, and the answers are read from the dump that follows the pass on each.
OptRun run_mlir_opt(const std::string& program, std::span<const std::string> attributes) {
  const std::string before = "\"x.m\"() {m = ";
  const std::string after = "} : () -> ()";
  std::ostringstream flags;
  flags << kPassFlags << " --mlir-print-ir-after-all -o /dev/null";
  std::ostringstream input;
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    input << "func.func @f" << i << "() {\n  " << before << attributes[i] << after
          << "\n  return\n}\n";
  }
  const Finished finished = run_program(program, flags.str(), input.str());
  OptRun run{.death = finished.signal != 0 ? finished.death() : ""};
  bool is_dumping = false;
  // Only the first line of a function counts, whatever a bad text put after it.
  bool awaits_answer = false;
  for (const std::string& line : finished.log_lines()) {
    is_dumping = is_dumping || line.find("IR Dump After") != std::string::npos;
    const std::size_t start = line.find(before);
    if (awaits_answer && start != std::string::npos && line.ends_with(after)) {
      run.simplified.push_back(
          line.substr(start + before.size(), line.size() - start - before.size() - after.size()));
    }
    if (!is_dumping && run.complaint.empty()) run.complaint = line;
    awaits_answer = is_dumping && line.find("@f" + std::to_string(run.simplified.size()) + "(") !=
                                      std::string::npos;
  }
  return run;
}

}  // namespace assay::mlir_backend
