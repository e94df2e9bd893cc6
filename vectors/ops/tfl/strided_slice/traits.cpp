#include "vectors/cases/traits.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "reference/patterns/slice.h"
#include "reference/patterns/slice_axis.h"
#include "vectors/ops/tfl/strided_slice/traits.h"

namespace assay::tfl::strided_slice {
using namespace slicing;
namespace {

struct Sliced {
  bool has(Entry::Kind kind) const { return slice.count(kind) > 0; }

  Slice slice;
  const Shape& extents;
  bool offset;
};

Sliced sliced(const Case& valid) {
  return {slice_of(valid), valid.inputs[0]->shape(), valid.attributes.get<bool>("offset")};
}

// An axis of the input, with the entry that indexes it.
struct IndexedAxis {
  bool is_shrunk() const { return entry.kind == Entry::Kind::shrink; }
  bool has_negative_stride() const { return !is_shrunk() && entry.stride < 0; }
  bool skips_elements() const { return !is_shrunk() && std::abs(entry.stride) > 1; }
  bool has_begin_mask() const { return entry.begin_masked; }
  bool has_end_mask() const { return entry.end_masked; }

  // Whether it is one end of a range, and counts as an index.
  bool uses_begin() const { return !is_shrunk() && !entry.begin_masked; }
  bool uses_end() const { return !is_shrunk() && !entry.end_masked && !offset; }

  bool has_negative_index() const {
    return ((is_shrunk() || uses_begin()) && entry.begin < 0) || (uses_end() && entry.end < 0);
  }

  bool clamps(std::int64_t index) const {
    return range_position(index, extent, entry.stride) != wrap(index, extent);
  }
  bool clamps_begin() const { return uses_begin() && clamps(entry.begin); }
  bool clamps_end() const { return uses_end() && clamps(entry.end); }

  const Entry& entry;
  std::int64_t extent;
  bool offset;
};

template <bool (IndexedAxis::*holds)() const>
bool some_axis(const Sliced& x) {
  return any_indexed_axis(x.slice, [&](const Entry& entry, const Cut&, std::size_t axis) {
    return (IndexedAxis{entry, x.extents[axis], x.offset}.*holds)();
  });
}

constexpr auto kCaseTraits = std::to_array<TraitRow<Sliced>>({
    {"with a negative stride", some_axis<&IndexedAxis::has_negative_stride>},
    {"with a stride that skips elements", some_axis<&IndexedAxis::skips_elements>},
    {"with a negative index", some_axis<&IndexedAxis::has_negative_index>},
    {"when begin is clamped", some_axis<&IndexedAxis::clamps_begin>},
    {"when end is clamped", some_axis<&IndexedAxis::clamps_end>},
    {"with begin_mask", some_axis<&IndexedAxis::has_begin_mask>},
    {"with end_mask", some_axis<&IndexedAxis::has_end_mask>},
    {"with a shrunk axis", some_axis<&IndexedAxis::is_shrunk>},
    {"with an ellipsis", [](const Sliced& x) { return x.has(Entry::Kind::ellipsis); }},
    {"with a new axis", [](const Sliced& x) { return x.has(Entry::Kind::new_axis); }},
    {"when trailing axes have no entry",
     [](const Sliced& x) { return !x.has(Entry::Kind::ellipsis) && x.slice.whole_axes() > 0; }},
    {"with offset", [](const Sliced& x) { return x.offset; }},
    {"at rank 5 or more", [](const Sliced& x) { return x.extents.size() >= 5; }},
    {"with an empty result", [](const Sliced& x) { return element_count(x.slice.shape) == 0; }},
});

}  // namespace

Traits traits() {
  Traits own;
  own.set_case_traits(kCaseTraits, sliced);
  return own;
}

}  // namespace assay::tfl::strided_slice
