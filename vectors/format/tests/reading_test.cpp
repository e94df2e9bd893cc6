#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "reference/core/error.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay {
namespace {

using testing::HasSubstr;

std::string with_input(const std::string& tensor) {
  return R"({"op":"tfl.strided_slice","inputs":[{)" + tensor + "}]}";
}

std::string scalar(const std::string& type, const std::string& lane,
                   const std::string& key = "values") {
  return with_input(text(R"("type":")", type, R"(","shape":[],")", key, "\":[", lane, "]"));
}

std::string bits_of(const std::string& type, const std::string& value) {
  const Tensor tensor = *parse_case(scalar(type, value)).test.inputs[0];
  return hexadecimal(tensor.bits(0), tensor.type().width());
}

std::string error_of(const std::string& line) {
  try {
    as_stored(parse_case(line), kDefaultProfile);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Reading, AFloatIsRoundedOnceFromItsText) {
  // By way of a double, the first two would land on the tie, and then on the even side.
  EXPECT_EQ(bits_of("f32", "1.00000005960464477539062500000000000000000000000000001"),
            "0x3f800001");
  EXPECT_EQ(bits_of("f32", "9007199791611905"), "0x5a000001");
  EXPECT_EQ(bits_of("f32", "1.000000059604644775390625"), "0x3f800000");
  EXPECT_EQ(bits_of("f32", "-0"), "0x80000000");
  EXPECT_EQ(bits_of("f32", "7.1e-46"), "0x00000001");
  EXPECT_EQ(bits_of("f32", "7e-46"), "0x00000000");
  EXPECT_EQ(bits_of("f32", R"("-inf")"), "0xff800000");
  EXPECT_EQ(bits_of("f32", R"("NaN")"), "0x7fc00000");
  EXPECT_EQ(bits_of("f16", "65519.9"), "0x7bff");
  EXPECT_EQ(bits_of("f16", "65520"), "0x7c00");
  EXPECT_EQ(bits_of("f128", "0.1"), "0x3ffb999999999999999999999999999a");
  EXPECT_EQ(bits_of("f80", R"("0x1p16000")"), "0x7e7f8000000000000000");
  EXPECT_EQ(bits_of("f8E4M3FN", "464"), "0x7e");
  EXPECT_EQ(bits_of("f8E4M3FNUZ", "-0.0"), "0x00");
  EXPECT_EQ(bits_of("f4E2M1FN", "-2.5"), "0xc");
}

TEST(Reading, AnErrorNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"op":"tfl.sbu"})", R"(test:1: unknown op "tfl.sbu"; did you mean "tfl.sub"?)"},
      {"{\"op\":\"tfl.sub\",\n\"attrs\":{\n\"activaton\":1}}",
       R"(test:3: unknown tfl.sub attribute "activaton"; did you mean "activation"?)"},
      {R"({"op":"tfl.sub","attrs":{"activation":"RELU_6"}})", R"(did you mean "RELU6"?)"},
      {R"({"op":"tfl.sub","op":"tfl.sub"})", R"("op" is given twice)"},
      {R"({"op":"tfl.sub"})", R"("inputs" is missing)"},
      {R"({"op":"tfl.strided_slice","attrs":{"end":[2147483648]}})",
       "from -2147483648 to 2147483647"},
      {R"({"op":"tfl.sub","inputs":[],"expected":{}})", R"("expected" takes one of)"},
      {R"({"op":"tfl.sub","inputs":[],"expected":{"outputs":[]}})", "nothing to check"},
      {with_input(R"("zeropoint":1)"), R"(did you mean "zero_point"?)"},
      {with_input(R"("type":"i8","shape":[2000000000,2000000000],"values":[1])"),
       "does not match the 1 values"},
      {with_input(R"("type":"i8","shape":[-1],"values":[])"), "an extent must be"},
      {with_input(R"("type":"i8","shape":[],"values":[1],"scale":[1,2])"), R"(need an "axis")"},
      {with_input(R"("type":"i8","shape":[],"values":[1],"zero_point":1)"), R"(need a "scale")"},
      {scalar("int8", "1"), R"(did you mean "i8"?)"},
      {scalar("i8", "128"), "from -128 to 127, not 128"},
      {scalar("i8", "1.5"), "not 1.5"},
      {scalar("i8", R"("any")"), R"(not "any")"},
      {scalar("ui64", "18446744073709551616"), "not 18446744073709551616"},
      {scalar("i128", "18446744073709551616"), R"(go in "bits")"},
      {scalar("f32", R"("0x3f800000")"), R"(go in "bits")"},
      {scalar("f8E4M3FN", "465"), "a number that the type holds"},
      {scalar("f128", "1e400"), "as a string"},
      {scalar("f4E2M1FN", R"("0x10")", "bits"), "at most 4 bits"},
      {scalar("f128", "\"0x1" + std::string(32, '0') + "\"", "bits"), "at most 128 bits"},
      {"{\"op\":\"tfl.sub\",\"inputs\":[\n{\"op\":1}\n{", "test:3: not valid JSON"},
      {R"({"a":)" + std::string(1000000, '['), "nesting is past the limit of 32"},
      {"[]", "JSON objects"}};
  for (const auto& [line, message] : cases) EXPECT_THAT(error_of(line), HasSubstr(message));
}

TEST(Reading, AHugeBroadcastIsRefusedBeforeItIsMade) {
  Golden golden{Case(find_op(all_ops(), "tfl.sub")), Level::core, Reject{}};
  golden.test.inputs = {Tensor(kI64, {9000, 1}), Tensor(kI64, {9000})};
  const std::string line = to_line(golden);
  EXPECT_EQ(error_of(line.substr(0, line.find(R"(,"level")")) + "}"),
            "test:1: i64[9000, 9000] is past the limit of 128 MiB for one tensor");
}

TEST(Reading, AttributesHaveDefaultsAndNamesAnyLetterCase) {
  const Case test = parse_case(R"({"OP":"TFL.Sub","attrs":{"Activation":"relu6"},"comment":[{}],
                                   "inputs":[{"type":"BF16","shape":[0],"bits":[]}]})")
                        .test;
  EXPECT_EQ(test.attributes.get<std::string>("activation"), "RELU6");
  EXPECT_TRUE(test.attributes.get<bool>("pot_scale_int16"));
  EXPECT_EQ(test.type_name(), "bf16");
  EXPECT_EQ(test.id, "test:1");
}

RC_GTEST_PROP(Reading, ADamagedLineIsACaseOrAnErrorWithItsPlace, ()) {
  Random random = *any_random();
  std::string line = to_line(make_golden(*any_case(*random.pick(all_ops())), kDefaultProfile));
  const std::size_t position = random.below(std::min<std::size_t>(line.size(), 400));
  line[position] = random.pick(std::string_view("{}[]\",:-09e.x \n\xff"));
  const std::string error = error_of(line);
  RC_ASSERT(error == "no error" || error.starts_with("test:"));
}

}  // namespace
}  // namespace assay
