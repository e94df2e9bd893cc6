#pragma once

#include <filesystem>
#include <string>

#include "conformance/launch/backends.h"

namespace assay {

// `tree` is a build or install folder of MLIR; if it is empty, the newest that Debian installed.
// Each throws Error, with the packages to install, if the tree lacks what it needs.
std::filesystem::path find_mlir_opt(const std::string& tree);
std::filesystem::path find_mlir_runner(const std::string& tree);
std::filesystem::path find_mlir_headers(const std::string& tree);

// mlir-opt's flags for the words of --pass. Throws Error if it does not take them.
std::vector<std::string> flags_of_passes(const std::string& mlir_opt,
                                         const std::vector<std::string>& passes);

BackendCommand mlir_opt_command(const std::filesystem::path& prefix, const std::string& tree,
                                const std::vector<std::string>& passes);
BackendCommand mlir_fold_command(const std::filesystem::path& prefix, const std::string& tree);
BackendCommand mlir_jit_command(const std::filesystem::path& prefix, const std::string& tree);
BackendCommand mlir_emulate_command(const std::filesystem::path& prefix, const std::string& tree);
BackendCommand mlir_simplify_command(const std::filesystem::path& prefix, const std::string& tree);

// Builds the backend against the tree first, in the user's cache, or brings that build up to date.
BackendCommand mlir_flatten_command(const std::filesystem::path& prefix, const std::string& tree);

}  // namespace assay
