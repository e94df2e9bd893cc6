// From the files of --kernel to a backend.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/compile/command.h"
#include "conformance/compile/kernel_options.h"
#include "conformance/compile/object_cache.h"
#include "conformance/compile/toolchain.h"

namespace assay {

// All of it throws Error if the job cannot be done.
class KernelBuild {
 public:
  explicit KernelBuild(const KernelOptions& options);

  // The one that is judged. The next three are further builds, whose answers do not count.
  BackendCommand backend() const;
  // It sends a trace with each reply. Nothing if there is no source to trace, or on a board.
  std::optional<std::filesystem::path> tracer() const;

  // Its trace tells the way that each case took through the sources.
  BackendCommand scout() const;

  struct Counter {
    std::filesystem::path program;
    std::vector<std::filesystem::path> objects;  // that count
  };
  Counter counter() const;

  // Of the sources, the adapter and the kit's harness for proofs, before any optimization. The
  // compiler is a clang.
  std::vector<std::filesystem::path> bitcode() const;
  // Whether it links libraries or assembly, of which there is no bitcode.
  bool has_opaque_files() const;

  const Toolchain& toolchain() const { return toolchain_; }
  // Says which function and line a program counter lies in, or nothing if that is not known.
  std::string place_of(const std::string& program, const std::string& pc) const;

 private:
  using Paths = std::vector<std::filesystem::path>;

  Paths compile_sources(const std::string& flags) const;
  std::vector<Compilation> kit_and_adapter(const Paths& objects) const;
  std::vector<Compilation> adapter_for(const Paths& objects, const std::string& more_flags) const;
  std::string symbol_flags(const Paths& objects) const;
  Compilation of_the_kit(const std::filesystem::path& source) const;
  std::filesystem::path link(const Paths& objects, const std::string& flags,
                             std::vector<Compilation> more = {}) const;
  BackendCommand command_for(const std::string& program) const;

  KernelOptions options_;
  Toolchain toolchain_;
  Paths sources_;
  Paths libraries_;
  std::string user_flags_;
  mutable std::map<std::string, Paths> compiled_;  // by their further flags
};

}  // namespace assay
