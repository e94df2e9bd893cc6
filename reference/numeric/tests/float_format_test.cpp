#include "reference/numeric/float_format.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "reference/core/element_type.h"

namespace assay {
namespace {

TEST(FloatFormat, EveryFiniteCodeIsTheNearestToItsOwnValue) {
  for (const FloatFormat& format : kFloatFormats) {
    for (Bits code = 0; format.width() <= 16 && code >> format.width() == 0; ++code) {
      const std::optional<BinaryNumber> value = value_of(format, code);
      if (!value) continue;
      ASSERT_TRUE(nearest_code(format, *value) == code)
          << format.name << " " << static_cast<int>(code);
    }
  }
}

TEST(FloatFormat, SmallFormatsHaveTheirPublishedLargestValues) {
  const std::map<std::string, double> largest{
      {"f16", 65504},    {"f8E5M2", 57344},     {"f8E4M3", 240},     {"f8E3M4", 15.5},
      {"f8E4M3FN", 448}, {"f8E5M2FNUZ", 57344}, {"f8E4M3FNUZ", 240}, {"f8E4M3B11FNUZ", 30},
      {"f6E2M3FN", 7.5}, {"f6E3M2FN", 28},      {"f4E2M1FN", 6},     {"f8E8M0FNU", 0x1p127}};
  for (const auto& [name, expected] : largest) {
    const FloatFormat& format = ElementType::named(name)->format();
    Bits code = format.magnitude_mask();
    while (!value_of(format, code)) --code;
    const BinaryNumber value = *value_of(format, code);
    EXPECT_EQ(std::ldexp(static_cast<double>(value.significand), value.exponent), expected) << name;
  }
}

TEST(FloatFormat, F80StoresItsLeadingBit) {
  const FloatFormat& f80 = ElementType::named("f80")->format();
  EXPECT_TRUE(nearest_code(f80, {false, 1, 0}) == (Bits{0x3fff} << 64 | Bits{1} << 63));
  EXPECT_TRUE(f80.canonical_nan() == Bits{0x7fffc} << 60);
  EXPECT_FALSE(f80.is_nan(*f80.infinity()));
}

}  // namespace
}  // namespace assay
