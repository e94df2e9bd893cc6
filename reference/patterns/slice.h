// NumPy's slicing, as the attributes of STRIDED_SLICE spell it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/core/case.h"

namespace assay::slicing {

// Element i of begin, end and strides, with bit i of each mask.
struct Entry {
  enum class Kind { ellipsis, new_axis, shrink, range };

  Kind kind;
  std::int64_t begin;
  std::int64_t end;
  std::int64_t stride;
  bool begin_masked;
  bool end_masked;
};

// An axis is read at start + j * stride, for j from 0 to length - 1.
struct Cut {
  std::int64_t start;
  std::int64_t stride;
  std::int64_t length;
  std::optional<std::size_t> entry = {};  // none for an axis taken whole
};

struct Slice {
  std::int64_t count(Entry::Kind kind) const;
  std::int64_t whole_axes() const;
  Shape lengths() const;

  std::vector<Entry> entries;
  std::vector<Cut> cuts;  // one for each axis of the input
  Shape shape;            // of the result
};

inline std::uint32_t mask_of(const Case& test, std::string_view name) {
  return static_cast<std::uint32_t>(test.attributes.get<std::int64_t>(name));
}

// The three lists have one length.
std::vector<Entry> entries_of(const Case& test);

// There are also enough axes, and at most one ellipsis. A stride of 0 takes nothing.
Slice slice_of(const Case& test);

// "x[1:, ..., ::-1]", with "+" before an end that is an offset.
std::string notation(const Case& test);

// Whether test(entry, cut, axis) holds for some axis that an entry indexes.
template <typename Test>
bool any_indexed_axis(const Slice& slice, Test test) {
  for (std::size_t axis = 0; axis < slice.cuts.size(); ++axis) {
    const Cut& cut = slice.cuts[axis];
    if (cut.entry && test(slice.entries[*cut.entry], cut, axis)) return true;
  }
  return false;
}

// Runtimes disagree on these.
bool shrinks_under_begin_mask(const Case& valid);
bool has_empty_ellipsis(const Case& valid);
bool has_mask_bit_on_implied_entry(const Case& valid);

}  // namespace assay::slicing
