// The files that come with the program.
#pragma once

#include <filesystem>

namespace assay {

// The folder above bin/, unless a program that is not ours has named another.
std::filesystem::path installation_prefix();
void use_installation(const std::filesystem::path& prefix);

// A path under conformance/ in the sources, such as "kit/src".
std::filesystem::path shared_source(const std::filesystem::path& name);

}  // namespace assay
