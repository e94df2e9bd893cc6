// Each lane would be computed rightly, but the loop visits the wrong ones or skips some.
#include <cstddef>
#include <optional>

#include "vectors/ops/arith/subf/faults/kernel.h"

namespace assay::arith::subf {
namespace {

Fault::Run suffering(Misbehaviour misbehaviour, bool (*when)(const Tensor& a)) {
  return [=](const Case& valid, Trace* /*trace*/) -> std::optional<FaultEffect> {
    if (!when(*valid.inputs[0])) return std::nullopt;
    return FaultEffect::suffers(misbehaviour);
  };
}

// The lanes from `first` up to `end`.
struct Span {
  std::size_t first = 0;
  std::size_t end = 0;
};

Fault::Run skipping(Span (*skipped)(const Tensor& a)) {
  const Fault::Run right = computing(everywhere, &Lane::right);
  return [skipped, right](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    const auto [first, end] = skipped(*valid.inputs[0]);
    if (first >= end) return std::nullopt;
    std::optional<FaultEffect> effect = right(valid, trace);
    for (std::size_t lane = first; lane < end; ++lane) effect->unwritten.push_back(lane);
    return effect;
  };
}

Span last_of_remainder_15(const Tensor& a) {
  return a.size() % 16 == 15 ? Span{a.size() - 1, a.size()} : Span{};
}

Span last_peeled(const Tensor& a) { return a.size() >= 8 ? Span{2, 3} : Span{}; }

Span past_byte_count(const Tensor& a) { return {a.size() % 256, a.size()}; }

Span past_four_axes(const Tensor& a) {
  if (a.rank() <= 4) return {};
  return {element_count({a.shape().end() - 4, a.shape().end()}), a.size()};
}

bool in_equal_block_of_8(const Case& valid, std::size_t index) {
  const Tensor& a = *valid.inputs[0];
  const std::size_t first = index - index % 8;
  if (first + 8 > a.size()) return false;
  for (std::size_t lane = first; lane < first + 8; ++lane) {
    if (a.bits(lane) != valid.inputs[1]->bits(lane)) return false;
  }
  return true;
}

std::optional<FaultEffect> zeroing_equal_blocks(const Case& valid, Trace* trace) {
  return computing(in_nearest_even, [&](const Lane& lane) {
    Steps steps = lane.right();
    if (in_equal_block_of_8(valid, lane.index)) steps.result = 0;
    return steps;
  })(valid, trace);
}

}  // namespace

Faults loop_faults() {
  return {
      {"subf-remainder-15", "the last lane is not written when 15 are left after blocks of 16",
       skipping(last_of_remainder_15)},
      {"subf-peels-short", "the loop that runs up to an aligned address stops one lane short",
       skipping(last_peeled), WrongWhen::misaligned},
      {"subf-counts-in-a-byte", "the number of lanes is kept in 8 bits", skipping(past_byte_count)},
      {"subf-four-axes", "only the last four axes are walked", skipping(past_four_axes)},
      {"subf-overruns", "the tail is stored as a whole vector of 4 lanes",
       suffering(Misbehaviour::writes_past_output,
                 [](const Tensor& a) { return a.size() % 4 != 0; })},
      {"subf-crashes-when-empty", "the loop tests its count only after the first lane",
       suffering(Misbehaviour::crashes, [](const Tensor& a) { return a.size() == 0; })},
      {"subf-equal-blocks-zero", "blocks of 8 with equal bits give 0, even for infinities and nans",
       zeroing_equal_blocks},
  };
}

}  // namespace assay::arith::subf
