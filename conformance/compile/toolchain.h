// The compilers and flags with which a user's kernel and the kit are built for a target.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/launch/emulated.h"

namespace assay {

// Each text is a part of a shell command.
struct Toolchain {
  // `compiler` is the user's choice, or empty. Throws Error if a program is missing.
  Toolchain(const std::string& target, const std::string& compiler, std::optional<int> stack_size);

  // A program that comes with the compiler, such as nm.
  std::string companion(const std::string& name) const;

  const Board* board = nullptr;  // or else it is the host
  bool is_clang = false;
  std::string for_kernels;
  std::string for_the_kit;
  std::string linker;
  std::vector<std::string> port_sources;  // under kit/
};

}  // namespace assay
