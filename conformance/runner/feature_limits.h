#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/core/op.h"
#include "reference/lane/program.h"

namespace assay {

// Bounds on an op's features, written as "rank<=4 broadcast=0".
class FeatureLimits {
 public:
  // Throws Error if the text makes no sense.
  FeatureLimits(std::string limits, const OpDescriptor& op);

  bool empty() const { return limits_.empty(); }
  std::optional<std::string> first_broken_by(const Case& valid) const;

  // The values that the limits leave to the feature, which the op need not have.
  frame::Interval range_of(std::string_view feature) const;

  // The opt-in feature that keeps the case from a bare kernel with these limits, or null.
  const Feature* lacking_consent(const Case& valid) const;

 private:
  struct Limit {
    std::string text;
    const Feature* feature;
    std::int64_t min;
    std::int64_t max;
  };

  std::vector<Limit> limits_;
};

}  // namespace assay
