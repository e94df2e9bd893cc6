#include "reference/numeric/fixed_point.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

namespace assay {
namespace {

using Pair = std::pair<std::int64_t, std::int64_t>;

Pair encoded(double ratio) {
  const Multiplier<std::int64_t> multiplier = encode_multiplier(ratio);
  return {multiplier.significand, multiplier.exponent};
}

TEST(FixedPoint, EncodesAMultiplierAtItsEdges) {
  EXPECT_EQ(encoded(0.5), Pair(1 << 30, 0));
  EXPECT_EQ(encoded(0.5 + 0x1p-32), Pair((1 << 30) + 1, 0));  // a tie goes away from zero
  EXPECT_EQ(encoded(1 - 0x1p-33), Pair(1 << 30, 1));          // it rounds up to 2^31
  EXPECT_EQ(encoded(0x1p-32), Pair(1 << 30, -31));
  EXPECT_EQ(encoded(0x1.fp-33), Pair(0, 0));
  EXPECT_EQ(encoded(0), Pair(0, 0));
}

TEST(FixedPoint, RescalingRoundsTwice) {
  const Multiplier<std::int64_t> quarter = encode_multiplier(0.25);
  EXPECT_EQ(rescale<std::int64_t>(1, quarter).result, 1);
  EXPECT_EQ(rescale<std::int64_t>(-1, quarter).result, 0);
  EXPECT_EQ(rescale<std::int64_t>(-2, quarter).result, -1);
}

RC_GTEST_PROP(FixedPoint, RoundingShiftIsTheLibrarysRound, (std::int32_t x)) {
  const int shift = *rc::gen::inRange(0, 32);
  const double quotient = std::ldexp(x, -shift);
  RC_ASSERT(rounding_shift<std::int64_t>(x, shift) == std::llround(quotient));
  RC_ASSERT(round_half_away(quotient) == std::llround(quotient));
}

}  // namespace
}  // namespace assay
