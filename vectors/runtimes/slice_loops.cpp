#include "vectors/runtimes/slice_loops.h"

#include <algorithm>
#include <utility>

#include "reference/patterns/slice.h"
#include "reference/patterns/slice_axis.h"

namespace assay::runtimes {
namespace {

namespace slice = slicing;

std::int64_t narrowed(std::int64_t index, IndexWidth width) {
  return width == IndexWidth::wide ? index : static_cast<std::int32_t>(index);
}

// No more than `most` of them.
Integers positions_of(const SliceLoop& loop, IndexWidth width, std::size_t most) {
  const std::int64_t stride = loop.axis.stride;
  Integers positions;
  for (std::int64_t at = loop.start;
       positions.size() < most && (stride > 0 ? at < loop.stop : at > loop.stop);
       at = narrowed(at + stride, width)) {
    positions.push_back(at);
  }
  return positions;
}

std::vector<Bits> sorted_lanes(const Tensor& tensor, std::size_t first, std::size_t count) {
  std::vector<Bits> lanes;
  for (std::size_t lane = first; lane < std::min(first + count, tensor.size()); ++lane)
    lanes.push_back(tensor.bits(lane));
  std::ranges::sort(lanes);
  return lanes;
}

}  // namespace

SliceAxis axis_of_entry(const Case& valid, std::size_t entry, std::int64_t extent) {
  const auto element = [&](std::string_view name) -> std::int64_t {
    const auto& list = valid.attributes.get<Integers>(name);
    return entry < list.size() ? list[entry] : 0;
  };
  const auto has = [&](std::string_view mask) {
    return (slice::mask_of(valid, mask) & mask_bit(entry)) != 0;
  };
  return {.extent = extent,
          .begin = element("begin"),
          .end = element("end"),
          .stride = element("strides"),
          .begin_masked = has("begin_mask"),
          .end_masked = has("end_mask"),
          .is_shrunk = has("shrink_axis_mask")};
}

SliceLoop SliceLoop::of(const SliceAxis& axis, bool offset) {
  const slice::Range<std::int64_t> range =
      slice::resolve_range(axis.extent, axis.begin, axis.end, axis.stride == 0 ? -1 : axis.stride,
                           axis.begin_masked, axis.end_masked, offset);
  return {axis, range.start, axis.is_shrunk ? std::min(range.start + 1, axis.extent) : range.stop};
}

std::int64_t SliceLoop::length() const {
  return axis.stride == 0 ? 0 : slice::range_length(start, stop, axis.stride);
}

Shape SliceNest::shape() const {
  Shape extents;
  for (const SliceLoop& loop : loops) {
    if (!loop.axis.is_shrunk) extents.push_back(loop.length());
  }
  return extents;
}

bool copies(const SliceNest& nest, const Tensor& x, const Tensor& y) {
  // Far outside any tensor, and still safe to multiply by an extent.
  constexpr std::int64_t kFar = INT32_MAX;
  std::vector<Integers> positions;
  Shape turns;
  for (const SliceLoop& loop : nest.loops) {
    positions.push_back(positions_of(loop, nest.width, y.size()));
    turns.push_back(std::ssize(positions.back()));
  }
  const auto followed_by = [&](std::int64_t lane, std::int64_t extent, std::int64_t position) {
    return std::clamp(narrowed(lane * extent + position, nest.width), -kFar - 1, kFar);
  };
  const std::size_t count = element_count(turns);
  const std::size_t each = nest.stray_turns;
  for (std::size_t turn = 0; each > 0 && turn < count && turn * each < y.size(); ++turn) {
    const Index steps = index_of(turn, turns);
    std::int64_t source = 0;
    for (std::size_t axis = 0; axis < steps.size(); ++axis)
      source = followed_by(source, nest.loops[axis].axis.extent, positions[axis][steps[axis]]);
    source = followed_by(source, nest.stray_block, 0);
    if (source < 0 || std::cmp_greater(source + nest.stray_block, x.size())) continue;
    if (!std::ranges::includes(sorted_lanes(x, source, nest.stray_block),
                               sorted_lanes(y, turn * each, each))) {
      return false;
    }
  }
  return true;
}

bool slices_axis_by_axis(const Case& valid, const Tensor& y,
                         SliceLoop (*loop_of)(const SliceAxis&)) {
  const Tensor& x = *valid.inputs[0];
  const std::size_t entries = std::min(valid.attributes.get<Integers>("begin").size(), x.rank());
  SliceNest nest{.loops = {}, .width = IndexWidth::wraps_at_32_bits};
  for (std::size_t i = 0; i < entries; ++i)
    nest.loops.push_back(loop_of(axis_of_entry(valid, i, x.shape()[i])));
  Shape shape = nest.shape();
  bool may_copy_nothing = false;
  for (std::size_t i = entries; i < x.rank(); ++i) {
    const SliceAxis stray = axis_of_entry(valid, i, x.shape()[i]);
    nest.stray_block *= stray.extent;
    // Under a stray stride that is negative, the loop of a shrunk axis makes no turn.
    may_copy_nothing |= stray.is_shrunk;
    if (stray.is_shrunk) continue;
    if (shape.size() >= y.rank()) return false;
    shape.push_back(y.shape()[shape.size()]);
    if (shape.back() > std::max<std::int64_t>(stray.extent, 1)) return false;
    nest.stray_turns *= shape.back();
  }
  return shape == y.shape() && (may_copy_nothing || x.size() == 0 || copies(nest, x, y));
}

}  // namespace assay::runtimes
