// The parts of a STRIDED_SLICE case, and ways to draw them.
#pragma once

#include <vector>

#include "vectors/cases/family.h"

namespace assay::tfl::strided_slice {

// One element of begin, end and strides, with its bit of each mask. Any combination may be set.
struct RawEntry {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t stride = 1;
  bool begin_mask = false;
  bool end_mask = false;
  bool ellipsis = false;
  bool new_axis = false;
  bool shrink = false;
};

struct Recipe {
  // Neighbouring lanes of the input differ as far as the type allows, and floats have any bits.
  Case make(Random& random, ElementType type) const;
  Case make(Draw& draw) const { return make(draw.random, draw.type); }

  Shape shape;
  std::vector<RawEntry> entries = {};
  bool offset = false;
};

// Extents of 2 or more where the rank leaves room, so that a wrong stride shows.
Shape small_shape(Random& random, std::size_t rank);

// A range that takes at least one element of an axis that has any, spelled with negative indices
// or masks now and then.
RawEntry range_over(Random& random, std::int64_t extent, std::int64_t stride);
RawEntry any_range(Random& random, std::int64_t extent);
RawEntry shrink_of(Random& random, std::int64_t extent);
RawEntry whole(std::int64_t extent);
// Numbers that an ellipsis or a new axis must ignore.
RawEntry ignored_numbers(Random& random);

// A range for each axis.
Recipe ranges_over(Random& random, Shape shape);

// The types that TFLite has.
std::vector<ElementType> runtime_types();

// Most cases go to the types that microcontroller runtimes have.
std::vector<Family::Share> weighted_shares(std::size_t standard, std::size_t smoke);

}  // namespace assay::tfl::strided_slice
