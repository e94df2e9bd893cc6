// Families aimed at the special loops of an optimized kernel, and at features in combination.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <vector>

#include "fuzz/ops/tfl/strided_slice/families.h"
#include "fuzz/ops/tfl/strided_slice/recipe.h"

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
  };
}

}  // namespace assay::tfl::strided_slice
