// The nest of loops with which every runtime copies a slice, one loop for each axis.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/core/case.h"

namespace assay::runtimes {

// What a runtime makes of one axis. It starts as the whole axis.
struct SliceAxis {
  std::int64_t extent;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t stride = 1;
  bool begin_masked = true;
  bool end_masked = true;
  bool is_shrunk = false;
};

// As a 32-bit shift on x86 finds it, so bit 32 is bit 0 again.
constexpr std::uint32_t mask_bit(std::size_t position) { return 1U << (position % 32); }

// With this entry of the lists and this bit of the masks, whatever kind of entry it is. Past the
// end of the lists only the masks are filled in.
SliceAxis axis_of_entry(const Case& valid, std::size_t entry, std::int64_t extent);

struct SliceLoop {
  // In TFLite and TFLite Micro.
  static SliceLoop of(const SliceAxis& axis, bool offset = false);

  std::int64_t length() const;

  SliceAxis axis;
  std::int64_t start;
  std::int64_t stop;
};

enum class IndexWidth { wide, wraps_at_32_bits };

struct SliceNest {
  // The extents of the axes that are not shrunk.
  Shape shape() const;

  std::vector<SliceLoop> loops;
  IndexWidth width = IndexWidth::wide;
  // Inner axes whose entries are stray memory. Each turn of the loops copies `stray_turns`
  // different lanes, nobody knows which, out of a block of `stray_block` lanes.
  std::int64_t stray_block = 1;
  std::int64_t stray_turns = 1;
};

// Whether the loops, writing lane after lane, leave this in y. A lane that they never reach, or
// that they read from outside x, may hold anything.
bool copies(const SliceNest& nest, const Tensor& x, const Tensor& y);

// For a runtime that gives axis i the entry i, drops the ellipsis, the new axes and `offset`, and
// reads past the lists when they are short. `y` must have the shape that the loops give.
bool slices_axis_by_axis(const Case& valid, const Tensor& y,
                         SliceLoop (*loop_of)(const SliceAxis&));

}  // namespace assay::runtimes
