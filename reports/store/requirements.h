// The file behind --require: a line {"op":..,"type":..,"cases":N} for each op and type.
#pragma once

#include <string>
#include <vector>

#include "reports/record/report.h"

namespace assay {

std::vector<Requirement> read_requirements(const std::string& path, OpCatalog ops);

// A file that requires what this run judged.
std::string pinned_requirements(const Report& report);

}  // namespace assay
