#include "conformance/proof/kernel_ir.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "conformance/launch/cached_build.h"
#include "conformance/launch/needs.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

// The harness has weak ones of these, which stand for the C library's.
constexpr std::array<std::string_view, 3> kStandIns{"memcmp", "strcmp", "strlen"};

void forget_weak_definitions(llvm_ir::Module& module) {
  for (llvm_ir::Global& global : module.globals) {
    if (global.is_weak && std::ranges::count(kStandIns, global.name) == 0) global = {global.name};
  }
}

}  // namespace

KernelOptions for_a_proof(KernelOptions options) {
  std::vector<Need> needs{{"/usr/lib/llvm-22/include/llvm-c/Core.h", "llvm-22-dev"},
                          {"cmake", "cmake"},
                          {"ninja", "ninja-build"},
                          {"c++", "g++"}};
  if (options.compiler.empty()) needs.push_back({"clang-22", "clang-22"});
  require(needs);
  if (options.compiler.empty()) options.compiler = "clang-22";
  if (!Toolchain(options.target, options.compiler, options.stack_size).is_clang)
    throw Error(
        text("a proof reads the source through clang, and --cc ", options.compiler, " is none"));
  return options;
}

KernelOptions with_traps(KernelOptions options) {
  options.cflags.emplace_back(
      "-fsanitize=signed-integer-overflow,shift-exponent,integer-divide-by-zero,unreachable "
      "-fsanitize=builtin -fsanitize-trap=all -w");
  return options;
}

std::string compiler_version(const KernelOptions& options) {
  const std::string number = output_of(shell_quoted(options.compiler) + " -dumpversion");
  return "clang " + number.substr(0, number.find('\n'));
}

llvm_ir::Module read_kernel(const KernelBuild& build) {
  const std::filesystem::path reader =
      build_in_cache("llvm", {"-DLLVM_TREE=/usr/lib/llvm-22"}) / "read-ir";
  const TemporaryFolder folder;
  std::string command =
      text(shell_quoted(reader.string()), " assay_proof_call ", folder.quoted("module"));
  for (const std::filesystem::path& file : build.bitcode())
    command += " " + shell_quoted(file.string());
  run_and_show(command, "the kernel's IR could not be read");
  std::ifstream stream(folder.path() / "module");
  llvm_ir::Module module;
  transfer(stream, module);
  if (build.has_opaque_files()) forget_weak_definitions(module);
  return module;
}

}  // namespace assay
