#include "conformance/launch/mlir_backends.h"

#include <optional>

#include "conformance/backends/mlir/passes/passes.h"
#include "conformance/backends/mlir/simplify/mlir_opt.h"
#include "conformance/launch/cached_build.h"
#include "conformance/launch/needs.h"
#include "conformance/launch/process.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "vectors/mlir/operation.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr int kNewestImaginable = 99;
constexpr int kOldestSupported = 19;

fs::path tree_with(const std::string& tree, const char* file, std::string_view packages) {
  if (!tree.empty()) {
    if (!fs::exists(fs::path(tree) / file))
      throw Error(text(tree, ": has no ", file, "; give MLIR's build or install folder"));
    return fs::canonical(tree);
  }
  for (int version = kNewestImaginable; version >= kOldestSupported; --version) {
    if (fs::path installed = text("/usr/lib/llvm-", version); fs::exists(installed / file))
      return installed;
  }
  throw Error(text("MLIR is not installed: ", install_advice(packages), ", or pass --mlir-build"));
}

int release_of(const std::string& opt) {
  const std::string version = mlir_backend::version_of(opt);
  const std::size_t start = version.find_first_of("0123456789");
  if (start == std::string::npos) throw Error(opt + ": does not say which LLVM version it is");
  return std::stoi(version.substr(start));
}

// Debian's packages of two releases' libraries conflict, and these are plain C, so any will do.
std::optional<fs::path> runtime_library(const fs::path& tree, std::string_view name) {
  std::vector folders{tree / "lib"};
  for (int version = kNewestImaginable; version >= kOldestSupported; --version)
    folders.emplace_back(text("/usr/lib/llvm-", version, "/lib"));
  for (const fs::path& folder : folders) {
    std::error_code no_folder;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, no_folder)) {
      if (file.path().filename().string().starts_with(text("libmlir_", name, ".so")))
        return file.path();
    }
  }
  return std::nullopt;
}

BackendCommand runner_command(const fs::path& prefix, const std::string& tree, const char* mode) {
  const fs::path opt = find_mlir_opt(tree);
  const std::string runner = find_mlir_runner(tree);
  const int release = release_of(opt);
  std::vector<std::string> arguments{prefix / "libexec/assay/mlir-tensors", mode, text(release),
                                     opt, runner};
  std::vector<std::string_view> needed{"float16_utils"};
  if (release >= mlir_text::kCurrentRelease) needed.emplace_back("apfloat_wrappers");
  for (const std::string_view name : needed) {
    const auto library = runtime_library(opt.parent_path().parent_path(), name);
    if (!library)
      throw Error(
          text("MLIR lacks libmlir_", name, ".so: build it, or ", install_advice("libmlir-22")));
    arguments.push_back(*library);
  }
  return {{{arguments}}, {opt, runner}};
}

bool needs_nesting(const mlir_backend::Finished& finished) {
  return finished.log.find("unable to schedule pass") != std::string::npos;
}

// mlir-opt takes a pass for any kind of function only within a pipeline that names the kind.
std::string pipeline_of(const std::string& mlir_opt, const std::vector<std::string>& flags) {
  std::string passes;
  for (const std::string& flag : flags) {
    std::string pass = flag.substr(2);
    if (const std::size_t options = pass.find('='); options != std::string::npos)
      pass = text(pass.substr(0, options), "{", pass.substr(options + 1), "}");
    const bool is_nested = needs_nesting(mlir_backend::Passes{mlir_opt, {flag}}.run(""));
    passes += text(passes.empty() ? "" : ",", is_nested ? text("func.func(", pass, ")") : pass);
  }
  return text("--pass-pipeline=builtin.module(", passes, ")");
}

}  // namespace

fs::path find_mlir_runner(const std::string& tree) {
  const fs::path tools = find_mlir_opt(tree).parent_path();
  for (const char* name : {"mlir-runner", "mlir-cpu-runner"}) {
    if (fs::exists(tools / name)) return tools / name;
  }
  throw Error(tools.string() + ": has no mlir-runner");
}

fs::path find_mlir_opt(const std::string& tree) {
  return tree_with(tree, "bin/mlir-opt", "mlir-22-tools") / "bin/mlir-opt";
}

fs::path find_mlir_headers(const std::string& tree) {
  return tree_with(tree, "lib/cmake/mlir/MLIRConfig.cmake",
                   "libmlir-22-dev llvm-22-dev mlir-22-tools");
}

std::vector<std::string> flags_of_passes(const std::string& mlir_opt,
                                         const std::vector<std::string>& passes) {
  std::vector<std::string> flags;
  flags.reserve(passes.size());
  for (const std::string& pass : passes)
    flags.push_back("--" + pass.substr(std::min(pass.find_first_not_of('-'), pass.size())));
  if (flags.empty()) return flags;
  mlir_backend::Finished finished = mlir_backend::Passes{mlir_opt, flags}.run("");
  if (needs_nesting(finished)) {
    flags = {pipeline_of(mlir_opt, flags)};
    finished = mlir_backend::Passes{mlir_opt, flags}.run("");
  }
  if (!finished.succeeded() || !finished.output.starts_with("\"builtin.module\""))
    throw Error(text("mlir-opt does not take these passes: ",
                     finished.log.substr(0, finished.log.find_last_not_of('\n') + 1)));
  return flags;
}

BackendCommand mlir_opt_command(const fs::path& prefix, const std::string& tree,
                                const std::vector<std::string>& passes) {
  const std::string opt = find_mlir_opt(tree);
  std::vector<std::string> arguments{prefix / "libexec/assay/mlir-opt-passes", opt};
  std::string command = shell_quoted(opt);
  for (const std::string& flag : flags_of_passes(opt, passes)) {
    arguments.push_back(flag);
    command += " " + shell_quoted(flag);
  }
  return {{{arguments}}, {opt}, command};
}

BackendCommand mlir_fold_command(const fs::path& prefix, const std::string& tree) {
  const std::string opt = find_mlir_opt(tree);
  const int release = release_of(opt);
  return {{{{prefix / "libexec/assay/mlir-tensors", "fold", text(release), opt}}},
          {opt},
          shell_quoted(opt) + " --canonicalize",
          release};
}

BackendCommand mlir_jit_command(const fs::path& prefix, const std::string& tree) {
  return runner_command(prefix, tree, "jit");
}

BackendCommand mlir_emulate_command(const fs::path& prefix, const std::string& tree) {
  return runner_command(prefix, tree, "emulate");
}

BackendCommand mlir_simplify_command(const fs::path& prefix, const std::string& tree) {
  const std::string opt = find_mlir_opt(tree);
  return {{{{prefix / "libexec/assay/mlir-simplify", opt}}},
          {opt},
          text(shell_quoted(opt), " ", mlir_backend::kPassFlags)};
}

BackendCommand mlir_flatten_command(const fs::path& prefix, const std::string& tree) {
  const fs::path mlir = find_mlir_headers(tree);
  require({{"cmake", "cmake"}, {"ninja", "ninja-build"}, {"c++", "g++"}});
  const fs::path folder = build_in_cache(
      "backends/mlir/flatten",
      {"-DMLIR_TREE=" + mlir.string(), "-DASSAY_KIT=" + (prefix / "lib/libassay_kit.a").string()});
  const fs::path program = folder / "mlir-flatten";
  return {{BackendCommand::Launch{{program}}}, {program}, shell_quoted(program.string())};
}

}  // namespace assay
