// The folder that `assay eval --model` writes: output-K-N.npy, and input-K-N.npy for seeded inputs.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "reference/model/walk.h"

namespace assay::cli {

using PassFiles = std::vector<std::pair<std::string, Walk::Held>>;

// What an earlier run wrote goes, since it would pass for a part of this one. Throws Error, and
// changes nothing, if that would cost one of the `given` inputs or an input of the user's own.
void write_passes(const std::filesystem::path& path, const PassFiles& files, const Words& given);

}  // namespace assay::cli
