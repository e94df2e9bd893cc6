#include "conformance/runner/placement.h"

#include <algorithm>
#include <bit>

#include "conformance/kit/src/protocol.h"
#include "fuzz/random/random.h"

namespace assay {
namespace {

constexpr std::uint8_t kFill = 0xa5;
constexpr std::uint8_t kOtherFill = 0x5a;

Integers misaligned_offsets(const Case& test, const Greeting& backend) {
  Random random(0, test.id);
  const std::size_t tensors = test.inputs.size() + std::max<std::size_t>(test.outputs.size(), 1);
  Integers offsets(tensors + 1);  // and scratch
  for (std::int64_t& offset : offsets) offset = 2 * random.between(0, 7) + 1;

  // Mostly every buffer has the least alignment. The rest is for kernels that check only some of
  // their pointers, or check for less alignment than they use.
  const std::int64_t pattern = random.between(0, 3);
  if (pattern == 0) {
    const std::size_t odd_one = random.below(tensors);
    for (std::size_t i = 0; i < tensors; ++i) offsets[i] = i == odd_one ? offsets[i] : 0;
  } else if (pattern == 1 && !test.inputs.empty() && test.inputs[0]) {
    const std::size_t unit = std::max(backend.alignment, test.inputs[0]->type().bytes());
    const int doublings = std::countr_zero(ASSAY_FULL_ALIGNMENT / unit) - 1;
    const std::int64_t shift = random.between(0, std::max(doublings, 0));
    for (std::int64_t& offset : offsets) offset <<= shift;
  }
  return offsets;
}

}  // namespace

std::vector<Placement> placements_for(const Case& test, const Greeting& backend) {
  if (test.inputs.empty()) return {{ASSAY_PLACE_AT_OFFSET, kFill, {}}};
  std::vector<Placement> runs{
      {ASSAY_PLACE_AT_OFFSET, kFill, {}},
      {ASSAY_PLACE_AT_OFFSET, kOtherFill, misaligned_offsets(test, backend)}};
  if (backend.fences) {
    runs.push_back({ASSAY_PLACE_AT_START, kOtherFill, {}});
    runs.push_back({ASSAY_PLACE_AT_END, kFill, {}});
  }
  return runs;
}

std::vector<Placement> probe_of(Placement placement) {
  placement.fill = kFill;
  std::vector<Placement> runs{placement, placement};
  runs[1].fill = kOtherFill;
  return runs;
}

}  // namespace assay
