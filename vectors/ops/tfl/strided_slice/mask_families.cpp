// Families aimed at the five masks.
#include "vectors/ops/tfl/strided_slice/families.h"
#include "vectors/ops/tfl/strided_slice/recipe.h"

namespace assay::tfl::strided_slice {
namespace {

// Counts through the 8 combinations of three masks at rank 1, the 64 at rank 2, and so on.
Case mask_combinations(Draw& draw) {
  Random& random = draw.random;
  std::size_t rank = 1;
  for (std::size_t patterns = 8; draw.rest >= patterns; patterns *= 8, ++rank)
    draw.rest -= patterns;
  Recipe recipe{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    // The range stays clear of both ends, so that each mask makes a difference.
    const std::int64_t extent = rank > 2 ? 4 : random.between(4, 6);
    RawEntry entry = random.one_in(3) ? RawEntry{extent - 2, 0, -1}
                                      : RawEntry{1, extent - 1, random.pick({1, 1, 2})};
    const bool begin_mask = draw.digit(2) == 1;
    const bool end_mask = draw.digit(2) == 1;
    if (draw.digit(2) == 1) entry = shrink_of(random, extent);
    if (entry.shrink && begin_mask) entry.begin = 0;  // any other index is disputed
    entry.begin_mask = begin_mask;
    entry.end_mask = end_mask;
    recipe.shape.push_back(extent);
    recipe.entries.push_back(entry);
  }
  return recipe.make(draw);
}

Recipe ranges_and_shrinks(Random& random, std::size_t rank, std::uint64_t shrink_odds) {
  Recipe recipe = ranges_over(random, small_shape(random, rank));
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (random.one_in(shrink_odds)) recipe.entries[axis] = shrink_of(random, recipe.shape[axis]);
  }
  return recipe;
}

RawEntry marked(Random& random, bool RawEntry::* mask) {
  RawEntry entry = ignored_numbers(random);
  entry.*mask = true;
  return entry;
}

// Puts an ellipsis in place of at least `least` entries.
void add_ellipsis(Random& random, Recipe& recipe, std::int64_t least, std::int64_t most) {
  const std::int64_t width = random.between(least, most);
  const auto first = recipe.entries.begin() + random.between(0, std::ssize(recipe.entries) - width);
  const auto place = recipe.entries.erase(first, first + width);
  recipe.entries.insert(place, marked(random, &RawEntry::ellipsis));
}

void add_new_axes(Random& random, Recipe& recipe, std::int64_t count) {
  for (; count > 0; --count) {
    const auto place = recipe.entries.begin() + random.between(0, std::ssize(recipe.entries));
    recipe.entries.insert(place, marked(random, &RawEntry::new_axis));
  }
}

void set_mask_bits(Case& test, std::string_view mask, std::uint32_t bits) {
  test.attributes.set(mask,
                      test.attributes.get<std::int64_t>(mask) | static_cast<std::int32_t>(bits));
}

Case shrunk_axes(Draw& draw) {
  Recipe recipe = ranges_and_shrinks(draw.random, 1 + draw.digit(4), 2);
  const std::size_t axis = draw.random.below(recipe.shape.size());
  recipe.entries[axis] = draw.digit(3) == 0 ? RawEntry{.begin = -1, .end = 0, .shrink = true}
                                            : shrink_of(draw.random, recipe.shape[axis]);
  return recipe.make(draw);
}

Case trailing_axes(Draw& draw) {
  Recipe recipe = ranges_and_shrinks(draw.random, 1 + draw.digit(5), 5);
  recipe.entries.resize(draw.random.below(recipe.entries.size()));
  return recipe.make(draw);
}

Case ellipses(Draw& draw) {
  Recipe recipe = ranges_and_shrinks(draw.random, 1 + draw.digit(5), 5);
  add_ellipsis(draw.random, recipe, 1, std::ssize(recipe.entries));
  return recipe.make(draw);
}

Case new_axes(Draw& draw) {
  Recipe recipe = ranges_and_shrinks(draw.random, draw.digit(5), 5);
  if (!recipe.entries.empty() && draw.digit(3) == 2) {
    add_ellipsis(draw.random, recipe, 1, std::ssize(recipe.entries));
  } else if (!recipe.entries.empty() && draw.random.one_in(4)) {
    recipe.entries.pop_back();
  }
  const std::int64_t room = 31 - std::ssize(recipe.entries);
  add_new_axes(draw.random, recipe, draw.random.one_in(20) ? room : draw.random.between(1, 2));
  return recipe.make(draw);
}

Case mask_precedence(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ranges_and_shrinks(random, 1 + draw.digit(3), 5);
  const bool has_ellipsis = draw.digit(2) == 0;
  if (has_ellipsis) add_ellipsis(random, recipe, 1, std::ssize(recipe.entries));
  if (!has_ellipsis || random.one_in(2)) add_new_axes(random, recipe, 1);
  for (RawEntry& entry : recipe.entries) {
    if (!entry.ellipsis && !entry.new_axis) continue;
    entry.new_axis = entry.new_axis || random.one_in(2);
    entry.shrink = !random.one_in(3);
    entry.begin_mask = random.one_in(2);
    entry.end_mask = random.one_in(2);
  }
  return recipe.make(draw);
}

Case high_mask_bits(Draw& draw) {
  Random& random = draw.random;
  const std::size_t rank = 1 + draw.digit(4);
  Recipe recipe = ranges_and_shrinks(random, rank, 5);
  if (draw.digit(4) == 3) recipe.entries.pop_back();
  Case test = recipe.make(draw);
  const auto bits_from = [&](std::size_t first) {
    return static_cast<std::uint32_t>(random.next() << first);
  };
  for (const char* mask : {"begin_mask", "end_mask", "shrink_axis_mask"}) {
    set_mask_bits(test, mask, bits_from(recipe.entries.size()));
  }
  if (random.one_in(2)) set_mask_bits(test, "new_axis_mask", bits_from(rank));
  if (random.one_in(2))
    set_mask_bits(test, "ellipsis_mask", 1U << (rank + random.below(32 - rank)));
  return test;
}

Case shrink_under_begin_mask(Draw& draw) {
  Recipe recipe = ranges_and_shrinks(draw.random, 1 + draw.digit(4), 5);
  const std::size_t axis = draw.random.below(recipe.shape.size());
  recipe.shape[axis] += 1;
  const std::int64_t index = draw.random.between(1, recipe.shape[axis] - 1);
  recipe.entries[axis] = {.begin = index, .end = index + 1, .begin_mask = true, .shrink = true};
  return recipe.make(draw);
}

Case empty_ellipsis(Draw& draw) {
  Recipe recipe = ranges_and_shrinks(draw.random, 1 + draw.digit(4), 5);
  add_ellipsis(draw.random, recipe, 0, 0);
  return recipe.make(draw);
}

Case mask_on_implied_entry(Draw& draw) {
  const std::size_t rank = 2 + draw.digit(3);
  Recipe recipe = ranges_and_shrinks(draw.random, rank, 5);
  recipe.entries.resize(1 + draw.random.below(rank - 1));
  Case test = recipe.make(draw);
  const std::size_t bit = recipe.entries.size() + draw.random.below(rank - recipe.entries.size());
  set_mask_bits(test, draw.each(std::array{"new_axis_mask", "ellipsis_mask"}), 1U << bit);
  return test;
}

}  // namespace

Families mask_families() {
  constexpr std::size_t kToRank2 = 8 + 64;
  constexpr std::size_t kToRank3 = kToRank2 + 512;
  std::vector<Family::Share> combinations = for_each_type(runtime_types(), kToRank2, 0);
  combinations[0] = {kI8, kToRank3 + 4096, 40};
  combinations[1] = {kF32, kToRank3, 8};
  const std::vector<Family::Share> disputed = for_each_type({kI8, kF32}, 40, 4);
  return {
      {"masks", "a mask bit on the wrong axis: every combination of begin, end and shrink",
       mask_combinations, combinations},
      {"shrink", "a shrunk axis that trusts end or the stride", shrunk_axes,
       weighted_shares(360, 12)},
      {"trailing-axes", "one entry assumed for each axis", trailing_axes, weighted_shares(240, 10)},
      {"ellipsis", "mask bits taken to belong to axes, not entries", ellipses,
       weighted_shares(360, 10)},
      {"new-axis", "a new axis that uses up an axis of the input; 16-bit masks", new_axes,
       weighted_shares(360, 16)},
      {"mask-precedence", "the wrong kind for an entry with several bits", mask_precedence,
       weighted_shares(180, 12)},
      {"high-mask-bits", "bits beyond the last entry not ignored", high_mask_bits,
       weighted_shares(180, 8)},
      {"shrink-begin-mask", "disputed, D1", shrink_under_begin_mask, disputed},
      {"empty-ellipsis", "disputed, D2", empty_ellipsis, disputed},
      {"implied-entry-mask", "disputed, D3", mask_on_implied_entry, disputed},
  };
}

}  // namespace assay::tfl::strided_slice
