// From the reports of shards to those of whole runs.
#pragma once

#include <string>
#include <vector>

#include "reports/record/report.h"

namespace assay {

struct WholeRun {
  Report report;
  std::vector<std::string> parts;  // where its shards are, in their order
};

// One for each run, in the order given. Throws Error for a missing, repeated or mismatched shard.
std::vector<WholeRun> merge_reports(const std::vector<std::string>& paths);

}  // namespace assay
