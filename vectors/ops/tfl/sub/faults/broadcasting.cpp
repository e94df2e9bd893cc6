// Faults in finding the operands of a lane.
#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <variant>

#include "reference/patterns/addressing.h"
#include "reference/patterns/broadcast.h"
#include "vectors/ops/tfl/sub/faults/arithmetic.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {
namespace {

bool a_is_smaller(const Job& job) { return job.a.size() < job.b.size(); }

void swap_quantization(General& path, const Job& /*job*/) {
  std::swap(path.a_zero_point, path.b_zero_point);
  std::swap(path.a_multiplier, path.b_multiplier);
}

LaneRule reversed(const Job& job) {
  if (LaneRule rule = on_general_path({.prepare = swap_quantization})(job)) return rule;
  const auto* path = std::get_if<PowerOfTwo>(&job.plan);
  if (!path) return right_rule(job);
  return power_of_two_rule({path->b_shift, path->a_shift, path->low, path->high});
}

void align_left(const Job& job, Both<Integers>& steps) {
  std::ranges::rotate(steps.a, steps.a.end() - std::ssize(job.a.shape()));
  std::ranges::rotate(steps.b, steps.b.end() - std::ssize(job.b.shape()));
}

void walk_both_flat(const Job& job, Both<Integers>& steps) {
  steps.a = steps.b = row_major_steps(job.shape);
}

// Addresses wrap, so this reads the lane modulo the size of b.
void tile(const Job& job, Both<Integers>& steps) { steps.b = row_major_steps(job.shape); }

template <std::ptrdiff_t loops>
void stay_on_outer_axes(const Job& /*job*/, Both<Integers>& steps) {
  std::fill(steps.a.begin(), steps.a.end() - loops, 0);
  std::fill(steps.b.begin(), steps.b.end() - loops, 0);
}

void stay_with_next_axis(const Job& /*job*/, Both<Integers>& steps) {
  if (steps.b[1] == 0) steps.b[0] = 0;
}

bool in_last_row_of_eight(const Job& job, std::size_t lane) {
  const std::size_t rows = job.lanes / job.row;
  return lane / job.row < rows - rows % 8 && lane / job.row % 8 == 7;
}

std::size_t row_before(const Job& job, std::size_t lane) { return lane - job.row; }

bool has_long_outer_loop(const Job& job) {
  return job.lanes > 0 && broadcast_runs(job.a.shape(), job.b.shape()) >= 3 && job.shape[0] > 256;
}

std::size_t outer_index_wrapped(const Job& job, std::size_t lane) {
  return lane % (job.lanes / job.shape[0] * 256);
}

}  // namespace

Faults broadcast_faults() {
  return {
      make_fault("sub-broadcast-reverses", "a smaller a changes places with b, which gives b - a",
                 {.applies = a_is_smaller, .swaps_operands = true, .arithmetic = reversed}),
      make_fault(
          "sub-broadcast-swaps-quantization",
          "a smaller a changes places with b, but their scales and zero points do not",
          {.applies = a_is_smaller, .arithmetic = on_general_path({.prepare = swap_quantization})}),
      make_fault("sub-broadcast-aligns-left", "shapes of unequal rank are aligned on the left",
                 {.applies = [](const Job& job) { return job.a.rank() != job.b.rank(); },
                  .restride = align_left}),
      make_fault("sub-equal-sizes-not-broadcast",
                 "operands with equally many lanes are taken to have one shape",
                 {.applies =
                      [](const Job& job) {
                        return job.a.size() == job.b.size() && job.a.size() < job.lanes;
                      },
                  .restride = walk_both_flat}),
      make_fault(
          "sub-broadcast-tiles", "a smaller b is repeated end to end, whatever its shape",
          {.applies =
               [](const Job& job) { return job.a.size() == job.lanes && job.b.size() < job.lanes; },
           .restride = tile}),
      make_fault(
          "sub-broadcast-four-axes", "broadcasting follows only the last four axes",
          {.applies = [](const Job& job) { return job.shape.size() > 4 && job.broadcasts(); },
           .restride = stay_on_outer_axes<4>}),
      make_fault("sub-rank-6-outer-step",
                 "at rank 6, b stands still on axis 0 if it does on axis 1",
                 {.applies = [](const Job& job) { return job.shape.size() == 6; },
                  .restride = stay_with_next_axis}),
      make_fault(
          "sub-seven-runs", "more than six runs of broadcasting overflow the loops",
          {.applies =
               [](const Job& job) { return broadcast_runs(job.a.shape(), job.b.shape()) > 6; },
           .restride = stay_on_outer_axes<6>}),
      make_fault("sub-eighth-row-repeats", "a loop over eight rows at once reads the seventh twice",
                 {.in_lane = in_last_row_of_eight, .reads_for = row_before}),
      make_fault(
          "sub-row-counter-8-bit", "the index of a broadcast row wraps at 256",
          {.in_lane = [](const Job& job, std::size_t lane) { return lane / job.row > 255; },
           .reads_for = [](const Job& job, std::size_t lane) { return lane % (256 * job.row); }}),
      make_fault("sub-rank-0-refused", "an operand of rank 0 is refused",
                 {.applies = [](const Job& job) { return job.a.rank() == 0 || job.b.rank() == 0; },
                  .misbehaviour = Misbehaviour::rejects}),
      make_fault("sub-outer-counter-8-bit",
                 "with three or more runs of broadcasting, the outermost index wraps at 256",
                 {.applies = has_long_outer_loop, .reads_for = outer_index_wrapped}),
  };
}

}  // namespace assay::tfl::sub
