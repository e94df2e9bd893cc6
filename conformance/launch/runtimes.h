// The backends on the Python packages of real runtimes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/launch/backends.h"

namespace assay {

std::vector<BackendListing> list_runtimes();

std::vector<std::string> runtime_names();

// Nothing if the name is none of theirs. Throws Error, with the way to get it, if its package is
// missing.
std::optional<BackendCommand> runtime_command(const std::string& name);

}  // namespace assay
