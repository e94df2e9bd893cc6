#include "assay/reference.h"

#include <gmock/gmock.h>

#include <cmath>
#include <future>

namespace assay::reference {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Case quantized_sub() {
  return {"tfl.sub",
          R"({"activation":"RELU"})",
          {Tensor{"i8", {2}, bytes_of<std::int8_t>({10, -4}), {0.5F}},
           Tensor{"i8", {}, bytes_of<std::int8_t>({4}), {0.25F}}},
          {{.type = "i8", .scales = {0.5F}, .zero_points = {3}}}};
}

TEST(Library, Evaluates) {
  const Expectation result = evaluate(quantized_sub());
  ASSERT_EQ(result.kind, Expectation::Kind::outputs);
  EXPECT_THAT(lanes_of<std::int8_t>(result.outputs[0]), ElementsAre(11, 3));
  EXPECT_THAT(result.outputs[0].zero_points, ElementsAre(3));
  EXPECT_THROW(lanes_of<std::int32_t>(result.outputs[0]), std::runtime_error);
}

TEST(Library, TakesAnyNumberOfInputsAndBool) {
  const Tensor flags{"i1", {2}, {0, 1}};
  EXPECT_THAT(evaluate({"tfl.concatenation", "{}", {flags, flags, flags}}).outputs.at(0).bytes,
              ElementsAre(0, 1, 0, 1, 0, 1));
  EXPECT_THAT(
      evaluate({"tfl.logical_and", "{}", {flags, Tensor{"i1", {}, {1}}}}).outputs.at(0).bytes,
      ElementsAre(0, 1));
}

TEST(Library, TakesInt4AsAByteEach) {
  const Tensor x{"i8", {1, 3}, {1, 2, 4}, {1.0F}};
  const Tensor w{"i4", {1, 3}, bytes_of<std::int8_t>({1, -8, 7}), {1.0F}};
  const Case layer{"tfl.fully_connected", "{}", {x, w}, {{.type = "i8", .scales = {1.0F}}}};
  EXPECT_THAT(evaluate(layer).outputs.at(0).bytes, ElementsAre(13));
}

TEST(Library, ANewStateServesForTheNextStep) {
  const auto pair = [](std::int16_t a, std::int16_t b) {
    return Tensor{"i16", {1, 2}, bytes_of<std::int16_t>({a, b}), {1.0F}};
  };
  const Tensor three{"i8", {1, 1}, {3}, {1.0F}};
  Case step{"tfl.svdf",
            "{}",
            {three, three, pair(2, 1), std::nullopt, pair(5, 7)},
            {{.type = "i8", .scales = {1.0F}}}};
  step.inputs[4] = evaluate(step).outputs.at(1);
  EXPECT_THAT(lanes_of<std::int16_t>(*step.inputs[4]), ElementsAre(7, 9));
  EXPECT_THAT(evaluate(step).outputs.at(0).bytes, ElementsAre(27));
}

TEST(Library, FollowsTheProfile) {
  const Case tie{"tfl.sub",
                 "{}",
                 {Tensor{"i8", {}, {0}, {1.0F}}, Tensor{"i8", {}, {1}, {1.0F}}},
                 {{.type = "i8", .scales = {2.0F}}}};
  EXPECT_THAT(lanes_of<std::int8_t>(evaluate(tie).outputs.at(0)), ElementsAre(-1));
  EXPECT_THAT(lanes_of<std::int8_t>(evaluate(tie, "tflm-single-rounding").outputs.at(0)),
              ElementsAre(0));
}

TEST(Library, NamesFreeLanes) {
  const Tensor operand{"f32", {2}, bytes_of<float>({1, INFINITY})};
  EXPECT_THAT(evaluate({"arith.subf", "{}", {operand, operand}}).outputs.at(0).free_lanes,
              ElementsAre(1));
}

TEST(Library, AnInvalidCaseIsAValue) {
  Case test = quantized_sub();
  test.inputs[1] = Tensor{"i8", {3}, {1, 2, 3}, {0.5F}};
  const Expectation result = evaluate(test);
  EXPECT_EQ(result.kind, Expectation::Kind::rejected);
  EXPECT_THAT(result.text, HasSubstr("tfl.sub.C4"));
}

TEST(Library, AJobThatCannotBeDoneThrows) {
  const auto refuses = [](const auto& spoil, const char* words) {
    Case test = quantized_sub();
    spoil(test);
    EXPECT_THAT([&] { evaluate(test); }, ThrowsMessage<std::runtime_error>(HasSubstr(words)));
  };
  refuses([](Case& test) { test.op = "tfl.sbu"; }, "did you mean");
  refuses([](Case& test) { test.attributes = R"({"activaton":"RELU"})"; }, "did you mean");
  refuses([](Case& test) { test.inputs[0]->shape = {3}; }, "takes 3 bytes, not 2");
  refuses([](Case& test) { test.inputs[0]->zero_points = {1, 2}; }, "1 scales but 2 zero points");
  refuses([](Case& test) { test.inputs[0]->scales = {1, 2}; }, "need an axis");
  EXPECT_THROW(evaluate_json(""), std::runtime_error);
  EXPECT_THROW(flatten("(d0) -> (d1)"), std::runtime_error);
  EXPECT_THROW(prove("(d0) -> (d0)", "(d0, d1) -> (d0)"), std::runtime_error);
}

TEST(Library, EvaluatesALine) {
  EXPECT_THAT(evaluate_json(R"({"op":"tfl.sub","inputs":[{"type":"i32","shape":[],"values":[7]},
                               {"type":"i32","shape":[],"values":[2]}]})"),
              HasSubstr(R"("expected":{"outputs":[{"type":"i32","shape":[],"values":[5]}]})"));
}

TEST(Library, Flattens) {
  const Flattening flat = flatten("(d0) -> (d0 mod 4)");
  EXPECT_THAT(flat.rows, ElementsAre(ElementsAre(1, -4, 0)));
  EXPECT_THAT(flat.locals, ElementsAre("d0 floordiv 4"));
  EXPECT_EQ(flat.verdict, Verdict::proved);
}

TEST(Library, ProvesAndRefutesOnSeveralThreads) {
  auto same = std::async(std::launch::async,
                         [] { return prove("(i) -> (i floordiv 4 * 4 + i mod 4)", "(i) -> (i)"); });
  EXPECT_EQ(prove("(i) -> (i)", "(i) -> (i mod 0)").why_undefined, "the divisor of d0 mod 0 is 0");
  EXPECT_TRUE(prove("(i) -> (i mod 0)", "(i) -> (i)").vacuous);
  const Decision different = prove("(i)[n] -> (i mod n)", "(i)[n] -> (i)");
  EXPECT_EQ(same.get().verdict, Verdict::proved);
  ASSERT_EQ(different.verdict, Verdict::refuted);
  const long dim = std::stol(different.dims.at(0));
  EXPECT_TRUE(dim < 0 || dim >= std::stol(different.symbols.at(0)));
}

}  // namespace
}  // namespace assay::reference
