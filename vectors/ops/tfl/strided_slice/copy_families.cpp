// Families aimed at the copying loops.
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/strided_slice/families.h"
#include "vectors/ops/tfl/strided_slice/recipe.h"

namespace assay::tfl::strided_slice {
namespace {

// Half of the rows touch an end of the input, where a vector load would overshoot.
Case long_rows(Draw& draw) {
  Random& random = draw.random;
  const std::size_t position = draw.digit(kRowLengths);
  const std::int64_t length = row_length(position);
  constexpr std::array kStrides{1, -1, 2, -2, 3, 4};
  const std::int64_t stride = kStrides[(draw.digit(kStrides.size()) + position) % kStrides.size()];
  const std::int64_t span = (length - 1) * std::abs(stride) + 1;
  const std::int64_t before = random.one_in(2) ? 0 : random.between(1, 3);
  const std::int64_t extent = before + span + (random.one_in(2) ? 0 : random.between(1, 3));
  Recipe recipe{{extent}, {{before, before + span, stride}}};
  if (stride < 0) recipe.entries[0] = {before + span - 1, before - 1 - extent, stride};
  if (length < 256 && random.one_in(2)) {
    recipe.shape.insert(recipe.shape.begin(), 2);
    recipe.entries.insert(recipe.entries.begin(), any_range(random, 2));
  }
  return recipe.make(draw);
}

// Each axis is whole, or just short of it, so that merging it with a neighbour is almost right.
Case merged_axes(Draw& draw) {
  Random& random = draw.random;
  const std::size_t rank = 2 + draw.digit(3);
  Recipe recipe{small_shape(random, rank)};
  if (random.one_in(3)) recipe.shape.back() = random.between(5, 20);
  const std::size_t usual = random.one_in(5) ? 0 : 1;
  for (const std::int64_t extent : recipe.shape) {
    const RawEntry reversed{-1, -extent - 1, -1};
    const std::int64_t last = std::max<std::int64_t>(extent - 1, 1);
    const std::array near_whole{reversed,
                                whole(extent),
                                RawEntry{0, last},
                                RawEntry{extent - last, extent},
                                RawEntry{0, extent, 2},
                                shrink_of(random, extent)};
    recipe.entries.push_back(
        near_whole[random.one_in(2) ? random.below(near_whole.size()) : usual]);
  }
  return recipe.make(draw);
}

Case large(Draw& draw) {
  static const std::vector<Recipe> recipes{
      {{70001}, {{1, 70000}}},
      {{66000}, {{-1, -66001, -1}}},
      {{1, 96, 96, 8}, {whole(1), {4, 92}, {3, 95}, whole(8)}},
      {{3, 40000}, {{2, 0, -1}, {33000, 40000, 3}}},
      {{66000, 2}, {whole(66000), {1, 2}}},
      {{1, 160, 160, 3}, {whole(1), {0, 160, 2}, {1, 160, 2}, {-1, -4, -1}}},
      {{140000}, {{5, 140000, 66000}}},
      {{300, 260}, {{.begin = 290, .shrink = true}, {259, 0, -1}}}};
  return draw.each(recipes).make(draw);
}

Case special_values(Draw& draw) {
  const std::vector<Bits> specials = special_floats(draw.type.format());
  const std::int64_t extent = draw.random.between(24, 80);
  const RawEntry entry{
      .stride = draw.each(std::array{1, -1, 2}), .begin_mask = true, .end_mask = true};
  Case test = Recipe{{extent}, {entry}}.make(draw);
  Tensor& x = *test.inputs[0];
  for (std::size_t lane = 0; lane < x.size(); ++lane) x.set_bits(lane, draw.random.pick(specials));
  return test;
}

Case any_type(Draw& draw) {
  Shape shape = small_shape(draw.random, 1 + draw.digit(4));
  if (shape.size() < 3) shape.back() = draw.random.between(2, 70);
  return ranges_over(draw.random, shape).make(draw);
}

std::vector<ElementType> other_types() {
  std::vector<ElementType> types;
  for (const char* name : {"ui16", "ui64", "i4", "si8", "i24", "i128", "index"}) {
    types.push_back(*ElementType::named(name));
  }
  for (const FloatFormat& format : kFloatFormats) {
    if (format.name != kSingle.name) types.push_back(ElementType::floating(format));
  }
  return types;
}

}  // namespace

Families copy_families() {
  return {
      {"long-rows",
       "a wrong tail, or a load past the row, at every length and small stride",
       long_rows,
       {{kI8, 6 * kRowLengths, 6},
        {kF32, 6 * kRowLengths, 3},
        {kI16, 3 * kRowLengths, 3},
        {kI64, 3 * kRowLengths, 3},
        {kUI8, kRowLengths, 0},
        {kI32, kRowLengths, 0}}},
      {"merged-axes", "axes merged that are not contiguous", merged_axes, weighted_shares(600, 12)},
      {"large", "a narrow counter or offset", large, for_each_type({kI8, kF32, kI16}, 8, 0)},
      {"special-values", "a copy through float arithmetic: NaN quieted, -0 or subnormals lost",
       special_values,
       for_each_type({kF32, ElementType::floating(kHalf), ElementType::floating(kBrainFloat),
                      ElementType::floating(kDouble)},
                     30, 2)},
      {"any-type", "a wrong element size", any_type, for_each_type(other_types(), 24, 1)},
  };
}

}  // namespace assay::tfl::strided_slice
