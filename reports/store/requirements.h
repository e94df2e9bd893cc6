// The file behind --require: a line {"op":..,"type":..,"cases":N} for each op and type.
#pragma once

#include <string>
#include <vector>

#include "reports/record/report.h"

namespace assay {

struct Requirements {
  std::vector<Requirement> lines;
  int suite_version = INT32_MAX;  // the oldest that a line was counted in; 1 if it names none
};

Requirements read_requirements(const std::string& path, OpCatalog ops);

// A file that requires what this run judged.
std::string pinned_requirements(const Report& report);

}  // namespace assay
