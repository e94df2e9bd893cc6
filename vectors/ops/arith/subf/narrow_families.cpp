#include "vectors/ops/arith/subf/narrow_families.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "vectors/cases/values.h"
#include "vectors/ops/arith/subf/hard_pairs.h"

namespace assay::arith::subf {
namespace {

using enum Rounding;
using Shares = std::vector<Family::Share>;

constexpr std::array kDirected{downward, upward, toward_zero};

Shares shares(std::initializer_list<std::string_view> types, std::size_t count) {
  Shares all;
  for (const std::string_view type : types) all.push_back({*ElementType::named(type), count, 0});
  return all;
}

Shares in_hardware(std::size_t count) { return shares({"f32", "f16", "bf16", "f64"}, count); }
Shares in_wide_types(std::size_t count) {
  return shares({"f32", "f16", "bf16", "tf32", "f64", "f80", "f128"}, count);
}

Shares with_smoke(Shares all) {
  all[0].smoke = 1;
  return all;
}

Case row_of(ElementType type, Rounding rounding, const std::vector<Pair>& pairs) {
  return case_of(type, {std::ssize(pairs)}, rounding,
                 [&](std::size_t lane) { return pairs[lane]; });
}

// From the first gap that can set the sticky bit, to where the operand is all in it.
constexpr int kFirstGap = 2;
std::size_t gap_count(ElementType type) { return type.format().fraction_bits + 2; }

Case one_gap(Draw& draw) {
  const int gap = kFirstGap + static_cast<int>(draw.digit(gap_count(draw.type)));
  const Rounding rounding = draw.digit(3) == 2 ? draw.random.pick(kDirected) : to_nearest_even;
  PairMaker maker(draw.random, draw.type);
  return case_of(draw.type, {4 * std::int64_t{kDecidingWays}}, rounding, [&](std::size_t lane) {
    const auto bit = static_cast<int>(lane < 2 * kDecidingWays ? 0 : draw.random.below(gap - 1));
    return deciding_bit(maker, gap, bit, lane % kDecidingWays, rounding);
  });
}

Case every_gap_and_bit(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  const std::size_t way = draw.digit(kDecidingWays);
  std::vector<Pair> pairs;
  for (int gap = kFirstGap; gap < kFirstGap + static_cast<int>(gap_count(draw.type)); ++gap) {
    for (int bit = 0; bit < gap - 1; ++bit)
      pairs.push_back(deciding_bit(maker, gap, bit, way, to_nearest_even));
  }
  return row_of(draw.type, to_nearest_even, pairs);
}

Case far_gaps(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  const Rounding rounding = draw.digit(2) == 0 ? to_nearest_even : draw.each(kDirected);
  return case_of(draw.type, {35}, rounding, [&](std::size_t) { return far_apart(maker, 0); });
}

Case every_binade(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  return case_of(draw.type, {maker.top_binade() + 1}, to_nearest_even,
                 [&](std::size_t lane) { return in_binade(maker, static_cast<int>(lane)); });
}

Case nan_bits(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  const FloatFormat& format = draw.type.format();
  const bool is_first = draw.digit(2) == 0;
  const bool meets_infinity = draw.digit(2) == 1;
  return case_of(draw.type, {format.fraction_bits}, to_nearest_even, [&](std::size_t lane) {
    const Bits sign = draw.random.one_in(2) ? format.sign_mask() : 0;
    const Bits nan = sign | *format.infinity() | Bits{1} << lane;
    const Bits other = meets_infinity ? *format.infinity() : ordinary_pair(maker, 0).a;
    return is_first ? Pair{nan, other} : Pair{other, nan};
  });
}

Pair with_non_finite(PairMaker& make, int /*unused*/) {
  const Bits special =
      make.random.pick({*make.format().infinity(), make.format().magnitude_mask()});
  const Bits other = make.random.one_in(3) ? special : ordinary_pair(make, 0).a;
  return make.random.one_in(2) ? Pair{special, other} : Pair{other, special};
}

constexpr std::array kSlowPaths{subnormal_border, overflow_border, with_zero, with_non_finite};

// A stride of 33 puts the hard lane, alone, at each place of a vector of up to 32 lanes.
Case lone_lanes(Draw& draw) {
  constexpr std::int64_t kStride = 33;
  PairMaker maker(draw.random, draw.type);
  const auto hard_pair = draw.each(kSlowPaths);
  return case_of(draw.type, {kStride * (kStride - 1)}, to_nearest_even, [&](std::size_t lane) {
    if (lane % kStride != 0) return in_binade(maker, maker.top_binade() - 4);
    return hard_pair(maker, static_cast<int>(draw.random.between(0, maker.fraction_bits)));
  });
}

// Just past what 8 bits count in the narrow types, where that makes a small case, and else 16.
Case long_row(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  const std::int64_t limit = draw.type.width() <= 8 ? 256 : 65536;
  return case_of(draw.type, {limit + draw.random.between(1, 15)}, to_nearest_even,
                 [&](std::size_t) { return ordinary_pair(maker, 0); });
}

Case matrices(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  Shape shape = random_shape(draw.random, 2 + draw.digit(4), 2, 2);
  const std::size_t long_axis = draw.digit(2) == 0 ? shape.size() - 1 : 0;
  shape[long_axis] = draw.random.between(5, 19);
  const Rounding rounding = draw.digit(2) == 0 ? to_nearest_even : draw.random.pick(kDirected);
  return case_of(draw.type, shape, rounding, [&](std::size_t) { return ordinary_pair(maker, 0); });
}

}  // namespace

Families narrow_families() {
  Shares each_gap = in_hardware(0);
  for (Family::Share& share : each_gap) share.standard = 3 * gap_count(share.type);
  Shares long_rows = shares({"f8E5M2", "f8E4M3FN"}, 2);
  long_rows.push_back({kF32, 1, 0});
  return {
      {"deciding-bit", "a sticky bit lost at one gap, on one path", one_gap, with_smoke(each_gap)},
      {"every-deciding-bit", "one bit left out of the sticky bit, at any gap", every_gap_and_bit,
       in_wide_types(kDecidingWays)},
      {"far-gaps", "a shift count or an exponent difference that wraps", far_gaps,
       with_smoke(in_wide_types(12))},
      {"every-binade", "a fault at one exponent, as in a table", every_binade,
       shares({"f32", "f16", "bf16", "tf32", "f64"}, 3)},
      {"nan-bits", "a test for NaN that misses one bit of the payload", nan_bits,
       with_smoke(in_wide_types(4))},
      {"lone-lanes", "a fast path that overlooks one hard lane in a vector", lone_lanes,
       in_hardware(2 * kSlowPaths.size())},
      {"long-rows", "a count of lanes kept in 8 or 16 bits", long_row, long_rows},
      {"matrices", "rows with tails; a rounding that one rank forgets", matrices,
       shares({"f32", "f16"}, 16)},
  };
}

}  // namespace assay::arith::subf
