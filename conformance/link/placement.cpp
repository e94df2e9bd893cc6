#include "conformance/link/placement.h"

#include <algorithm>
#include <bit>

#include "conformance/kit/src/protocol.h"
#include "reference/random/random.h"

namespace assay {
namespace {

constexpr std::uint8_t kFill = 0xa5;
constexpr std::uint8_t kOtherFill = 0x5a;

Integers misaligned_offsets(const Case& test, const Greeting& backend) {
  Random random(0, test.id);
  const std::size_t tensors =
      test.inputs.size() + std::max(test.outputs.size(), test.output_count());
  Integers offsets(tensors + 1);  // and scratch
  for (std::int64_t& offset : offsets) offset = 2 * random.between(0, 7) + 1;

  // Mostly every buffer has the least alignment. The rest is for kernels that check only some of
  // their pointers, or check for less alignment than they use.
  const std::int64_t pattern = random.between(0, 3);
  if (pattern == 0) {
    const std::size_t odd_one = random.below(tensors);
    for (std::size_t i = 0; i < tensors; ++i) offsets[i] = i == odd_one ? offsets[i] : 0;
  } else if (pattern == 1 && test.data()) {
    const std::size_t unit = std::max(backend.alignment, test.data()->type().bytes());
    const int doublings = std::countr_zero(ASSAY_FULL_ALIGNMENT / unit) - 1;
    const std::int64_t shift = random.between(0, std::max(doublings, 0));
    for (std::int64_t& offset : offsets) offset <<= shift;
  }
  return offsets;
}

}  // namespace

bool Placement::is_at_a_fence() const {
  return anchor == ASSAY_PLACE_AT_START || anchor == ASSAY_PLACE_AT_END;
}

std::optional<std::size_t> Placement::overwritten_input() const {
  if (anchor < ASSAY_PLACE_ON_INPUT) return std::nullopt;
  return anchor - ASSAY_PLACE_ON_INPUT;
}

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

std::vector<State> shared_states(const Golden& golden) {
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  std::vector<State> states;
  for (const State& state : golden.test.op->states) {
    const Tensor* before = golden.test.input(state.input);
    if (before && outputs && state.output < outputs->size() &&
        (*outputs)[state.output].tensor().bytes().size() == before->bytes().size())
      states.push_back(state);
  }
  return states;
}

std::vector<std::size_t> overwritable_inputs(const Golden& golden) {
  const Case& test = golden.test;
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  if (!outputs || outputs->size() != 1 || outputs->front().tensor().size() == 0 ||
      !test.op->states.empty())
    return {};
  const Tensor& result = outputs->front().tensor();
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    if (i != test.op->data && !test.op->is_elementwise) continue;
    const std::optional<Tensor>& input = test.inputs[i];
    if (input && !input->constant && input->size() == result.size() &&
        input->type().bytes() == result.type().bytes()) {
      positions.push_back(i);
    }
  }
  return positions;
}

std::vector<Placement> placements_in_place(const Golden& golden, const Greeting& backend) {
  std::vector<Placement> runs;
  for (const std::size_t input : overwritable_inputs(golden)) {
    const int anchor = ASSAY_PLACE_ON_INPUT + static_cast<int>(input);
    runs.push_back({anchor, kFill, {}});
    runs.push_back({anchor, kOtherFill, misaligned_offsets(golden.test, backend)});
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
