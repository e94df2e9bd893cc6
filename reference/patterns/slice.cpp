#include "reference/patterns/slice.h"

#include <algorithm>

#include "reference/core/text.h"
#include "reference/patterns/slice_axis.h"

namespace assay::slicing {
namespace {

using enum Entry::Kind;

Cut cut_of(const Entry& entry, std::size_t i, std::int64_t extent, bool offset) {
  if (entry.kind == shrink) return {wrap(entry.begin, extent), 1, 1, i};
  if (entry.stride == 0) return {0, 0, 0, i};
  const Range<std::int64_t> taken = resolve_range(extent, entry.begin, entry.end, entry.stride,
                                                  entry.begin_masked, entry.end_masked, offset);
  return {taken.start, entry.stride, taken.length, i};
}

std::string notation(const Entry& entry, bool offset) {
  if (entry.kind == ellipsis) return "...";
  if (entry.kind == new_axis) return "None";
  if (entry.kind == shrink) return text(entry.begin);
  return text(entry.begin_masked ? "" : text(entry.begin), ":",
              entry.end_masked ? "" : text(offset ? "+" : "", entry.end),
              entry.stride == 1 ? "" : text(":", entry.stride));
}

}  // namespace

std::int64_t Slice::count(Entry::Kind kind) const {
  return std::ranges::count(entries, kind, &Entry::kind);
}

std::int64_t Slice::whole_axes() const { return std::ssize(cuts) - count(shrink) - count(range); }

Shape Slice::lengths() const {
  Shape lengths;
  for (const Cut& cut : cuts) lengths.push_back(cut.length);
  return lengths;
}

std::vector<Entry> entries_of(const Case& test) {
  const auto& begin = test.attributes.get<Integers>("begin");
  const auto& end = test.attributes.get<Integers>("end");
  const auto& strides = test.attributes.get<Integers>("strides");
  const std::uint32_t ellipses = mask_of(test, "ellipsis_mask");
  const std::uint32_t new_axes = mask_of(test, "new_axis_mask");
  const std::uint32_t shrinks = mask_of(test, "shrink_axis_mask");
  const std::uint32_t begins = mask_of(test, "begin_mask");
  const std::uint32_t ends = mask_of(test, "end_mask");
  std::vector<Entry> entries;
  entries.reserve(begin.size());
  for (std::size_t i = 0; i < begin.size(); ++i) {
    const auto has = [&](std::uint32_t mask) { return (mask >> i & 1U) != 0; };
    const auto kind = [&] {
      if (has(ellipses)) return ellipsis;
      if (has(new_axes)) return new_axis;
      return has(shrinks) ? shrink : range;
    };
    entries.push_back({kind(), begin[i], end[i], strides[i], has(begins), has(ends)});
  }
  return entries;
}

Slice slice_of(const Case& test) {
  const Shape& extents = test.inputs[0]->shape();
  const bool offset = test.attributes.get<bool>("offset");
  Slice slice{entries_of(test)};
  slice.cuts.reserve(extents.size());
  slice.shape.reserve(extents.size() + slice.entries.size());
  const std::size_t indexed = slice.count(shrink) + slice.count(range);
  const auto next_extent = [&] { return extents[slice.cuts.size()]; };
  const auto take_whole_axes = [&] {
    for (std::size_t taken = indexed; taken < extents.size(); ++taken) {
      slice.shape.push_back(next_extent());
      slice.cuts.push_back({0, 1, next_extent()});
    }
  };
  for (std::size_t i = 0; i < slice.entries.size(); ++i) {
    const Entry& entry = slice.entries[i];
    if (entry.kind == ellipsis) {
      take_whole_axes();
    } else if (entry.kind == new_axis) {
      slice.shape.push_back(1);
    } else {
      slice.cuts.push_back(cut_of(entry, i, next_extent(), offset));
      if (entry.kind == range) slice.shape.push_back(slice.cuts.back().length);
    }
  }
  if (slice.count(ellipsis) == 0) take_whole_axes();
  return slice;
}

std::string notation(const Case& test) {
  std::string entries;
  for (const Entry& entry : entries_of(test))
    entries +=
        text(entries.empty() ? "" : ", ", notation(entry, test.attributes.get<bool>("offset")));
  return text("x[", entries.empty() ? "()" : entries, "]");
}

bool shrinks_under_begin_mask(const Case& valid) {
  return any_indexed_axis(slice_of(valid), [](const Entry& entry, const Cut& cut, std::size_t) {
    return entry.kind == shrink && entry.begin_masked && cut.start != 0;
  });
}

bool has_empty_ellipsis(const Case& valid) {
  const Slice slice = slice_of(valid);
  return slice.count(ellipsis) > 0 && slice.whole_axes() == 0;
}

bool has_mask_bit_on_implied_entry(const Case& valid) {
  const Slice slice = slice_of(valid);
  const std::uint32_t bits = mask_of(valid, "new_axis_mask") | mask_of(valid, "ellipsis_mask");
  const std::size_t expanded = std::min<std::size_t>(slice.cuts.size() + slice.count(new_axis), 32);
  for (std::size_t i = slice.entries.size(); i < expanded; ++i) {
    if ((bits >> i & 1U) != 0) return true;
  }
  return false;
}

}  // namespace assay::slicing
