#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <openssl/sha.h>
#include <rapidcheck/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "reference/core/sweep.h"
#include "reference/lane/floats.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/descriptors.h"
#include "vectors/ops/arith/subf/rounding.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay::arith::subf {
namespace {

Case pair_of(std::string_view type, Bits a, Bits b, const Words& flags = {},
             const std::string& rounding = "to_nearest_even") {
  Case test(descriptor());
  for (const Bits bits : {a, b})
    test.inputs.emplace_back(Tensor(*ElementType::named(type), {}))->set_bits(0, bits);
  test.attributes.set("fastmath", flags);
  test.attributes.set("rounding", rounding);
  return test;
}

std::string allowed(const Case& test, const char* profile = "tflite") {
  const Expectation expected = descriptor().evaluate(test, find_profile(profile), nullptr);
  return std::get<ExpectedOutputs>(expected).at(0).describe_lane(0);
}

std::string table_hash(const std::string& type, const std::string& rounding) {
  Case swept = pair_of(type, 0, 0, {}, rounding);
  swept.sweep = {0, std::uint64_t{1} << (2 * swept.inputs[0]->type().width())};
  const ExpectedTensor expected = expected_of(lanes_of_sweep(swept, 0, swept.sweep->count));
  Tensor table = expected.tensor();
  for (const Freedom& freedom : expected.freedoms())
    table.set_bits(freedom.lane, *table.type().format().canonical_nan());
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(table.bytes().data(), table.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

TEST(Subf, GivesEveryRecordedTableOfTheSmallFloats) {
  const auto recorded =
      nlohmann::json::parse(std::ifstream("vectors/recorded/float/small-floats.json"));
  int tables = 0;
  for (const auto& [type, entry] : recorded.at("types").items()) {
    nlohmann::json hashes = entry.value("other_roundings", nlohmann::json::object());
    hashes["to_nearest_even"] = entry.at("sha256");
    for (const auto& [rounding, hash] : hashes.items()) {
      EXPECT_EQ(table_hash(type, rounding), hash.get<std::string>()) << type << " " << rounding;
      ++tables;
    }
  }
  EXPECT_EQ(tables, 51);
}

TEST(Subf, GivesTheRightValueWhereRealCodeDidNot) {
  EXPECT_TRUE(result_of(pair_of("f64", 0x3ff0000000000000, 0x3de0000000000001)).bits(0) ==
              0x3feffffffff00000);
  EXPECT_EQ(allowed(pair_of("f4E2M1FN", 0x5, 0x1)), "2 (0x4)");
  EXPECT_EQ(allowed(pair_of("f4E2M1FN", 0x8, 0x0)), "-0 (0x8)");
  EXPECT_EQ(allowed(pair_of("f8E8M0FNU", 0x82, 0x7f)), "8 (0x82)");
  EXPECT_TRUE(result_of(pair_of("f8E8M0FNU", 0x01, 0x00)).bits(0) == 0);
}

TEST(Subf, FlagsFreeOnlyTheirOwnLanes) {
  EXPECT_EQ(allowed(pair_of("f16", 0x7e00, 0x3c00)), "any NaN");
  EXPECT_EQ(allowed(pair_of("f16", 0x7e00, 0x3c00, {"ninf", "nsz"})), "any NaN");
  EXPECT_EQ(allowed(pair_of("f16", 0x7c00, 0x7c00, {"nnan"})), "anything");
  EXPECT_EQ(allowed(pair_of("f16", 0x7c00, 0x3c00, {"nnan"})), "inf (0x7c00)");
  EXPECT_EQ(allowed(pair_of("f16", 0x7bff, 0xfbff, {"ninf"})), "anything");
  EXPECT_EQ(allowed(pair_of("f16", 0x7bff, 0xfbff, {"ninf"}, "toward_zero")), "65504 (0x7bff)");
  EXPECT_EQ(allowed(pair_of("f8E4M3FN", 0x7e, 0xd9, {"nnan"})), "anything");
  EXPECT_EQ(allowed(pair_of("f16", 0x3c00, 0x3c00, {"fast"})), "0 (0x0000) or -0 (0x8000)");
  EXPECT_EQ(allowed(pair_of("f16", 0x3c00, 0x3c00, {"reassoc", "afn"})), "0 (0x0000)");
  EXPECT_EQ(allowed(pair_of("f8E4M3FNUZ", 0x40, 0x40, {"nsz"})), "0 (0x00)");
}

TEST(Subf, AnUnsignedDifferenceThatIsNotPositiveBindsNobody) {
  EXPECT_EQ(allowed(pair_of("f8E8M0FNU", 0x7f, 0x7f)), "anything");
  EXPECT_EQ(allowed(pair_of("f8E8M0FNU", 0x7f, 0x80)), "anything");
  EXPECT_EQ(allowed(pair_of("f8E8M0FNU", 0x7f, 0xff)), "any NaN");
}

TEST(Subf, FlushesOperandsAndResultsAndKeepsTheirSigns) {
  const char* flush = "flush-subnormals";
  EXPECT_EQ(allowed(pair_of("f32", 0x00000001, 0), flush), "0 (0x00000000)");
  EXPECT_EQ(allowed(pair_of("f32", 0x00800000, 0x00800001), flush), "-0 (0x80000000)");
  EXPECT_EQ(allowed(pair_of("f16", 0x0400, 0x8001), flush), allowed(pair_of("f16", 0x0400, 0)));
  EXPECT_EQ(allowed(pair_of("f8E4M3FNUZ", 0x08, 0x09), flush), "0 (0x00)");
}

TEST(Subf, StrictNanAllowsThreePayloadsInEitherSign) {
  EXPECT_EQ(allowed(pair_of("f16", 0x7c00, 0x7c00), "strict-nan"), "nan (0x7e00) or nan (0xfe00)");
  EXPECT_EQ(allowed(pair_of("f16", 0x0001, 0xfc01), "strict-nan+flush-subnormals"),
            "nan (0x7e00) or nan (0xfe00) or nan (0x7e01) or nan (0xfe01) or nan (0x7c01) or "
            "nan (0xfc01)");
}

RC_GTEST_PROP(Subf, SwappingOperandsAndDirectionNegates, ()) {
  Case test = *valid_case(descriptor());
  const FloatFormat format = test.inputs[0]->type().format();
  RC_PRE(!format.exponent_only);
  const ExpectedTensor forward = expected_of(test);
  std::swap(test.inputs[0], test.inputs[1]);
  if (rounding_of(test) == Rounding::upward) {
    test.attributes.set("rounding", "downward");
  } else if (rounding_of(test) == Rounding::downward) {
    test.attributes.set("rounding", "upward");
  }
  const Tensor backward = result_of(test);
  for (std::size_t lane = 0; lane < backward.size(); ++lane) {
    if (forward.freedom_of(lane) || (backward.bits(lane) & format.magnitude_mask()) == 0) continue;
    RC_ASSERT(forward.allows(lane, backward.bits(lane) ^ format.sign_mask()));
  }
}

}  // namespace
}  // namespace assay::arith::subf
