#include "reference/numeric/soft_float.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "fuzz/family/values.h"

namespace assay {
namespace {

// The second operand is mostly within a few binades of the first, or rounding would be trivial.
template <typename Float, typename W>
void expect_equal_to_hardware(const FloatFormat& format) {
  const SoftFloat<W> soft(format);
  const auto check = [&](W a, W b) {
    const auto x = std::bit_cast<Float>(a);
    const auto y = std::bit_cast<Float>(b);
    const W expected =
        std::isnan(x - y) ? static_cast<W>(*format.canonical_nan()) : std::bit_cast<W>(x - y);
    ASSERT_EQ(soft.subtract(a, b).result, expected) << std::hex << a << " - " << b;
    ASSERT_EQ(soft.less(a, b), x < y) << std::hex << a << " < " << b;
  };
  for (const Bits a : special_floats(format)) {
    for (const Bits b : special_floats(format)) check(static_cast<W>(a), static_cast<W>(b));
  }
  Random random(0, format.name);
  for (int i = 0; i < 300000 && !testing::Test::HasFailure(); ++i) {
    const auto a = static_cast<W>(random.next());
    const auto noise = static_cast<W>(random.next());
    const W near = a ^ (noise >> random.below(format.width()));
    const auto zeros = random.below(format.fraction_bits);
    check(a, static_cast<W>(near >> zeros << zeros));
    check(a, soft.negate(near));
  }
}

TEST(SoftFloat, SubtractsSinglesAsTheHardwareDoes) {
  expect_equal_to_hardware<float, std::uint32_t>(kSingle);
}

TEST(SoftFloat, SubtractsDoublesAsTheHardwareDoes) {
  expect_equal_to_hardware<double, std::uint64_t>(kDouble);
}

TEST(SoftFloat, SubtractsEveryPairOfAnEightBitFormatToTheNearestCode) {
  const FloatFormat& format = ElementType::named("f8E4M3")->format();
  const auto scaled = [](const BinaryNumber& x) {
    return static_cast<std::int64_t>(x.significand << (x.exponent + 16)) * (x.negative ? -1 : 1);
  };
  for (std::uint32_t pair = 0; pair < 65536; ++pair) {
    const auto a = value_of(format, pair >> 8);
    const auto b = value_of(format, pair & 0xff);
    if (!a || !b || scaled(*a) == scaled(*b)) continue;
    const std::int64_t exact = scaled(*a) - scaled(*b);
    const Bits nearest =
        *nearest_code(format, {exact < 0, static_cast<Bits>(std::abs(exact)), -16});
    ASSERT_EQ(SoftFloat<std::uint32_t>(format).subtract(pair >> 8, pair & 0xff).result, nearest)
        << pair;
  }
}

}  // namespace
}  // namespace assay
