// Makes a failing case as simple as it can while it still fails. It knows no op and no backend.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "reference/core/case.h"
#include "reference/core/trace.h"

namespace assay {

struct Relapse {
  std::size_t position;  // among the candidates
  std::optional<Place> wrong;
};

// The first of the candidates that fails in the same way.
using Retrial = std::function<std::optional<Relapse>(const std::vector<Case>& candidates)>;

// Bounds are counts and not times, so that the result is the same on every machine.
inline constexpr std::size_t kMostShrinkTrials = 3000;
inline constexpr std::size_t kMostShrinkLanes = std::size_t{1} << 24;
inline constexpr std::size_t kLargestShrunkCase = std::size_t{1} << 19;  // lanes

// The result is the last candidate that relapsed. It keeps the id, and has an answer just if `test`
// has. `batch` candidates are tried at once, which changes nothing but the time.
Case shrink(Case test, std::optional<Place> wrong, const Retrial& retry, std::size_t batch);

}  // namespace assay
