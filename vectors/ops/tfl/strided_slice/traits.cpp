#include "vectors/cases/traits.h"

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "reference/patterns/slice.h"
#include "reference/patterns/slice_axis.h"
#include "vectors/ops/tfl/strided_slice/traits.h"

namespace assay::tfl::strided_slice {
using namespace slicing;
namespace {

// In the order of the phrases.
enum class Trait {
  negative_stride,
  long_stride,
  negative_index,
  begin_clamped,
  end_clamped,
  begin_mask,
  end_mask,
  shrink,
  ellipsis,
  new_axis,
  implied_entries,
  offset,
  high_rank,
  empty_result,
};

TraitSet of_entry(const Entry& entry, std::int64_t extent, bool offset) {
  if (entry.kind == Entry::Kind::shrink) {
    return bit_if(true, Trait::shrink) | bit_if(entry.begin < 0, Trait::negative_index) |
           bit_if(entry.begin_masked, Trait::begin_mask) |
           bit_if(entry.end_masked, Trait::end_mask);
  }
  const auto of_index = [&](std::int64_t index, Trait clamped) {
    return bit_if(index < 0, Trait::negative_index) |
           bit_if(range_position(index, extent, entry.stride) != wrap(index, extent), clamped);
  };
  TraitSet set = bit_if(entry.stride < 0, Trait::negative_stride) |
                 bit_if(std::abs(entry.stride) > 1, Trait::long_stride) |
                 bit_if(entry.begin_masked, Trait::begin_mask) |
                 bit_if(entry.end_masked, Trait::end_mask);
  if (!entry.begin_masked) set |= of_index(entry.begin, Trait::begin_clamped);
  if (!entry.end_masked && !offset) set |= of_index(entry.end, Trait::end_clamped);
  return set;
}

TraitSet of_case(const Case& valid) {
  const Slice slice = slice_of(valid);
  const Shape& extents = valid.inputs[0]->shape();
  const bool offset = valid.attributes.get<bool>("offset");
  const bool has_ellipsis = slice.count(Entry::Kind::ellipsis) > 0;
  TraitSet set = bit_if(has_ellipsis, Trait::ellipsis) |
                 bit_if(slice.count(Entry::Kind::new_axis) > 0, Trait::new_axis) |
                 bit_if(!has_ellipsis && slice.whole_axes() > 0, Trait::implied_entries) |
                 bit_if(offset, Trait::offset) | bit_if(extents.size() >= 5, Trait::high_rank) |
                 bit_if(element_count(slice.shape) == 0, Trait::empty_result);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto entry = slice.cuts[axis].entry;
    if (entry) set |= of_entry(slice.entries[*entry], extents[axis], offset);
  }
  return set;
}

}  // namespace

Traits traits() {
  return {.case_phrases =
              {
                  "with a negative stride",
                  "with a stride that skips elements",
                  "with a negative index",
                  "when begin is clamped",
                  "when end is clamped",
                  "with begin_mask",
                  "with end_mask",
                  "with a shrunk axis",
                  "with an ellipsis",
                  "with a new axis",
                  "when trailing axes have no entry",
                  "with offset",
                  "at rank 5 or more",
                  "with an empty result",
              },
          .of_case = of_case};
}

}  // namespace assay::tfl::strided_slice
