#include <fmt/format.h>

#include <algorithm>

#include "conformance/starter/project.h"
#include "reference/core/error.h"
#include "reference/registry/registry.h"
#include "reports/record/wording.h"
#include "tools/assay/commands.h"
#include "vectors/format/files.h"
#include "vectors/format/staging.h"

namespace assay::cli {

namespace fs = std::filesystem;

int init(const InitOptions& options) {
  std::vector<const OpDescriptor*> ops;
  std::string op_flags;
  for (const std::string& name : options.ops) {
    const OpDescriptor* op = &find_op(all_ops(), name);
    if (std::ranges::count(ops, op) == 0) op_flags += text(" --op ", ops.emplace_back(op)->name);
  }
  if (ops.empty() && options.adapter.empty()) throw Error("init needs --op, or --adapter");
  const Project project = ops.empty() ? adapter_project(options.adapter, options.target)
                                      : starter_project(ops, options.target);
  const fs::path folder = options.folder;
  const Staging staging(folder);
  for (const auto& [name, content] : project.files) {
    // An init that was cut short has left some as they should be.
    const fs::path path = folder / name;
    if (is_taken(path) && (!fs::is_regular_file(path) || read_file(path) != content))
      throw Error(path.string() + ": is there already; choose another folder");
  }
  std::vector<std::string> names;
  for (const auto& [name, content] : project.files)
    staging.write(names.emplace_back(name), content);
  staging.commit({.published = names});

  for (const std::string& file : project.kernel_files)
    fmt::print("Replace my_kernel in {}.\n", printable((folder / file).string()));
  if (project.files.contains("CMakeLists.txt")) {
    fmt::print(
        "It passes as it is:\n  cd {} && cmake -B build && cmake --build build --target check\n",
        shell_quoted(options.folder));
  } else {
    fmt::print(
        "Add {} to your firmware, call assay_port_serve, and run:\n"
        "  assay run --backend serial:DEVICE{} --budget 1M\n",
        ops.size() == 1 ? "that file" : "the sources and the folder include", op_flags);
  }
  return 0;
}

}  // namespace assay::cli
