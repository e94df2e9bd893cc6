// Where a backend puts a case's buffers. Many kernels take their vector path only when aligned, so
// one placement would test half the kernel.
#pragma once

#include <cstdint>
#include <vector>

#include "conformance/runner/greeting.h"
#include "reference/core/case.h"

namespace assay {

struct Placement {
  int anchor;         // ASSAY_PLACE_...
  std::uint8_t fill;  // of outputs and scratch before the kernel runs
  Integers offsets;   // for each buffer, in units of its least alignment
};

inline constexpr std::size_t kAlignedRun = 0;
inline constexpr std::size_t kMisalignedRun = 1;

// Aligned, misaligned, and then against each fence if the backend has them. They depend on the id
// and the backend alone, so a replay has the same.
std::vector<Placement> placements_for(const Case& test, const Greeting& backend);

// The same placement under two fills that share no bit, to tell unwritten lanes from wrong ones.
std::vector<Placement> probe_of(Placement placement);

}  // namespace assay
