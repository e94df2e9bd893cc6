// Where a backend puts a case's buffers. Many kernels take their vector path only when aligned, so
// one placement would test half the kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "conformance/link/greeting.h"
#include "reference/core/op.h"

namespace assay {

struct Placement {
  bool is_at_a_fence() const;
  // The input that the output lies on, if any.
  std::optional<std::size_t> overwritten_input() const;

  int anchor;         // ASSAY_PLACE_...
  std::uint8_t fill;  // of outputs and scratch before the kernel runs
  Integers offsets;   // for each buffer, in units of its least alignment
};

inline constexpr std::size_t kAlignedRun = 0;
inline constexpr std::size_t kMisalignedRun = 1;

// Aligned, misaligned, and then against each fence if the backend has them. They depend on the id
// and the backend alone, so a replay has the same.
std::vector<Placement> placements_for(const Case& test, const Greeting& backend);

// The states that a kernel gets as one buffer. A case without a result has none.
std::vector<State> shared_states(const Golden& golden);

// The inputs on which a runtime might put the result. Constants are in flash.
std::vector<std::size_t> overwritable_inputs(const Golden& golden);

// Aligned and misaligned, on each of those.
std::vector<Placement> placements_in_place(const Golden& golden, const Greeting& backend);

// The same placement under two fills that share no bit, to tell unwritten lanes from wrong ones.
std::vector<Placement> probe_of(Placement placement);

}  // namespace assay
