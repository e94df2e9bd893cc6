// Faults in the arithmetic of begin, end and strides.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "vectors/ops/tfl/strided_slice/faults/kernel.h"
#include "vectors/ops/tfl/strided_slice/faults/subjects.h"

namespace assay::tfl::strided_slice {
namespace {

Cut end_not_wrapped(const Axis& axis) {
  if (axis.entry.end >= 0 || axis.entry.end_masked || axis.offset) return axis.right;
  return axis.between(axis.right.start, axis.is_forward() ? 0 : -1);
}

Cut wrapped_twice(const Axis& axis) {
  Entry entry = axis.entry;
  if (entry.begin < -axis.extent) entry.begin += axis.extent;
  return axis.resolved(entry);
}

Cut length_rounded_down(const Axis& axis) {
  const std::int64_t length = (axis.stop() - axis.right.start) / axis.entry.stride;
  return {axis.right.start, axis.entry.stride, std::max<std::int64_t>(length, 0)};
}

Cut length_in_32_bits(const Axis& axis) {
  if (axis.right.length == 0) return axis.right;
  const std::int64_t step = std::abs(axis.entry.stride);
  const auto sum = static_cast<std::int32_t>(std::abs(axis.stop() - axis.right.start) + step - 1);
  return {axis.right.start, axis.entry.stride, std::max<std::int64_t>(sum / step, 0)};
}

Cut end_clamped_to_0(const Axis& axis) {
  if (axis.entry.end_masked) return axis.right;
  return axis.between(axis.right.start, std::max<std::int64_t>(axis.stop(), 0));
}

Cut begin_clamped_to_extent(const Axis& axis) {
  const bool beyond = !axis.entry.begin_masked && axis.entry.begin >= axis.extent;
  return beyond ? axis.between(axis.extent, axis.stop()) : axis.right;
}

Cut begin_clamped_to_last(const Axis& axis) {
  const bool beyond = axis.extent > 0 && axis.right.start == axis.extent;
  return beyond ? axis.between(axis.extent - 1, axis.stop()) : axis.right;
}

Cut indices_in_16_bits(const Axis& axis) {
  Entry entry = axis.entry;
  entry.begin = static_cast<std::int16_t>(entry.begin);
  entry.end = static_cast<std::int16_t>(entry.end);
  return axis.resolved(entry);
}

Cut zero_end_as_extent(const Axis& axis) {
  const bool open = axis.entry.stride == 1 && axis.entry.end == 0 && !axis.offset;
  return open ? axis.between(axis.right.start, axis.extent) : axis.right;
}

Cut offset_ignored(const Axis& axis) {
  Axis plain = axis;
  plain.offset = false;
  return plain.resolved(axis.entry);
}

bool index_overflows(const Job& job) {
  return job.lanes > 0 && job.any_range([](const Axis& axis) {
    return axis.right.start + axis.right.length * axis.entry.stride > INT32_MAX;
  });
}

bool step_overflows(const Job& job) {
  for (std::size_t axis = 0; job.lanes > 0 && axis + 1 < job.x.rank(); ++axis) {
    const std::int64_t step = job.slice.cuts[axis].stride * job.x.shape()[axis + 1];
    if (!std::in_range<std::int32_t>(step)) return true;
  }
  return false;
}

bool begins_before_axis(const Job& job) {
  return job.any_range([](const Axis& axis) {
    return axis.entry.stride == 1 && !axis.entry.begin_masked && axis.entry.begin < -axis.extent;
  });
}

bool has_least_stride(const Job& job) {
  return job.any_range([](const Axis& axis) { return axis.entry.stride == INT32_MIN; });
}

void start_outermost_at_0(const Job& /*job*/, std::vector<Cut>& walks) { walks[0].start = 0; }

Cut length_by_reciprocal(const Axis& axis) {
  const std::int64_t step = std::abs(axis.entry.stride);
  if (axis.right.length == 0 || step > UINT8_MAX) return axis.right;
  const std::int64_t reciprocal = (65536 + step - 1) / step;
  const std::int64_t sum = std::abs(axis.stop() - axis.right.start) + step - 1;
  return {axis.right.start, axis.entry.stride, sum * reciprocal >> 16};
}

}  // namespace

Faults index_faults() {
  return {
      make_fault("slice-end-not-wrapped", "a negative end is not counted from the axis's end",
                 {.range = end_not_wrapped}),
      make_fault("slice-begin-wrapped-twice",
                 "a begin before the axis wraps again, and is not clamped",
                 {.range = wrapped_twice}),
      make_fault("slice-length-rounded-down", "a last, partial stride takes no element",
                 {.range = length_rounded_down}),
      make_fault("slice-length-overflows", "rounding the length up overflows with a huge stride",
                 {.range = length_in_32_bits}),
      make_fault("slice-backward-end-clamp", "going backward, end is clamped to 0, not to -1",
                 {.range = end_clamped_to_0}),
      make_fault("slice-backward-begin-clamp",
                 "going backward, begin is clamped to the extent, not to the last index",
                 {.range = begin_clamped_to_extent}),
      make_fault("slice-forward-begin-clamp",
                 "going forward, begin is clamped to the last index, not to the extent",
                 {.range = begin_clamped_to_last}),
      make_fault("slice-indices-16-bit", "begin and end are cut to 16 bits before they are clamped",
                 {.range = indices_in_16_bits}),
      make_fault("slice-zero-end-is-open", "an end of 0 is taken for the end of the axis",
                 {.range = zero_end_as_extent}),
      make_fault("slice-offset-ignored", "end is an index even when offset is set",
                 {.range = offset_ignored}),
      make_fault("slice-index-overflows", "adding a huge stride wraps the 32-bit index (V1)",
                 {.applies = index_overflows, .misbehaviour = Misbehaviour::crashes}),
      make_fault("slice-step-overflows",
                 "a huge stride times the next extent wraps in 32 bits (V2)",
                 {.applies = step_overflows, .misbehaviour = Misbehaviour::crashes}),
      make_fault("slice-least-stride-refused",
                 "a stride of -2^31 has no size in int32, and is refused",
                 {.applies = has_least_stride, .misbehaviour = Misbehaviour::rejects}),
      make_fault("slice-early-begin-refused", "at stride 1, a begin before the axis is refused",
                 {.applies = begins_before_axis, .misbehaviour = Misbehaviour::rejects}),
      make_fault("slice-rank-0-refused", "an input of rank 0 is refused",
                 {.applies = [](const Job& job) { return job.x.rank() == 0; },
                  .misbehaviour = Misbehaviour::rejects}),
      make_fault("slice-rank-5-outer-start", "at rank 5, the outermost loop starts at 0",
                 {.applies = [](const Job& job) { return job.x.rank() == 5; },
                  .rewalk = start_outermost_at_0}),
      make_fault("slice-six-axes-crash", "more than five axes, with the new ones, overrun an array",
                 {.applies =
                      [](const Job& job) {
                        return job.x.rank() + job.slice.count(Entry::Kind::new_axis) > 5;
                      },
                  .misbehaviour = Misbehaviour::crashes}),
      make_fault("slice-length-by-reciprocal",
                 "the length comes from a 16-bit reciprocal of a stride below 256",
                 {.range = length_by_reciprocal}),
  };
}

}  // namespace assay::tfl::strided_slice
