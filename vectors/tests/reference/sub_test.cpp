#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "reference/patterns/broadcast.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/values.h"
#include "vectors/ops/tfl/sub/paths.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay::tfl::sub {
namespace {

Case one_lane(Recipe recipe, std::int64_t a, std::int64_t b) {
  recipe.set_length(1);
  return recipe.make_from(
      [&](std::size_t) { return Operands{static_cast<Bits>(a), static_cast<Bits>(b)}; });
}

Recipe at(ElementType type, float s1, float s2, float so, std::string_view activation = "NONE",
          bool pot = false) {
  return {.op = &descriptor(),
          .type = type,
          .scales = {{s1}, {s2}, {so}},
          .activation = activation,
          .pot_scale_int16 = pot};
}

std::int64_t y(const Recipe& recipe, std::int64_t a, std::int64_t b) {
  return result_of(one_lane(recipe, a, b)).integer(0);
}

std::string rule(const Recipe& recipe) { return rule_of(expectation_of(one_lane(recipe, 0, 0))); }

TEST(Sub, GivesTflitesAnswerWhereOthersDepart) {
  EXPECT_EQ(y(at(kI8, 1, 1, 2), 0, 1), -1);
  EXPECT_EQ(y(at(kI8, 1, 1, 2, "RELU_N1_TO_1"), 100, 0), 1);
  EXPECT_EQ(y(at(kI8, 0.2F, 0.3F, 0.2F), 1, 1), -1);
  EXPECT_EQ(y(at(kI8, 0.1F, 0.5F, 0.2F), 0, -1), 3);
  EXPECT_EQ(y(at(kI8, 1e-40F, 1e-40F, 1e-40F), 1, 0), 1);
  EXPECT_EQ(y(at(kI16, 1, 0.5, 1, "NONE", true), 5, 1), 4);
  EXPECT_EQ(y(at(kI16, 1.0005F, 1, 1, "NONE", true), 30000, 0), 30000);
  EXPECT_EQ(y(at(kI16, 1.0005F, 1, 1), 30000, 0), 30015);
  EXPECT_EQ(y({.op = &descriptor(), .type = kI64, .activation = "RELU6"}, INT64_MIN, 1), 6);
  EXPECT_EQ(y({&descriptor(), kF32}, 0x7f800000, 0), 0x7f7fffff);
  EXPECT_EQ(y({&descriptor(), kF32}, 1, 0), 1);
  EXPECT_EQ(y({.op = &descriptor(), .type = kF32, .activation = "RELU"}, INT32_MIN, 0),
            INT32_MIN);  // -0 survives
}

TEST(Sub, AllowsAnyNanAndNothingElse) {
  const ExpectedTensor expected =
      expected_of(one_lane({&descriptor(), kF32}, 0x7f800000, 0x7f800000));
  EXPECT_TRUE(expected.allows(0, 0xffc00000));
  EXPECT_TRUE(expected.allows(0, 0x7f800001));
  EXPECT_FALSE(expected.allows(0, 0x7f800000));
}

// As measured on TFLite 2.19.1.
TEST(Sub, TellsErrorsFromGarbageAtTheEdgesOfTheDomain) {
  EXPECT_EQ(rule(at(kI8, 1, 1, 0)), "tfl.sub.U1");
  EXPECT_EQ(rule(at(kI8, 1, 1, 0, "RELU")), "tfl.sub.C8");
  EXPECT_EQ(rule(at(kI8, 1, 1, 1e-12F, "RELU6")), "tfl.sub.C8");
  EXPECT_EQ(rule(at(kI8, 1, 1, -0.0F)), "tfl.sub.C9");
  EXPECT_EQ(rule(at(kI8, 1, NAN, 1)), "tfl.sub.C9");
  EXPECT_EQ(rule(at(kI8, 1, 1, INFINITY)), "tfl.sub.C10");
  EXPECT_EQ(rule(at(kI8, 1, 1, 0x1p-19F)), "tfl.sub.C11");
  EXPECT_EQ(rule(at(kI8, 0x1p-31F, 0x1p-31F, 0x1p-31F, "RELU_N1_TO_1")), "tfl.sub.U3");
  EXPECT_EQ(rule(at(kI16, 0x1p-15F, 1, 1, "NONE", true)), "");
}

TEST(Sub, GivesWhatTheFormulaMeansWhereLitertShiftsWrongly) {
  EXPECT_EQ(y(at(kI8, 1, 1, 7.84314e-9F), 100, 100), 0);
  EXPECT_EQ(y(at(kI8, 1, 1, 7.84314e-9F), 100, 99), 127);
  EXPECT_EQ(y(at(kI16, 1, 1, 1e-30F), -32768, 32767), -32768);
  EXPECT_EQ(y(at(kI8, 1, 1 - 0x1p-19F, 0x1p-21F), 3, 3), 12);
  EXPECT_EQ(y(at(kI16, 0x1p-16F, 1, 1, "NONE", true), 5, 7), -7);
  EXPECT_EQ(y(at(kI16, 1, 1, 2, "NONE", true), 9, 3), 3);
}

TEST(Sub, CountsRunsAsTflitesKernelDoes) {
  EXPECT_EQ(broadcast_runs({2, 1, 2, 1, 2, 1, 2}, {1, 2, 1, 2, 1, 2, 1}), 7);
  EXPECT_EQ(broadcast_runs({2, 1, 3}, {2, 1, 3}), 1);
  EXPECT_EQ(broadcast_runs({4, 2, 3}, {3}), 2);
}

Case without_activation(Case test) {
  test.attributes.set("activation", std::string("NONE"));
  return test;
}

RC_GTEST_PROP(Sub, BroadcastingIsCopyingTheOperands, ()) {
  const Case test = *valid_case(descriptor());
  const Tensor result = result_of(test);
  Case copied = test;
  for (std::optional<Tensor>& input : copied.inputs) {
    Tensor whole(input->type(), result.shape(), input->quantization);
    for (std::size_t lane = 0; lane < whole.size(); ++lane) {
      Index index = index_of(lane, result.shape());
      index.erase(index.begin(), index.end() - std::ssize(input->shape()));
      for (std::size_t axis = 0; axis < index.size(); ++axis) index[axis] %= input->shape()[axis];
      whole.set_bits(lane, input->bits(lane_of(index, input->shape())));
    }
    input = whole;
  }
  RC_ASSERT(result_of(copied) == result);
}

RC_GTEST_PROP(Sub, AnOperandLessItselfIsZero, ()) {
  Case test = without_activation(*valid_case(descriptor()));
  test.inputs[1] = test.inputs[0];
  RC_PRE(descriptor().has_answer(test));
  const ExpectedTensor expected = expected_of(test);
  // The wider types ignore a zero point.
  const std::int64_t zero = test.inputs[0]->type().width() <= 16 ? scales_of(test).y.zero_point : 0;
  for (std::size_t lane = 0; lane < expected.tensor().size(); ++lane)
    RC_ASSERT(expected.freedom_of(lane) || expected.tensor().integer(lane) == zero);
}

RC_GTEST_PROP(Sub, SwappingFloatsOrIntegersNegates, ()) {
  const Case test = without_activation(*valid_case(descriptor()));
  const ElementType type = test.inputs[0]->type();
  RC_PRE(!is_quantized(type));
  Case swapped = test;
  std::swap(swapped.inputs[0], swapped.inputs[1]);
  const Tensor forward = result_of(test);
  const ExpectedTensor backward = expected_of(swapped);
  for (std::size_t lane = 0; lane < forward.size(); ++lane) {
    const Bits bits = forward.bits(lane);
    if (type == kF32 && (bits & kSingle.magnitude_mask()) == 0) continue;  // x - x is +0 both ways
    RC_ASSERT(
        backward.allows(lane, type == kF32 ? bits ^ kSingle.sign_mask() : -bits & type.mask()));
  }
}

RC_GTEST_PROP(Sub, AnActivationOnlyClamps, ()) {
  const Case test = *valid_case(descriptor());
  RC_PRE(test.inputs[0]->type() != kF32 && descriptor().prepare(test, kDefaultProfile));
  const Prepared prepared = *descriptor().prepare(test, kDefaultProfile);
  Integers clamped = result_of(without_activation(test)).integers();
  for (std::int64_t& value : clamped)
    value = std::clamp(value, prepared[0].values[0], prepared[1].values[0]);
  RC_ASSERT(result_of(test).integers() == clamped);
}

RC_GTEST_PROP(Sub, QuantizedIsMonotonicAndWithinAHalfStepOfTheRealDifference, ()) {
  Random random = *any_random();
  Recipe recipe{&descriptor(), random.pick({kI8, kUI8, kI16})};
  const Scales s = recipe.scales = model_scales(random, recipe.type);
  const std::int64_t a = random.between(recipe.type.min(), recipe.type.max() - 1);
  const std::int64_t b = random.between(recipe.type.min(), recipe.type.max() - 1);
  RC_ASSERT(y(recipe, a + 1, b) >= y(recipe, a, b));
  RC_ASSERT(y(recipe, a, b + 1) <= y(recipe, a, b));
  const auto real = [](QuantParams params, std::int64_t q) {
    return params.scale * static_cast<double>(q - params.zero_point);
  };
  const double ideal =
      std::clamp((real(s.a, a) - real(s.b, b)) / s.y.scale + s.y.zero_point,
                 static_cast<double>(recipe.type.min()), static_cast<double>(recipe.type.max()));
  RC_ASSERT(std::abs(static_cast<double>(y(recipe, a, b)) - ideal) < 0.501);
}

RC_GTEST_PROP(Sub, Ui8IsI8MovedBy128, ()) {
  Random random = *any_random();
  Draw draw{Random(random.next(), ""), kI8, 0, &descriptor()};
  Recipe recipe = ordinary_recipe(draw);
  const std::int64_t a = random.between(-128, 127);
  const std::int64_t b = random.between(-128, 127);
  const std::int64_t signed_result = y(recipe, a, b);
  recipe.type = kUI8;
  for (QuantParams* params : {&recipe.scales.a, &recipe.scales.b, &recipe.scales.y})
    params->zero_point += 128;
  RC_ASSERT(y(recipe, a + 128, b + 128) == signed_result + 128);
}

}  // namespace
}  // namespace assay::tfl::sub
