#include "reference/ops/tfl/strided_slice/plan.h"

#include <algorithm>
#include <bit>

#include "reference/ops/tfl/strided_slice/axis.h"
#include "reference/ops/tfl/strided_slice/rules.h"

namespace assay::tfl::strided_slice {
namespace {

using enum Entry::Kind;

constexpr std::size_t kMaxEntries = 31;

std::optional<Reject> check_form(const Case& test) {
  if (test.inputs.size() != 1 || !test.inputs[0] || test.outputs.size() > 1) {
    return reject(kOneInput, "it has one input and one output; begin, end and strides are attrs");
  }
  const std::size_t begins = test.attributes.get<Integers>("begin").size();
  const std::size_t ends = test.attributes.get<Integers>("end").size();
  const std::size_t strides = test.attributes.get<Integers>("strides").size();
  if (begins != ends || begins != strides || begins > kMaxEntries) {
    return reject(kOneLength, "begin, end and strides have ", begins, ", ", ends, " and ", strides,
                  " entries, and need one length of at most ", kMaxEntries);
  }
  const std::uint32_t ellipses = mask_of(test, "ellipsis_mask");
  if (std::popcount(ellipses) > 1) {
    return reject(kOneEllipsis, "ellipsis_mask ", ellipses, " has more than one bit set");
  }
  return std::nullopt;
}

Entry entry_at(const Case& test, std::size_t i) {
  const auto bit = [&](std::string_view mask) { return (mask_of(test, mask) >> i & 1U) != 0; };
  const auto element = [&](std::string_view list) {
    return test.attributes.get<Integers>(list)[i];
  };
  const auto kind = [&] {
    if (bit("ellipsis_mask")) return ellipsis;
    if (bit("new_axis_mask")) return new_axis;
    return bit("shrink_axis_mask") ? shrink : range;
  };
  return {kind(),         element("begin"), element("end"), element("strides"), bit("begin_mask"),
          bit("end_mask")};
}

std::optional<Reject> check_entry(const Entry& entry, std::size_t i, std::int64_t extent) {
  if (entry.stride == 0) return reject(kNonZeroStride, "strides[", i, "] is 0");
  if (entry.kind != shrink) return std::nullopt;
  if (entry.stride < 0) {
    return reject(kForwardShrink, "entry ", i, " shrinks its axis with stride ", entry.stride);
  }
  const std::int64_t index = wrap(entry.begin, extent);
  if (index < 0 || index >= extent) {
    return reject(kShrinkInRange, "entry ", i, " takes index ", entry.begin,
                  " of an axis of extent ", extent);
  }
  return std::nullopt;
}

Walk walk_of(const Entry& entry, std::size_t i, std::int64_t extent, bool offset) {
  if (entry.kind == shrink) return {wrap(entry.begin, extent), 1, 1, i};
  const Range<std::int64_t> taken = resolve_range(extent, entry.begin, entry.end, entry.stride,
                                                  entry.begin_masked, entry.end_masked, offset);
  return {taken.start, entry.stride, taken.length, i};
}

// Outside this domain TFLite's shape and its copy loop contradict each other.
std::optional<Unspecified> check_offset(const Slice& slice, const Shape& extents) {
  if (slice.entries.size() != extents.size() || slice.count(ellipsis) + slice.count(new_axis) > 0) {
    return unspecified(kOffsetDomain, "offset needs one shrink or range entry for each axis");
  }
  for (std::size_t i = 0; i < extents.size(); ++i) {
    const Entry& entry = slice.entries[i];
    if (entry.kind != range) continue;
    if (entry.end_masked) return unspecified(kOffsetDomain, "offset meets end_mask at entry ", i);
    const std::int64_t stop = slice.walks[i].start + entry.end;
    if (!offset_is_defined(stop, extents[i], entry.stride)) {
      return unspecified(kOffsetDomain, "entry ", i, " stops at ", stop, ", outside its axis");
    }
  }
  return std::nullopt;
}

}  // namespace

std::int64_t Slice::count(Entry::Kind kind) const {
  return std::ranges::count(entries, kind, &Entry::kind);
}

std::int64_t Slice::whole_axes() const { return std::ssize(walks) - count(shrink) - count(range); }

Shape Slice::lengths() const {
  Shape lengths;
  for (const Walk& walk : walks) lengths.push_back(walk.length);
  return lengths;
}

Plan make_plan(const Case& test) {
  if (const auto rejection = check_form(test)) return *rejection;
  const Tensor& x = *test.inputs[0];
  const bool offset = test.attributes.get<bool>("offset");

  Slice slice;
  for (std::size_t i = 0; i < test.attributes.get<Integers>("begin").size(); ++i) {
    slice.entries.push_back(entry_at(test, i));
  }
  const std::size_t indexed = slice.count(shrink) + slice.count(range);
  if (indexed > x.rank()) {
    return reject(kEnoughAxes, indexed, " shrink and range entries for rank ", x.rank());
  }

  const auto next_extent = [&] { return x.shape()[slice.walks.size()]; };
  const auto take_whole_axes = [&] {
    for (std::size_t taken = indexed; taken < x.rank(); ++taken) {
      slice.shape.push_back(next_extent());
      slice.walks.push_back({0, 1, next_extent()});
    }
  };
  for (std::size_t i = 0; i < slice.entries.size(); ++i) {
    const Entry& entry = slice.entries[i];
    if (entry.kind == ellipsis) {
      take_whole_axes();
    } else if (entry.kind == new_axis) {
      slice.shape.push_back(1);
    } else {
      if (const auto rejection = check_entry(entry, i, next_extent())) return *rejection;
      slice.walks.push_back(walk_of(entry, i, next_extent(), offset));
      if (entry.kind == range) slice.shape.push_back(slice.walks.back().length);
    }
  }
  if (slice.count(ellipsis) == 0) take_whole_axes();

  if (const auto undefined = offset ? check_offset(slice, x.shape()) : std::nullopt) {
    return *undefined;
  }
  if (x.quantization && x.quantization->scales.size() > 1) {
    return unspecified(kPerTensor, "the input has ", x.quantization->scales.size(), " scales");
  }
  return slice;
}

}  // namespace assay::tfl::strided_slice
