#include "reference/ops/tfl/strided_slice/level.h"

#include <algorithm>
#include <cstdlib>

#include "reference/ops/tfl/strided_slice/plan.h"

namespace assay::tfl::strided_slice {
namespace {

using enum Entry::Kind;

bool is_beyond_micro_runtimes(const Slice& slice, const Case& test) {  // U1 to U6
  return slice.whole_axes() > 0 || slice.count(new_axis) > 0 ||
         test.attributes.get<bool>("offset") || slice.walks.size() > 4;
}

// onert-micro adds the stride to a position in the whole tensor, not just in its axis.
bool overflows_int32_index(const Slice& slice, const Shape& extents) {  // V1, V2
  const auto lanes = static_cast<std::int64_t>(element_count(extents));
  return any_indexed_axis(slice, [&](const Entry& entry, const Walk& walk, std::size_t axis) {
    const std::int64_t next_extent = axis + 1 < extents.size() ? extents[axis + 1] : 0;
    return std::max(walk.start, lanes - 1) + entry.stride > INT32_MAX ||
           std::abs(entry.stride) * next_extent >= 1 << 30;
  });
}

bool trips_xnnpack_delegate(const Slice& slice, const Tensor& x) {  // X1, X3
  const bool delegated_type =
      x.type() == kF32 || (x.quantization && (x.type() == kI8 || x.type() == kUI8));
  const bool plain = std::ranges::all_of(
      slice.entries, [](const Entry& entry) { return entry.kind == range && entry.stride == 1; });
  const bool begins_before_axis =
      any_indexed_axis(slice, [&](const Entry& entry, const Walk&, std::size_t axis) {
        return !entry.begin_masked && entry.begin < -x.shape()[axis];
      });
  return delegated_type && plain && (begins_before_axis || x.rank() == 0);
}

}  // namespace

bool shrinks_under_begin_mask(const Slice& slice) {  // D1
  return any_indexed_axis(slice, [](const Entry& entry, const Walk& walk, std::size_t) {
    return entry.kind == shrink && entry.begin_masked && walk.start != 0;
  });
}

bool has_empty_ellipsis(const Slice& slice) {  // D2
  return slice.count(ellipsis) > 0 && slice.whole_axes() == 0;
}

bool has_mask_bit_on_implied_entry(const Slice& slice, const Case& test) {  // D3
  const std::uint32_t bits = mask_of(test, "new_axis_mask") | mask_of(test, "ellipsis_mask");
  const std::size_t expanded =
      std::min<std::size_t>(slice.walks.size() + slice.count(new_axis), 32);
  for (std::size_t i = slice.entries.size(); i < expanded; ++i) {
    if ((bits >> i & 1U) != 0) return true;
  }
  return false;
}

Level level(const Case& valid) {
  const Slice slice = slice_of(valid);
  const Tensor& x = *valid.inputs[0];
  if (element_count(slice.shape) == 0 || shrinks_under_begin_mask(slice) ||
      has_empty_ellipsis(slice) || has_mask_bit_on_implied_entry(slice, valid)) {
    return Level::disputed;
  }
  if (is_beyond_micro_runtimes(slice, valid) || overflows_int32_index(slice, x.shape()) ||
      trips_xnnpack_delegate(slice, x)) {
    return Level::extended;
  }
  return Level::core;
}

}  // namespace assay::tfl::strided_slice
