// Families aimed at the arithmetic of begin, end and strides.
#include "vectors/ops/tfl/strided_slice/families.h"
#include "vectors/ops/tfl/strided_slice/recipe.h"

namespace assay::tfl::strided_slice {
namespace {

constexpr std::array<std::int64_t, 4> kExtents{4, 1, 0, 5};
constexpr std::array<std::int64_t, 6> kStrides{1, -1, 2, -2, 3, -3};

// From two before the first negative index to two past the end.
constexpr std::size_t indices_around(std::int64_t extent) { return 2 * extent + 5; }
constexpr std::size_t ranges_around(std::int64_t extent) {
  return indices_around(extent) * indices_around(extent) * kStrides.size();
}

Case one_axis(Draw& draw) {
  std::size_t position = 0;
  for (; draw.rest >= ranges_around(kExtents.at(position)); ++position) {
    draw.rest -= ranges_around(kExtents[position]);
  }
  const std::int64_t extent = kExtents[position];
  draw.rest = draw.rest * 97 % ranges_around(extent);  // so that any first few are varied
  const auto index = [&] {
    return static_cast<std::int64_t>(draw.digit(indices_around(extent))) - extent - 2;
  };
  return Recipe{{extent}, {{index(), index(), draw.each(kStrides)}}}.make(draw);
}

// Ranges over a shape of rank 1 to 4, with `change` applied to one entry.
template <typename Change>
Case with_one_entry(Draw& draw, Change change) {
  Recipe recipe = ranges_over(draw.random, small_shape(draw.random, 1 + draw.digit(4)));
  const std::size_t axis = draw.random.below(recipe.shape.size());
  change(recipe.entries[axis], recipe.shape[axis]);
  return recipe.make(draw);
}

Case ranks(Draw& draw) {
  return ranges_over(draw.random, small_shape(draw.random, draw.digit(9))).make(draw);
}

Case negative_strides(Draw& draw) {
  Recipe recipe{small_shape(draw.random, 1 + draw.digit(4))};
  for (const std::int64_t extent : recipe.shape) {
    const std::int64_t stride = draw.random.pick({-1, -1, -1, -2, -3, 1});
    recipe.entries.push_back(range_over(draw.random, extent, stride));
  }
  return recipe.make(draw);
}

Case clamping(Draw& draw) {
  Random& random = draw.random;
  return with_one_entry(draw, [&](RawEntry& entry, std::int64_t extent) {
    // Also numbers that look small in 8 or 16 bits, and that a second wrap would bring in range.
    const auto beyond = [&](bool above) {
      const auto far =
          random.pick<std::int64_t>({extent + 1, extent + 2, 2 * extent - 1, 2 * extent, 257, 32768,
                                     65537, INT32_MAX - 1, INT32_MAX});
      return above ? far : -far - 1;
    };
    const std::uint64_t which = random.below(3);
    if (which != 0) entry.begin = beyond(entry.stride < 0);
    if (which != 1) entry.end = beyond(entry.stride > 0);
    entry.begin_mask = entry.end_mask = false;
  });
}

Case huge_strides(Draw& draw) {
  Random& random = draw.random;
  return with_one_entry(draw, [&](RawEntry& entry, std::int64_t extent) {
    const auto size = random.pick<std::int64_t>({extent, extent + 1, 128, 257, 32768, 65536, 65537,
                                                 1 << 24, 1 << 30, INT32_MAX - 1, INT32_MAX});
    entry = range_over(random, extent, random.one_in(12) ? INT32_MIN : random.either_sign(size));
  });
}

Case empty_range(Draw& draw) {
  Random& random = draw.random;
  return with_one_entry(draw, [&](RawEntry& entry, std::int64_t extent) {
    const std::int64_t low = random.between(0, extent - 1);
    const std::int64_t high = random.one_in(2) ? low : random.between(low, extent - 1);
    entry = {entry.stride > 0 ? high : low, entry.stride > 0 ? low : high, entry.stride};
    if (random.one_in(8))
      entry =
          entry.stride > 0 ? RawEntry{INT32_MAX, INT32_MIN, 2} : RawEntry{INT32_MIN, INT32_MAX, -2};
  });
}

Case zero_extent(Draw& draw) {
  return with_one_entry(draw, [](RawEntry& /*kept*/, std::int64_t& extent) { extent = 0; });
}

// What a converter emits most, and what a delegate takes over.
Case unit_strides(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe{small_shape(random, 1 + draw.digit(4))};
  for (const std::int64_t extent : recipe.shape) {
    recipe.entries.push_back(range_over(random, extent, 1));
    if (random.one_in(12)) recipe.entries.back().begin = random.between(-2 * extent, extent);
  }
  return recipe.make(draw);
}

Case offset(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe{.shape = small_shape(random, 1 + draw.digit(4)), .offset = true};
  for (const std::int64_t extent : recipe.shape) {
    const std::int64_t stride = extent > 1 ? random.pick({1, 1, 2, -1, -2}) : 1;
    const bool masked = random.one_in(5);
    const std::int64_t first = stride > 0 ? 0 : extent - 1;
    const std::int64_t start = masked ? first : random.between(stride > 0 ? 0 : 1, extent - 1);
    const std::int64_t stop =
        stride > 0 ? random.between(start + 1, extent) : random.between(0, start - 1);
    const std::int64_t begin =
        masked ? random.between(0, extent) : start - random.pick<std::int64_t>({0, extent});
    const RawEntry range{begin, random.one_in(20) ? 0 : stop - start, stride, masked};
    recipe.entries.push_back(random.one_in(8) ? shrink_of(random, extent) : range);
  }
  return recipe.make(draw);
}

}  // namespace

Families index_families() {
  constexpr std::size_t kEveryExtent =
      ranges_around(4) + ranges_around(1) + ranges_around(0) + ranges_around(5);
  return {
      {"one-axis",
       "any slip in wrapping, clamping or counting: every small range",
       one_axis,
       {{kI8, kEveryExtent, 60}, {kF32, ranges_around(4), 20}}},
      {"ranks", "wrong padding to a fixed rank: ranks 0 to 8", ranks, weighted_shares(540, 18)},
      {"unit-strides", "a fast path for stride 1 that wraps or clamps differently", unit_strides,
       weighted_shares(480, 12)},
      {"negative-strides", "index 0 dropped; forward bounds used backward", negative_strides,
       weighted_shares(480, 12)},
      {"clamping", "an index wrapped twice, not clamped, or cut to 16 bits", clamping,
       weighted_shares(480, 16)},
      {"huge-strides", "a 32-bit index or product that overflows", huge_strides,
       weighted_shares(360, 16)},
      {"empty-range", "a negative length; a loop that always runs once", empty_range,
       weighted_shares(240, 8)},
      {"zero-extent", "clamping to an axis that has no elements", zero_extent,
       weighted_shares(120, 4)},
      {"offset", "offset ignored, or taken as a count", offset, weighted_shares(300, 12)},
  };
}

}  // namespace assay::tfl::strided_slice
