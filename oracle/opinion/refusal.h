// The opinions that carry a reason in place of a result.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "oracle/opinion/opinion.h"

namespace assay::opinion {

// What a check returns: nothing if it passes.
using Refusal = std::optional<Opinion>;

inline Opinion rejected(std::string why) { return {Finding::rejected, std::move(why), {}}; }

inline Opinion undefined(std::string why) { return {Finding::undefined, std::move(why), {}}; }

inline Opinion beyond_limits(std::string why) {
  return {Finding::beyond_limits, std::move(why), {}};
}

}  // namespace assay::opinion
