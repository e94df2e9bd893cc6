// Eigen compiles an expression anew for each rank, which is slow. So every shape loses its axes of
// extent 1 and is then padded to a single rank.
#pragma once

#include <string>

#include "oracle/opinion/opinion.h"
#include "oracle/opinion/refusal.h"

namespace assay::opinion {

inline constexpr int kEigenRank = 8;

inline Opinion beyond_eigen_rank() {
  return beyond_limits("more than " + std::to_string(kEigenRank) + " axes have an extent above 1");
}

}  // namespace assay::opinion
