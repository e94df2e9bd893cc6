#include "reference/numeric/soft_float.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "vectors/cases/values.h"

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
    ASSERT_EQ(soft.subtract(a, b, Rounding::to_nearest_even).result, expected)
        << std::hex << a << " - " << b;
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
    check(a, near ^ static_cast<W>(format.sign_mask()));
  }
}

TEST(SoftFloat, SubtractsSinglesAsTheHardwareDoes) {
  expect_equal_to_hardware<float, std::uint32_t>(kSingle);
}

TEST(SoftFloat, SubtractsDoublesAsTheHardwareDoes) {
  expect_equal_to_hardware<double, std::uint64_t>(kDouble);
}

}  // namespace
}  // namespace assay
