// Families aimed at the special loops of an optimized kernel, and at features in combination.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <utility>
#include <vector>

#include "vectors/ops/tfl/strided_slice/families.h"
#include "vectors/ops/tfl/strided_slice/recipe.h"

namespace assay::tfl::strided_slice {
namespace {

// Appends an axis from which `length` elements are taken, the lowest at index `before`.
void add_walk(Recipe& recipe, std::int64_t before, std::int64_t length, std::int64_t stride) {
  const std::int64_t extent = before + (length - 1) * std::abs(stride) + 1;
  recipe.shape.push_back(extent);
  recipe.entries.push_back(stride > 0 ? RawEntry{before, extent, stride}
                                      : RawEntry{extent - 1, before - 1 - extent, stride});
}

// Whole pixels of a few channels are moved as one wide element.
Case pixels(Draw& draw) {
  const std::int64_t channels = draw.each(std::array{2, 3, 4, 8, 16});
  const std::int64_t stride = draw.each(std::array{-1, 2, 1, -2});
  const std::int64_t length = draw.each(std::array{9, 16, 35});
  Recipe recipe{};
  add_walk(recipe, draw.random.between(0, 1), length, stride);
  add_walk(recipe, 0, channels, 1);
  return recipe.make(draw);
}

// One channel of each pixel, or all of them backward, or all but one.
Case channels(Draw& draw) {
  const std::int64_t count = draw.each(std::array{2, 3, 4, 8});
  const std::int64_t one = draw.random.between(0, count - 1);
  const std::array entries{RawEntry{.begin = one, .shrink = true}, RawEntry{one, one + 1},
                           RawEntry{-1, -count - 1, -1}, RawEntry{0, count - 1}};
  const RawEntry entry = draw.each(entries);
  const std::int64_t length = draw.each(std::array{9, 16, 35});
  return Recipe{{length, count}, {whole(length), entry}}.make(draw);
}

Case wide_strides(Draw& draw) {
  const std::int64_t stride = draw.each(std::array{-3, -4, 5, 6, 7, 8, -8, 9, -9, 16, -16, 17, 32});
  const std::int64_t length = draw.each(std::array{17, 8, 16, 35});
  Recipe recipe{};
  add_walk(recipe, draw.random.between(0, 2), length, stride);
  return recipe.make(draw);
}

Case row_starts(Draw& draw) {
  const auto before = static_cast<std::int64_t>(draw.digit(18));
  const std::int64_t stride = draw.each(std::array{1, -1, 2});
  Recipe recipe{};
  add_walk(recipe, before, draw.random.pick({16, 19, 32, 67}), stride);
  return recipe.make(draw);
}

// One axis of four is long, and is either walked at length or entered far from its start.
Case long_axis(Draw& draw) {
  Random& random = draw.random;
  const std::size_t position = draw.digit(4);
  const bool enters_late = draw.digit(2) == 1;
  const std::int64_t size = draw.each(std::array{8, 17, 32, 129, 257});
  Recipe recipe{};
  for (std::size_t axis = 0; axis < 4; ++axis) {
    const std::int64_t stride = random.pick({1, 1, -1});
    if (axis == position) {
      add_walk(recipe, enters_late ? size : 1, enters_late ? 2 : size, stride);
    } else {
      add_walk(recipe, 0, axis == (position + 1) % 4 ? 2 : 1, stride);
    }
  }
  return recipe.make(draw);
}

// Every extreme begin and end with every extreme stride.
Case int32_limits(Draw& draw) {
  constexpr std::array<std::int64_t, 4> kIndices{1, INT32_MAX, INT32_MIN, -2};
  constexpr std::array<std::int64_t, 6> kStrides{INT32_MAX, INT32_MAX - 1, INT32_MIN, -INT32_MAX, 1,
                                                 -1};
  Recipe recipe{{5}, {{draw.each(kIndices), draw.each(kIndices), draw.each(kStrides)}}};
  if (draw.digit(2) == 1) add_walk(recipe, 1, 2, 1);
  return recipe.make(draw);
}

RawEntry unusual_entry(Random& random, std::int64_t extent) {
  RawEntry entry = any_range(random, extent);
  const std::int64_t far = entry.stride > 0 ? extent + 2 : -extent - 3;
  switch (random.below(12)) {
    case 0:
    case 1:
    case 2: return shrink_of(random, extent);
    case 3: entry.begin = -far; break;
    case 4: entry.end = far; break;
    case 5: entry.begin_mask = true; break;
    case 6: entry.end_mask = true; break;
    case 7: entry.end = random.one_in(3) ? entry.begin : entry.end; break;
    default: break;
  }
  return entry;
}

// Shrinks, masks, clamps and empty ranges together, at high ranks and around the other entries.
Case mixed_entries(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe{small_shape(random, draw.each(std::array<std::size_t, 5>{3, 5, 4, 5, 6}))};
  std::vector<RawEntry>& entries = recipe.entries;
  for (const std::int64_t extent : recipe.shape) entries.push_back(unusual_entry(random, extent));
  if (random.one_in(4)) entries[random.below(entries.size())] = {.ellipsis = true};
  if (random.one_in(4)) {
    entries.insert(entries.begin() + random.between(0, std::ssize(entries)), {.new_axis = true});
  }
  return recipe.make(draw);
}

// A constant input may be sliced ahead of time, by other code.
Case constant_input(Draw& draw) {
  Case test = ranges_over(draw.random, small_shape(draw.random, 1 + draw.digit(4))).make(draw);
  test.inputs[0]->constant = true;
  return test;
}

// Rows of about 2^k elements, cut from longer ones so that they cannot be merged.
Case cropped_rows(Draw& draw) {
  const std::int64_t beside = draw.each(std::array{0, 1, -1});
  const std::int64_t length = (std::int64_t{32} << draw.digit(9)) + beside;
  const std::int64_t before = draw.digit(2) == 0 ? draw.random.between(0, 1) : 3;
  const std::int64_t after = before == 0 ? 1 : draw.random.between(0, 1);
  return Recipe{{2, before + length + after}, {whole(2), {before, before + length}}}.make(draw);
}

// Every range of a few channels, under enough pixels for a vector loop.
Case channel_ranges(Draw& draw) {
  std::vector<std::pair<std::int64_t, RawEntry>> ranges;
  for (const std::int64_t count : {4, 3, 2, 5, 8}) {
    for (std::int64_t begin = 0; begin < count; ++begin) {
      for (std::int64_t end = begin + 1; end <= count; ++end)
        ranges.emplace_back(count, RawEntry{begin, end});
    }
  }
  const auto [count, range] = draw.each(ranges);
  const std::int64_t pixel_count = draw.random.pick({19, 35, 67});
  Recipe recipe{draw.digit(2) == 0 ? Shape{1, draw.random.between(1, 2)}
                                   : Shape(draw.random.below(2), 2)};
  recipe.shape.push_back(pixel_count);
  for (const std::int64_t extent : recipe.shape) recipe.entries.push_back(whole(extent));
  recipe.shape.push_back(count);
  recipe.entries.push_back(range);
  return recipe.make(draw);
}

// A division by a reciprocal errs first where the span is at or beside a multiple of the stride.
Case stride_multiples(Draw& draw) {
  const auto stride = static_cast<std::int64_t>(2 + draw.digit(256));
  const std::int64_t beside = draw.each(std::array{0, 1, -1});
  const std::int64_t span = stride * draw.random.between(1, stride < 32 ? 40 : 3) + beside;
  const bool backward = draw.random.one_in(4);
  const RawEntry entry =
      backward ? RawEntry{span - 1, -span - 1, -stride} : RawEntry{0, span, stride};
  return Recipe{{span}, {entry}}.make(draw);
}

}  // namespace

Families fast_path_families() {
  const std::vector sizes{kI8, kI16, kF32};
  return {
      {"pixels", "a path for pixels of a few channels, mirrored or strided", pixels,
       for_each_type(sizes, 60, 1)},
      {"channels", "a path that picks, drops or reverses channels", channels,
       for_each_type(sizes, 48, 1)},
      {"wide-strides", "a gather with narrow offsets; a path for one larger stride", wide_strides,
       for_each_type(sizes, 52, 1)},
      {"row-starts", "a head peeled wrongly, at each distance from an aligned address", row_starts,
       for_each_type(sizes, 54, 1)},
      {"long-axis", "an unrolled outer loop; an 8-bit index on any one axis", long_axis,
       for_each_type(sizes, 40, 1)},
      {"int32-limits",
       "an overflow where extreme indices meet extreme strides",
       int32_limits,
       {{kI8, 192, 1}}},
      {"mixed-entries",
       "features that work alone but not together, or not at rank 5 or 6",
       mixed_entries,
       {{kI8, 300, 1}, {kF32, 100, 1}}},
      {"constant-input", "a constant input that is sliced ahead wrongly", constant_input,
       for_each_type({kI8, kI16, kF32, kI32}, 24, 1)},
      {"cropped-rows",
       "a limit on the bytes of one transfer, near a power of two",
       cropped_rows,
       {{kI8, 51, 1}, {kI16, 24, 1}, {kF32, 24, 1}, {kI64, 27, 1}}},
      {"channel-ranges",
       "a path for some channels of each pixel that ignores begin or end",
       channel_ranges,
       {{kI8, 210, 1}, {kUI8, 19, 1}, {kI16, 34, 1}, {kF32, 70, 1}}},
      {"stride-multiples",
       "a length from an inexact division, at each stride to 257",
       stride_multiples,
       {{kI8, 768, 1}}},
  };
}

}  // namespace assay::tfl::strided_slice
