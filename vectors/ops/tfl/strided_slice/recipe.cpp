#include "vectors/ops/tfl/strided_slice/recipe.h"

#include <algorithm>
#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/values.h"

namespace assay::tfl::strided_slice {
namespace {

Tensor make_input(Random& random, ElementType type, const Shape& shape) {
  Tensor x(type, shape);
  if ((type == kI8 || type == kUI8 || type == kI16) && !random.one_in(4)) {
    const float scale = random_scale(random, -8, -1);
    const std::int64_t zero_point = type == kI16 ? 0 : random.between(type.min(), type.max());
    x.quantization = Quantization::per_tensor(scale, static_cast<std::int32_t>(zero_point));
  }
  // An odd step visits every byte value before it repeats. Each lap starts anew, or an offset that
  // is wrong by 256 would go unseen.
  Bits value = 0;
  Bits step = 1;
  for (std::size_t lane = 0; lane < x.size(); ++lane, value += step) {
    if (lane % 256 == 0 || type.width() != 8) {
      value = random_bits(random, type);
      step = type.width() == 8 ? random.next() | 1 : 0;
    }
    x.set_bits(lane, value);
  }
  return x;
}

std::int64_t either_spelling(Random& random, std::int64_t index, std::int64_t extent) {
  return index < 0 || (index < extent && random.one_in(3)) ? index - extent : index;
}

}  // namespace

Case Recipe::make(Random& random, ElementType type) const {
  const auto list = [&](std::int64_t RawEntry::* member) {
    Integers values;
    for (const RawEntry& entry : entries) values.push_back(entry.*member);
    return values;
  };
  const auto mask = [&](bool RawEntry::* member) {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) bits |= (entries[i].*member ? 1U : 0U) << i;
    return std::int64_t{static_cast<std::int32_t>(bits)};
  };
  Case test(descriptor());
  test.attributes.set("begin", list(&RawEntry::begin));
  test.attributes.set("end", list(&RawEntry::end));
  test.attributes.set("strides", list(&RawEntry::stride));
  test.attributes.set("begin_mask", mask(&RawEntry::begin_mask));
  test.attributes.set("end_mask", mask(&RawEntry::end_mask));
  test.attributes.set("ellipsis_mask", mask(&RawEntry::ellipsis));
  test.attributes.set("new_axis_mask", mask(&RawEntry::new_axis));
  test.attributes.set("shrink_axis_mask", mask(&RawEntry::shrink));
  test.attributes.set("offset", offset);
  test.inputs.emplace_back(make_input(random, type, shape));
  return test;
}

Shape small_shape(Random& random, std::size_t rank) {
  constexpr std::array kGreatest{9, 9, 7, 5, 4, 3, 3, 2, 2};
  Shape shape = random_shape(random, rank, 2, kGreatest.at(rank));
  if (rank > 1 && random.one_in(4)) shape[random.below(rank)] = 1;
  return shape;
}

RawEntry range_over(Random& random, std::int64_t extent, std::int64_t stride) {
  // Long ranges are likelier than short ones, or the result of a high rank would be one lane.
  const std::int64_t last = std::max<std::int64_t>(extent - 1, 0);
  const std::int64_t low = random.one_in(2) ? 0 : random.between(0, last);
  const std::int64_t high = random.one_in(2) ? last : random.between(low, last);
  return {.begin = either_spelling(random, stride > 0 ? low : high, extent),
          .end = either_spelling(random, stride > 0 ? high + 1 : low - 1, extent),
          .stride = stride,
          .begin_mask = random.one_in(6),
          .end_mask = random.one_in(6)};
}

RawEntry any_range(Random& random, std::int64_t extent) {
  return range_over(random, extent, random.pick({1, 1, 1, 1, 2, 3, -1, -1, -2}));
}

RawEntry shrink_of(Random& random, std::int64_t extent) {
  const std::int64_t begin = either_spelling(random, random.between(0, extent - 1), extent);
  return {.begin = begin,
          .end = random.one_in(2) ? begin + 1 : random.between(-extent - 1, extent + 1),
          .stride = random.pick({1, 1, 1, 2, 5}),
          .end_mask = random.one_in(4),
          .shrink = true};
}

RawEntry whole(std::int64_t extent) { return {.end = extent}; }

RawEntry ignored_numbers(Random& random) {
  if (random.one_in(3)) return {};
  return {random.between(-3, 3), random.between(-3, 3), random.between(-2, 2)};
}

Recipe ranges_over(Random& random, Shape shape) {
  Recipe recipe{std::move(shape)};
  for (const std::int64_t extent : recipe.shape)
    recipe.entries.push_back(any_range(random, extent));
  return recipe;
}

std::vector<ElementType> runtime_types() {
  return {kI8, kF32, kI32, kUI8, kI16, kI64, kI1, ElementType::unsigned_integer(32)};
}

std::vector<Family::Share> weighted_shares(std::size_t standard, std::size_t smoke) {
  std::vector<Family::Share> shares = for_each_type(runtime_types(), standard / 6, 1);
  shares[0] = {kI8, standard, smoke};
  shares[1] = {kF32, standard / 2, smoke / 2};
  return shares;
}

}  // namespace assay::tfl::strided_slice
