#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace assay {

// Where assay keeps what it builds for the user.
std::filesystem::path cache_folder();

// Builds one of the shared CMake projects in the user's cache, or brings that build up to date, and
// returns its folder.
std::filesystem::path build_in_cache(const std::string& project,
                                     const std::vector<std::string>& options);

}  // namespace assay
