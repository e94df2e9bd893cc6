// A build of the kernel that counts its lines and branches, and what gcov makes of the counts.
#pragma once

#include "conformance/compile/kernel_build.h"
#include "reports/record/source_coverage.h"

namespace assay {

class CoverageCounter {
 public:
  explicit CoverageCounter(const KernelBuild& build);

  std::vector<std::string> arguments() const;
  // Of the copies that have ended.
  SourceCoverage read() const;

 private:
  std::string gcov_;
  KernelBuild::Counter counter_;
  TemporaryFolder counts_;
};

}  // namespace assay
