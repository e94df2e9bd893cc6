#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "reference/numeric/fixed_functions.h"
#include "reference/numeric/single.h"
#include "reference/random/random.h"

namespace assay {
namespace {

TEST(FixedFunctions, GiveTheValuesOfTheManual) {
  constexpr std::array<std::array<std::int64_t, 3>, 8> kRows{{{0, 2147483647, 2147483647},
                                                              {1, 2147483124, 2147483647},
                                                              {1 << 24, 1672462419, 2130836488},
                                                              {1 << 26, 790015308, 2082408382},
                                                              {123456789, 341177383, 2030738432},
                                                              {1 << 30, 242, 1431655762},
                                                              {31 << 26, 0, 1090785342},
                                                              {INT32_MAX, 0, 1073741820}}};
  for (const auto& [a, exponential, reciprocal] : kRows) {
    EXPECT_EQ(fixed_exponential(-a), exponential) << a;
    EXPECT_EQ(fixed_reciprocal(a), reciprocal) << a;
  }
}

TEST(Single, EqualsTheHost) {
  Random random(1, "single");
  const auto any_float = [&] {
    return std::bit_cast<float>(static_cast<std::uint32_t>(random.next()));
  };
  const auto bits = [](float x) { return std::bit_cast<std::uint32_t>(x); };
  for (int i = 0; i < 100000; ++i) {
    const float a = i % 100 == 0 ? -0.0F : any_float();
    const float b = any_float();
    if (!std::isfinite(a) || !std::isfinite(b)) continue;
    ASSERT_EQ(bits(single_product(a, b)), bits(a * b)) << a << " " << b;
    const float x = static_cast<float>(random.between(-1200000, 0)) / 10000;
    ASSERT_EQ(single_exponential(x), static_cast<float>(std::exp(double{x}))) << x;
  }
}

}  // namespace
}  // namespace assay
