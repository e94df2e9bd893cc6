// What a backend needs of the machine, and the package that has it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

// A program on the PATH or, if it starts with a slash, a file.
struct Need {
  std::string_view name;
  std::string_view package;
};

// "sudo apt-get install PACKAGES", and where apt finds them if it may not know.
std::string install_advice(std::string_view packages);

// Throws Error, with the command that installs all that is missing.
void require(const std::vector<Need>& needs);
std::string find_program(std::string_view name);  // empty if there is none

}  // namespace assay
