#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "reference/affine/fold.h"
#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "vectors/cases/affine/maps.h"
#include "vectors/tests/cases.h"

namespace assay::affine {
namespace {

using testing::HasSubstr;

Map map_of(const std::string& source) { return parse_or_throw(source, "test"); }

std::string error_of(const std::string& source) {
  const auto result = parse(source);
  const auto* error = std::get_if<ParseError>(&result);
  return error ? error->describe(source, true) : "no error";
}

std::string repeated(const std::string& piece, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += piece;
  return all;
}

std::string value_of(const std::string& source, const Point& point) {
  const auto values = evaluate(map_of(source), point);
  return values ? describe_values(map_of(source), *values) : "undefined";
}

TEST(AffineText, ReadsWhatIsPastedFromAFile) {
  EXPECT_EQ(to_text(map_of("\xef\xbb\xbf// tiles\r\n#map-1 = affine_map<(i, mod)[N] -> (i + N, // "
                           "rows\r\n mod mod 0x10)>\r\n")),
            "(d0, d1)[s0] -> (d0 + s0, d1 mod 16)");
  EXPECT_EQ(to_text(map_of("affine_set<(i)[N] : (i <= N, i >= 0, i == 3)>")),
            "(d0)[s0] : (s0 - d0 >= 0, d0 >= 0, d0 - 3 == 0)");
}

TEST(AffineText, MinusBindsTightestAndOperatorsGroupLeft) {
  EXPECT_EQ(value_of("(i) -> (-i floordiv 2, 0 - i floordiv 2, 2 * i mod 4, 9 - i - 1)", {3}),
            "(-2, -1, 2, 5)");
}

TEST(AffineText, AnErrorShowsItsPlace) {
  EXPECT_EQ(error_of("(i, j) ->\n (i * j)"),
            "2:5: not affine: both factors have dims\n   (i * j)\n      ^");
  EXPECT_THAT(error_of("(i) -> (i % 2)"),
              HasSubstr("1:11: expected \",\" or \")\"; the divisions are"));
  EXPECT_THAT(error_of("(i, i) -> (i)"), HasSubstr("declared twice"));
  EXPECT_THAT(error_of("(i) : (i > 0)"), HasSubstr("expected \">=\""));
  EXPECT_THAT(error_of("(i) -> (i) (i) -> (i)"), HasSubstr("expected the end"));
  EXPECT_EQ(error_of("(i, j) -> ((i - i) * j)"), "no error");
}

TEST(AffineText, LimitsAreRefusedWithoutRecursing) {
  EXPECT_THAT(error_of("(i) -> (" + repeated("(", 500000)), HasSubstr("limit of depth"));
  EXPECT_THAT(error_of("(i) -> (" + repeated("-", 500000)), HasSubstr("limit of depth"));
  EXPECT_THAT(error_of("(i) -> (i" + repeated(" + i", 5000) + ")"), HasSubstr("limit of depth"));
  EXPECT_THAT(error_of("(i) -> (i" + repeated(", i", 30000) + ")"), HasSubstr("20000 nodes"));
  EXPECT_THAT(error_of(repeated(" ", 2000000)), HasSubstr("1 MiB"));
  EXPECT_EQ(value_of("(i) -> (i" + repeated(" + i", 498) + ")", {1}), "499");
}

TEST(AffineValues, AreUnboundedAndNeedEveryDivisorPositive) {
  EXPECT_EQ(
      value_of("(i) -> (i * 4294967296 * 4294967296 - 1, (i * 4294967297 * 4294967297) mod 3)",
               {1}),
      "(18446744073709551615, 1)");
  EXPECT_EQ(value_of("(i) -> (i floordiv 2, i ceildiv 2, i mod 2, -i)", {INT64_MIN}),
            "(-4611686018427387904, -4611686018427387904, 0, 9223372036854775808)");
  EXPECT_EQ(value_of("(i)[n] -> ((i mod n) * 0)", {1, 0}), "undefined");
  EXPECT_EQ(value_of("(i) : (i mod 2 == 0, i >= 0)", {-2}), "outside");
}

RC_GTEST_PROP(AffineValues, IntegersAgreeWith128BitArithmetic, (std::int64_t a, std::int64_t b)) {
  const std::int64_t c = *rc::gen::positive<std::int64_t>();
  const __int128 product = static_cast<__int128>(a) * b;
  RC_ASSERT((Integer(a) * b + a - Integer(b) * a) == a);
  RC_ASSERT(mod(Integer(a) * b, c).narrow() == static_cast<std::int64_t>((product % c + c) % c));
  RC_ASSERT((Integer(a) * b < c) == (product < c));
}

RC_GTEST_PROP(AffineText, PrintingAndFoldingKeepEveryValue, ()) {
  Random random = *any_random();
  const Map map = kSpace.with(
      {random_expr(random, 5, Purity::semi_affine), near_miss(random, Purity::semi_affine)});
  const Point point{random.between(-50, 50), random.between(-50, 50), random.between(1, 9),
                    random.between(1, 9)};
  const auto values = evaluate(map, point);
  RC_ASSERT(evaluate(map_of(to_text(map)), point) == values);
  RC_ASSERT(!values || evaluate(fold(map), point) == values);
}

}  // namespace
}  // namespace assay::affine
