// Families aimed at the shortcuts of an optimized kernel: for constants, blocks and long rows.
#include "vectors/ops/arith/subf/block_families.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"
#include "vectors/ops/arith/subf/hard_pairs.h"

namespace assay::arith::subf {
namespace {

Case hard_row(Draw& draw, std::int64_t length) {
  return hard_case(draw.random, draw.type, {length}, Rounding::to_nearest_even);
}

Case constants(Draw& draw) {
  constexpr std::array kRoundings{Rounding::to_nearest_even, Rounding::downward};
  const std::size_t choice = draw.digit(3);
  const std::int64_t length = draw.each(std::array{19, 131});
  return with_constants(hard_case(draw.random, draw.type, {length}, draw.each(kRoundings)), choice);
}

// A constant that is one special value throughout invites a fold, such as x - 0 to x.
Case constant_splats(Draw& draw) {
  const std::vector<Bits> specials = special_floats(draw.type.format());
  const Bits splat = draw.each(specials);
  const std::size_t choice = draw.digit(2);
  Case test =
      case_of(draw.type, {std::ssize(specials)}, Rounding::to_nearest_even, [&](std::size_t lane) {
        return choice == 0 ? Pair{specials[lane], splat} : Pair{splat, specials[lane]};
      });
  return with_constants(std::move(test), choice);
}

// Aligned blocks in which b, a or both are one value, the two are equal, or one repeats itself.
Case value_blocks(Draw& draw) {
  PairMaker maker(draw.random, draw.type);
  const Bits special = draw.each(special_floats(draw.type.format()));
  const std::size_t width = draw.each(std::array<std::size_t, 2>{8, 64});
  const auto length = static_cast<std::int64_t>(9 * width + 3);
  std::vector<Pair> drawn;
  return case_of(draw.type, {length}, Rounding::to_nearest_even, [&](std::size_t lane) {
    Pair pair = ordinary_pair(maker, 0);
    switch (lane / width) {
      case 1: pair.b = special; break;
      case 2: pair.a = special; break;
      case 3: pair = {special, special}; break;
      case 4: pair = {special, special ^ draw.type.format().sign_mask()}; break;
      case 5: pair.a = pair.b = lane % 8 == 5 ? special : pair.a; break;
      case 6: pair.a = drawn[lane - width].a; break;
      case 7: pair.b = drawn[lane - width].b; break;
      default: break;
    }
    drawn.push_back(pair);
    return pair;
  });
}

// Each round has every remainder modulo 64, and the two together every one modulo 128.
Case long_remainders(Draw& draw) {
  const auto remainder = static_cast<std::int64_t>(1 + draw.digit(64));
  return hard_row(draw, draw.each(std::array{128, 320}) + remainder);
}

Case long_hard_rows(Draw& draw) { return hard_row(draw, draw.each(std::array{1043, 4115, 16403})); }

}  // namespace

Families block_families() {
  const ElementType f16 = ElementType::floating(kHalf);
  const ElementType f64 = ElementType::floating(kDouble);
  const std::vector common{f16, *ElementType::named("bf16"), kF32, f64};
  return {
      {"constants", "a constant operand that is prepared or folded wrongly", constants,
       for_each_type(common, 12, 1)},
      {"constant-splats", "a wrong fold for a constant of one special value", constant_splats,
       for_each_type({f16, kF32}, 40, 1)},
      {"value-blocks", "a shortcut for a block that is uniform, repeated or equal in both operands",
       value_blocks, for_each_type(common, 40, 1)},
      {"long-remainders",
       "a wrong tail after a loop that is unrolled for long rows",
       long_remainders,
       {{f16, 64, 0}, {kF32, 128, 0}, {f64, 64, 0}}},
      {"long-hard-rows", "a path for long rows that mishandles ties or special values",
       long_hard_rows, for_each_type(common, 3, 0)},
  };
}

}  // namespace assay::arith::subf
