// The files that come with the program, and what is built from them on demand.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// The folder above bin/, unless a program that is not ours has named another.
std::filesystem::path installation_prefix();
void use_installation(const std::filesystem::path& prefix);

// A path under conformance/ in the sources, such as "kit/src".
std::filesystem::path shared_source(const std::filesystem::path& name);

// A program on the PATH or, if it starts with a slash, a file.
struct Need {
  std::string_view name;
  std::string_view package;
};

// Throws Error, with the command that installs all that is missing.
void require(const std::vector<Need>& needs);
std::string find_program(std::string_view name);  // empty if there is none

// Builds one of the shared CMake projects in the user's cache, or brings that build up to date, and
// returns its folder.
std::filesystem::path build_in_cache(const std::string& project,
                                     const std::vector<std::string>& options);

// Runs a shell command, with its output in `log`. True if its status is 0.
bool run_to_the_end(const std::string& script, const std::filesystem::path& log);

}  // namespace assay
