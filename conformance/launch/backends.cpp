#include "conformance/launch/backends.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "conformance/launch/emulated.h"
#include "conformance/launch/installation.h"
#include "conformance/launch/mlir_backends.h"
#include "conformance/launch/process.h"
#include "conformance/launch/runtimes.h"
#include "conformance/link/connection.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reports/record/wording.h"
#include "vectors/faults/fault.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// NAME or NAME:VARIANT runs libexec/assay/NAME, with the variant as its argument.
struct BuiltIn {
  std::string_view name;
  std::string_view summary;
  std::string_view packages;
  // For one that wraps another project's tools: throws if they are missing; makes the command.
  fs::path (*find_tool)(const std::string& tree) = nullptr;
  BackendCommand (*command)(const fs::path& prefix, const std::string& tree) = nullptr;
  bool is_built_on_demand = false;
};

constexpr std::string_view kPassBackend = "mlir:opt";

constexpr std::array kBuiltIns{
    BuiltIn{"simd", "Highway kernels, on the best instruction set of this machine", "libhwy-dev"},
    BuiltIn{"simd:avx3", "the same, forced to AVX-512", "libhwy-dev"},
    BuiltIn{"simd:avx2", "the same, forced to AVX2", "libhwy-dev"},
    BuiltIn{"simd:sse4", "the same, forced to SSE4", "libhwy-dev"},
    BuiltIn{"simd:ssse3", "the same, forced to SSSE3", "libhwy-dev"},
    BuiltIn{"simd:scalar", "the same, without vector instructions", "libhwy-dev"},
    BuiltIn{"eigen", "the second opinions: Eigen, gemmlowp and MPFR",
            "libeigen3-dev libgemmlowp-dev"},
    BuiltIn{"xnnpack", "Debian's XNNPACK library", "libxnnpack-dev libpthreadpool-dev"},
    BuiltIn{kPassBackend, "any of mlir-opt's passes, named by --pass, on generated functions", "",
            find_mlir_opt},
    BuiltIn{"mlir:fold", "mlir-opt --canonicalize, on constant operands", "", find_mlir_opt,
            mlir_fold_command},
    BuiltIn{"mlir:jit", "MLIR's lowering to LLVM, run by mlir-runner at -O2", "", find_mlir_runner,
            mlir_jit_command},
    BuiltIn{"mlir:emulate", "the same, after the passes that emulate small floats in f32", "",
            find_mlir_runner, mlir_emulate_command},
    BuiltIn{"mlir:simplify", "mlir-opt --affine-simplify-structures", "", find_mlir_opt,
            mlir_simplify_command},
    BuiltIn{"mlir:flatten", "MLIR's flattener and constant folder, linked in", "",
            find_mlir_headers, mlir_flatten_command, true},
};

std::optional<std::string> after(std::string_view scheme, const std::string& spec) {
  return spec.starts_with(scheme) ? std::optional(spec.substr(scheme.size())) : std::nullopt;
}

std::vector<std::string> built_in_command(const BuiltIn& backend) {
  const std::size_t colon = backend.name.find(':');
  const fs::path program = installation_prefix() / "libexec/assay" / backend.name.substr(0, colon);
  if (!fs::exists(program)) {
    throw Error(text(backend.name, " is not built: with ", backend.packages,
                     " installed, build all of assay, with ASSAY_BACKENDS on"));
  }
  if (colon == std::string_view::npos) return {program};
  return {program, std::string(backend.name.substr(colon + 1))};
}

std::vector<std::string> user_command(const std::string& command) {
  if (command.find_first_not_of(' ') == std::string::npos) throw Error("exec: needs a command");
  if (command.find('/') != std::string::npos && fs::is_regular_file(command)) {
    return {"/bin/sh", "-c", "exec " + shell_quoted(command)};  // a path, spaces and all
  }
  // Where it can, the shell makes way for the program, so that a crash shows as its own signal.
  const bool is_simple = command.find_first_of(";&|()\n") == std::string::npos &&
                         command.find('=') >= command.find(' ') && !command.starts_with("exec ");
  return {"/bin/sh", "-c", is_simple ? "exec " + command : command};
}

// For the report to record, where the command starts with a path.
std::vector<std::string> program_of(const std::string& command) {
  std::string first;
  std::istringstream(command) >> std::quoted(first, '\'');
  for (const std::string& path : {command, first}) {
    if (path.find('/') != std::string::npos && access(path.c_str(), R_OK) == 0 &&
        fs::is_regular_file(path))
      return {path};
  }
  return {};
}

// Only the backend itself knows whether this machine can run it.
std::string why_missing(const BuiltIn& backend) {
  try {
    if (backend.find_tool) {
      backend.find_tool("");
      return "";
    }
    connect_by_pipe(start_process(built_in_command(backend), false), Seconds(1));
    return "";
  } catch (const Error& error) {
    const std::string_view lead = "stderr: ";
    const std::string why = error.what();
    const std::size_t own_words = why.rfind(lead);
    return own_words == std::string::npos ? why : why.substr(own_words + lead.size());
  }
}

BackendCommand our_command(const std::string& spec, const std::string& mlir_tree) {
  if (same_letters(spec.substr(0, 6), "fault:")) {
    const std::string name = "fault:" + find_named("fault", all_faults(), spec.substr(6)).name;
    return {{{built_in_command({name, "", "the packages of tools/run"})}}};
  }
  if (const auto firmware = after("qemu:", spec)) return firmware_command(*firmware);
  if (spec.find('/') != std::string::npos)
    throw Error(text("to run a program, write --backend exec:", spec));
  if (is_emulated(spec)) return emulated_command(spec);
  if (std::optional<BackendCommand> command = runtime_command(spec)) return *command;
  for (const BuiltIn& backend : kBuiltIns) {
    if (!same_letters(backend.name, spec)) continue;
    if (backend.command) return backend.command(installation_prefix(), mlir_tree);
    return {{{built_in_command(backend)}}};
  }
  const Words known = backend_names();
  throw Error(unknown_name("backend", spec, {known.begin(), known.end()}));
}

}  // namespace

std::vector<BackendListing> list_backends() {
  std::vector<BackendListing> listing;
  listing.reserve(kBuiltIns.size() + 1);
  for (const BuiltIn& backend : kBuiltIns) {
    listing.push_back({std::string(backend.name), std::string(backend.summary),
                       why_missing(backend), backend.name == kPassBackend});
  }
  std::ranges::move(list_runtimes(), std::back_inserter(listing));
  std::ranges::move(list_emulated(), std::back_inserter(listing));
  return listing;
}

std::vector<std::string> backend_names() {
  Words names = names_of(kBuiltIns);
  std::ranges::move(runtime_names(), std::back_inserter(names));
  std::ranges::move(names_of(list_emulated()), std::back_inserter(names));
  return names;
}

bool is_built_on_demand(const std::string& spec) {
  if (is_emulated(spec)) return !is_installed_firmware(spec);
  return std::ranges::any_of(kBuiltIns, [&](const BuiltIn& backend) {
    return backend.is_built_on_demand && same_letters(backend.name, spec);
  });
}

BackendCommand backend_command(const std::string& spec, const std::string& mlir_tree,
                               const std::vector<std::string>& passes) {
  if (passes.empty() == same_letters(spec, kPassBackend))
    throw Error(passes.empty() ? "mlir:opt needs a pass, such as --pass canonicalize"
                               : "--pass is for the backend mlir:opt");
  if (!mlir_tree.empty() && !same_letters(spec.substr(0, 5), "mlir:"))
    throw Error("--mlir-build is for the mlir: backends");
  if (const auto command = after("exec:", spec))
    return {{{user_command(*command)}}, program_of(*command)};
  if (const auto device = after("serial:", spec)) {
    if (device->empty()) throw Error("serial: needs a device");
    return {.device = *device};
  }
  BackendCommand command = passes.empty()
                               ? our_command(spec, mlir_tree)
                               : mlir_opt_command(installation_prefix(), mlir_tree, passes);
  command.is_ours = true;
  return command;
}

}  // namespace assay
