#include "conformance/launch/needs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "reference/core/error.h"

namespace assay {

std::string find_program(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path program = std::filesystem::path(folder) / name;
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return "";
}

std::string install_advice(std::string_view packages) {
  const bool has_llvm = packages.find("-22") != std::string_view::npos;
  return fmt::format("sudo apt-get install {}{}", packages,
                     has_llvm ? " (Debian 12 has LLVM 22 in the suite bookworm-security)" : "");
}

void require(const std::vector<Need>& needs) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> packages;
  for (const Need& need : needs) {
    if (need.name.starts_with('/') ? std::filesystem::exists(need.name)
                                   : !find_program(need.name).empty())
      continue;
    names.push_back(need.name);
    if (std::ranges::count(packages, need.package) == 0) packages.push_back(need.package);
  }
  if (names.empty()) return;
  throw Error(fmt::format("there is no {}: {}", fmt::join(names, ", no "),
                          install_advice(fmt::format("{}", fmt::join(packages, " ")))));
}

}  // namespace assay
