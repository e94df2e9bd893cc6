// The choice of cases for an export, which `gen` writes and `score` judges.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "conformance/runner/feature_limits.h"
#include "tools/assay/selection.h"
#include "vectors/export/exporter.h"

namespace assay::cli {

// Features belong to an op, so the text is read anew for each.
class Limits {
 public:
  explicit Limits(std::string text) : text_(std::move(text)) {}

  bool admit(const Case& test);
  // A bare kernel must also consent to each opt-in feature.
  bool admit_to_a_bare_kernel(const Case& test);

 private:
  const FeatureLimits& of(const OpDescriptor& op);

  std::string text_;
  std::map<const OpDescriptor*, FeatureLimits> by_op_;
};

// Returns a line that says what it chose.
std::string keep_to_budget(SelectedCases& cases, const GenOptions& options, Exporter& exporter,
                           Limits& limits);

}  // namespace assay::cli
