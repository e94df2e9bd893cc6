#include "vectors/shrink/shrink.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <sstream>

#include "fuzz/mutate/mutate.h"
#include "reference/registry/registry.h"
#include "vectors/format/digest.h"
#include "vectors/shrink/weight.h"
#include "vectors/tests/cases.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay {
namespace {

using Fails = std::function<bool(const Case&)>;

Case shrunk(const Case& test, const Fails& fails, std::size_t batch = 1) {
  const auto retry = [&](const std::vector<Case>& candidates) -> std::optional<Relapse> {
    const auto first = std::ranges::find_if(candidates, fails);
    if (first == candidates.end()) return std::nullopt;
    return Relapse{static_cast<std::size_t>(first - candidates.begin()), std::nullopt};
  };
  return shrink(test, std::nullopt, retry, batch);
}

Case stored_and_read(const Case& test) {
  JsonWriter out;
  write_members(out.begin_object(), test);
  return parse_case(out.end_object().text()).test;
}

const OpDescriptor& any_op() {
  return *all_ops()[*rc::gen::inRange<std::size_t>(0, all_ops().size())];
}

RC_GTEST_PROP(Shrink, EndsInAValidFailingCaseWhateverTheBatch, ()) {
  const Case test = *valid_case(any_op());
  const Fails at_random = [&](const Case& other) {
    RC_ASSERT(other.op->has_answer(other));
    return other == test || fingerprint_of(other) % 2 == 0;
  };
  const Case small = shrunk(test, at_random);
  RC_ASSERT(at_random(small));
  if (const auto layers = test.op->parts) {
    RC_ASSERT(layers(small).size() <= layers(test).size());
  } else {
    // Lowering the counts of a large case may give it a trait.
    RC_ASSERT(small.input_lanes() < test.input_lanes() ||
              weight_of(small, true) <= weight_of(test, true));
  }
  RC_ASSERT(small == shrunk(test, at_random, 7));
  RC_ASSERT(small == stored_and_read(small));
}

RC_GTEST_PROP(Mutate, GivesCasesThatCanBeStored, ()) {
  Case test = *any_case(any_op());
  Random random = *any_random();
  for (int i = 0; i < 12; ++i) test = mutate(random, test);
  RC_ASSERT(test == stored_and_read(test));
}

TEST(Shrink, KeepsOnlyWhatTheFailureNeeds) {
  const Case test = parse_case(R"({"op":"tfl.sub","attrs":{"activation":"RELU6"},"inputs":[
      {"type":"i8","shape":[2,3],"scale":0.37,"zero_point":5,"values":[1,2,3,4,99,6]},
      {"type":"i8","shape":[3],"scale":0.11,"zero_point":-7,"values":[7,8,9]}],
      "outputs":[{"type":"i8","scale":0.9,"zero_point":3}]})")
                        .test;
  const Case small = shrunk(test, [](const Case& other) {
    const auto bytes = other.inputs[0]->bytes();
    return std::ranges::any_of(bytes, [](std::uint8_t a) { return a >= 40 && a < 128; });
  });
  EXPECT_EQ(small.op->describe_lane(small, {}),
            "a = 40 (scale 1), b = 0 (scale 1), output scale 1");
  EXPECT_EQ(small.input_lanes(), 2U);
}

TEST(Shrink, StartsFromTheWrongElementOfAnyOutput) {
  const Case test = parse_case(R"({"op":"tfl.svdf","inputs":[
      {"type":"i8","shape":[1,1],"scale":1,"values":[1]},
      {"type":"i8","shape":[3,1],"scale":1,"values":[10,20,30]},
      {"type":"i16","shape":[3,2],"scale":1,"values":[1,1,1,1,1,1]}, null,
      {"type":"i16","shape":[1,6],"scale":1,"values":[0,0,0,0,0,0]}],
      "outputs":[{"type":"i8","scale":1}]})")
                        .test;
  const auto first_tried = [&](Place wrong) {
    Integers weights;
    const auto retry = [&](const std::vector<Case>& candidates) -> std::optional<Relapse> {
      if (weights.empty()) weights = candidates[0].inputs[1]->integers();
      return std::nullopt;
    };
    shrink(test, wrong, retry, 1);
    return weights;
  };
  EXPECT_EQ(first_tried({.output = 0, .lane = 2}), Integers{30});
  EXPECT_EQ(first_tried({.output = 1, .lane = 2}), Integers{20});
}

TEST(Shrink, CutsAMapDownToThePartThatMatters) {
  const Case test = parse_case(R"json({"op":"affine.simplify","attrs":{"map":
      "(d0, d1)[s0, s1] -> (d0 * 7, (d1 + s1 * 12) mod 9 + (d1 * 3 - 5) ceildiv 16)"}})json")
                        .test;
  const auto text_of = [](const Case& one) { return one.attributes.get<std::string>("map"); };
  const Case small = shrunk(
      test, [&](const Case& other) { return text_of(other).find("ceildiv") != std::string::npos; });
  EXPECT_EQ(text_of(small), "() -> (0 ceildiv 1)");
}

}  // namespace
}  // namespace assay
