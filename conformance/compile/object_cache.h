// Objects and programs, kept in the user's cache under the hash of what they were made from.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace assay {

struct Compilation {
  std::string command;  // the compiler and its flags
  std::filesystem::path source;
};

// On all cores. Throws Error, after showing the compiler's own messages.
std::vector<std::filesystem::path> compile_all(const std::vector<Compilation>& compilations);

// `command` lacks only its output.
std::filesystem::path link_program(const std::string& command);

// Removes what has not been used for two weeks.
void trim_kernel_cache();

}  // namespace assay
