// The evaluator's quick ways give what its plain ones do.
#include "reference/lane/evaluator.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "reference/lane/floats.h"
#include "reference/lane/formula.h"
#include "reference/lane/integers.h"
#include "reference/lane/intervals.h"
#include "reference/random/random.h"
#include "reference/registry/descriptors.h"
#include "reference/registry/registry.h"

namespace assay::frame {
namespace {

void scramble(Random& random, Case& test) {
  for (std::optional<Tensor>& input : test.inputs) {
    for (std::size_t lane = 0; lane < input->size(); ++lane)
      input->set_integer(
          lane, input->type() == kI32 ? random.between(-9999, 9999) : random.between(-128, 127));
  }
}

TEST(Rounding, EachWayHasItsOwnQuotients) {
  const auto halves = [](Rounds rounds) {
    Integers all;
    for (const std::int64_t x : {-6, -5, -2, 2, 3, 6}) {
      all.push_back(shifted<std::int64_t>(x, 2, rounds));
      EXPECT_EQ(divided<std::int64_t>(3 * x, 12, rounds), all.back());
    }
    return all;
  };
  EXPECT_EQ(halves(Rounds::ties_up), (Integers{-1, -1, 0, 1, 1, 2}));
  EXPECT_EQ(halves(Rounds::ties_away), (Integers{-2, -1, -1, 1, 1, 2}));
  EXPECT_EQ(halves(Rounds::ties_to_even), (Integers{-2, -1, 0, 0, 1, 2}));
  EXPECT_EQ(halves(Rounds::ties_down), (Integers{-2, -1, -1, 0, 1, 1}));
  EXPECT_EQ(halves(Rounds::ties_toward_zero), (Integers{-1, -1, 0, 0, 1, 1}));
  EXPECT_EQ(halves(Rounds::down), (Integers{-2, -2, -1, 0, 0, 1}));
  EXPECT_EQ(halves(Rounds::toward_zero), (Integers{-1, -1, 0, 0, 0, 1}));
}

TEST(Floats, AgreeWithTheHostOnEveryKindOfOperand) {
  Random random(1, "floats");
  const auto any = [&] {
    const auto noise = static_cast<std::uint32_t>(random.next());
    return random.pick({noise, noise, noise & 0x807fffff, noise & 0xff800000, noise | 0x7f000000,
                        noise & 0x80000000});
  };
  for (int i = 0; i < 20000; ++i) {
    const std::array<std::int64_t, 2> bits{any(), any()};
    const float a = single_of(bits[0]);
    const float b = single_of(bits[1]);
    for (const auto& [operation, host] : {std::pair{Operation::fadd, a + b},
                                          {Operation::fsub, a - b},
                                          {Operation::fmul, a * b},
                                          {Operation::fdiv, a / b}}) {
      std::int64_t got = 0;
      apply_to_floats({.operation = operation, .type = kF32}, kF32, {&got, 1}, bits.data(),
                      &bits[1], nullptr);
      ASSERT_TRUE(std::isnan(host) ? kSingle.is_nan(got)
                                   : std::cmp_equal(got, std::bit_cast<std::uint32_t>(host)))
          << a << ", " << b;
    }
  }
}

// A snapshot goes through a fold's terms one by one, in 128 bits.
TEST(Evaluator, BatchesAndTheContractionLoopGiveWhatSnapshotsDo) {
  Random random(1, "batches");
  for (int round = 0; round < 60; ++round) {
    const bool is_depthwise = round % 2 == 0;
    const OpDescriptor& op =
        is_depthwise ? tfl::depthwise_conv_2d::descriptor() : tfl::conv_2d::descriptor();
    const std::int64_t groups = random.between(1, 3);
    const std::int64_t depth = is_depthwise ? 1 : random.between(1, 19);
    const std::int64_t channels = groups * random.between(1, 11);
    const Shape w{is_depthwise ? 1 : channels, random.between(1, 3), 2,
                  is_depthwise ? channels : depth};
    Case test = blank_case(op, op.declared->forms[0],
                           {{2, 5, random.between(1, 6), groups * depth}, w, {channels}});
    test.attributes.set("dilation_h", random.between(1, 3));
    test.inputs[0]->quantization =
        Quantization::per_tensor(0.003F, static_cast<std::int32_t>(random.between(-128, 127)));
    scramble(random, test);
    const Computation own(test);
    const Tensor y = own.result(own.program());
    const std::vector<Interval> intervals = intervals_in(own.program(), *own.layout);
    for (std::size_t lane = 0; lane < y.size(); lane += 7) {
      const std::vector<Value> values = snapshot(own.program(), *own.layout, lane).values;
      ASSERT_TRUE(values[own.program().result] == y.integer(lane)) << round << ", " << lane;
      for (NodeId id = 0; id < own.program().size(); ++id)
        ASSERT_TRUE(own.program()[id].scope == Scope::term ||
                    intervals[id].contains({values[id], values[id]}));
    }
  }
}

TEST(Evaluator, GoesOnIn128BitsFromTheBatchThatNeedsThem) {
  const OpDescriptor& op = tfl::mul::descriptor();
  const Form& form = *std::ranges::find_if(
      op.declared->forms, [](const Form& one) { return one.slots[0].type == kI32; });
  constexpr std::int64_t kLanes = 1000;
  constexpr std::int64_t kHuge = 700;
  Case test = blank_case(op, form, {{kLanes}, {}});
  for (std::int64_t lane = 0; lane < kLanes; ++lane) test.inputs[0]->set_integer(lane, lane);
  test.inputs[0]->set_integer(kHuge, INT32_MAX);
  const Computation computation(test);
  Program program;
  const Word x(program, {.operation = Operation::element, .type = kI32, .scope = Scope::element});
  program.result = ((x * x * x + 1) >> 1).id_in(program);
  std::size_t narrow = 0;
  std::size_t wide = 0;
  for_each_batch(program, *computation.layout, {program.result}, [&](const Batch& batch) {
    EXPECT_EQ(batch.first, narrow + wide);
    (batch.narrow ? narrow : wide) += batch.size;
    for (std::size_t i = 0; i < batch.size; ++i) {
      const Value own = test.inputs[0]->integer(batch.first + i);
      EXPECT_TRUE(batch.at(program.result, i) == (own * own * own + 1) >> 1) << batch.first + i;
    }
  });
  EXPECT_GT(narrow, 0U);
  EXPECT_EQ(narrow + wide, kLanes);
}

TEST(Evaluator, FindsAnOverflowOnlyInAnElementThatHasOne) {
  const OpDescriptor& op = tfl::mul::descriptor();
  Case test = blank_case(op, op.declared->forms[0], {{300}, {300}});
  test.inputs[0]->quantization->scales = {0x1p20F};
  const auto is_disputed = [&] { return op.level(test) == Level::disputed; };
  EXPECT_FALSE(is_disputed());
  for (std::optional<Tensor>& input : test.inputs) input->set_integer(299, 31);
  EXPECT_FALSE(is_disputed());
  for (std::optional<Tensor>& input : test.inputs) input->set_integer(299, 32);
  EXPECT_TRUE(is_disputed());
}

TEST(Formulas, ReadAsTheOpsText) {
  const OpDescriptor& op = tfl::mul::descriptor();
  const Case test = example_of(op, op.declared->forms[0]);
  const Computation own(test);
  const auto formula = [&](std::string_view name) {
    const auto& nodes = own.program().nodes;
    return formula_of(
        own.program(),
        static_cast<NodeId>(std::ranges::find(nodes, name, &Node::name) - nodes.begin()));
  };
  EXPECT_EQ(formula("A"), "(a + input1_offset) * (b + input2_offset)");
  EXPECT_EQ(formula("rescaled"), "high / 2^max(-output_shift, 0), ties away from zero");
  EXPECT_EQ(formula("y"), "clamp(unclamped, activation_min, activation_max)");
}

TEST(Examples, EveryFormHasOne) {
  for (const OpDescriptor* op : all_ops()) {
    if (!op->declared) continue;
    for (const Form& form : op->declared->forms)
      EXPECT_EQ(find_form(example_of(*op, form)), &form) << op->name;
  }
}

}  // namespace
}  // namespace assay::frame
