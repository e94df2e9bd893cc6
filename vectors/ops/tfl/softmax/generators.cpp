#include <algorithm>
#include <numeric>
#include <utility>

#include "reference/interpreter/interpreter.h"
#include "reference/lane/evaluator.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/traits.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/format/answer.h"

namespace assay::tfl::softmax {

using namespace int8;

namespace {

void fill_near_the_top(Random& random, Case& test) {
  // Lanes that lie further below the greatest than this all give -128.
  const float reach =
      6 / std::max(input_of(test).scale * test.attributes.get<float>("beta"), 0x1p-100F);
  const std::int64_t spread = round_half_away(std::clamp(reach, 1.0F, 255.0F));
  Tensor& x = *test.inputs[0];
  std::int64_t top = 0;
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    if (lane % x.shape().back() == 0) top = random.between(x.type().min() + spread, x.type().max());
    x.set_integer(lane, top - random.between(0, spread));
  }
}

Case of_shape(Draw& draw, Shape shape) {
  Random& random = draw.random;
  Case test(descriptor());
  const QuantParams own{random_scale(random, -6, -2), model_like(random).zero_point};
  test.inputs = {Tensor(kI8, std::move(shape), quantization_of(own))};
  set_output(test, {0x1p-8F, -128});
  const float beta = random_scale(random, -2, 1);
  if (random.one_in(3)) test.attributes.set("beta", beta);
  fill_near_the_top(random, test);
  return test;
}

Case ordinary(Draw& draw) {
  Shape shape = random_shape(draw.random, draw.random.below(4), 1, 3);
  shape.push_back(draw.random.pick({2, 2, 3, 4, 10, 12}));
  return of_shape(draw, shape);
}

std::int64_t result_at(const Case& valid, std::size_t lane) {
  return std::get<ExpectedOutputs>(valid.op->evaluate(valid, kDefaultProfile, nullptr))[0]
      .tensor()
      .integer(lane);
}

// The scale is one of two neighbouring floats between which the first lane's result changes, so
// the least error in any step shows.
Case edges(Draw& draw) {
  const std::int64_t side = draw.each(std::array{0, -1});
  Case test = of_shape(draw, {draw.each(std::array{2, 3, 5, 10, 21})});
  Tensor& x = *test.inputs[0];
  const std::int64_t top = std::ranges::max(lanes_of(x));
  x.set_integer(0, top);
  const float least = input_of(test).scale;
  const std::int64_t before = result_at(test, 0);
  // The result may change and change back, so the standard's searches could each find another edge.
  std::int64_t places = 1;
  for (std::int64_t end = 1 << 23; places < end;) {
    const std::int64_t middle = std::midpoint(places, end);
    x.quantization->scales[0] = step_float(least, middle);
    if (result_at(test, 0) == before) {
      places = middle + 1;
    } else {
      end = middle;
    }
  }
  x.quantization->scales[0] = step_float(least, places + side);
  return test;
}

Case every_shift(Draw& draw) {
  const int exponent = 7 - static_cast<int>((draw.digit(34) + 6) % 34);
  Case test = of_shape(draw, {2, 5});
  test.attributes.set("beta", 1.0F);
  test.inputs[0]->quantization->scales[0] =
      step_float(random_scale(draw.random, exponent, exponent), 1);
  fill_near_the_top(draw.random, test);
  test.inputs[0]->set_integer(0, INT8_MIN);
  test.inputs[0]->set_integer(1, INT8_MAX);
  return test;
}

Case every_difference(Draw& draw) {
  Case test = of_shape(draw, {256, 2});
  for (std::size_t lane = 0; lane < 512; ++lane)
    test.inputs[0]->set_integer(
        lane, lane % 2 == 0 ? INT8_MAX : INT8_MIN + static_cast<std::int64_t>(lane / 2));
  return test;
}

// 256 / length is a tie at some lengths, and the sum is a power of two at others.
Case flat_rows(Draw& draw) {
  Case test =
      of_shape(draw, {draw.each(std::array{1, 2, 3, 4, 7, 16, 64, 170, 171, 255, 256, 257, 511})});
  const std::int64_t level = draw.random.between(INT8_MIN, INT8_MAX);
  int8::fill(draw.random, *test.inputs[0], level, level);
  return test;
}

// A few lanes hold nearly all of the sum, so that the results are not all -128.
Case with_peaks(Draw& draw, std::int64_t rows, std::int64_t length) {
  Case test = of_shape(draw, {rows, length});
  test.attributes.set("beta", 1.0F);
  Tensor& x = *test.inputs[0];
  x.quantization->scales[0] = random_scale(draw.random, -4, -4);
  int8::fill(draw.random, x, INT8_MIN, 20);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (const std::int64_t place :
         {draw.random.between(0, length - 1), draw.random.between(0, length - 1), length - 1})
      x.set_integer(row * length + place, draw.random.between(100, INT8_MAX));
  }
  return test;
}

Case unusual(Draw& draw) {
  const std::size_t oddity = draw.digit(3);
  Case test = of_shape(draw, oddity == 0 ? Shape{0, 3} : Shape(oddity == 1 ? 7 : 2, 2));
  if (oddity == 2) set_output(test, {step_float(0x1p-8F, 100), -128});
  return test;
}

// From 512 equal values on, the last shift is past 31. The sum passes 2^31 at 4,096 of them, and
// 2^32 at 8,192. A second row has peaks, and so an ordinary sum.
Case long_sums(Draw& draw) {
  const std::int64_t length = draw.each(std::array{600, 512, 513, 1000, 4095, 4096, 8193, 9000});
  const std::int64_t spread = draw.each(std::array{0, 1});
  Case test = with_peaks(draw, 2, length);
  for (std::int64_t lane = 0; lane < length; ++lane)
    test.inputs[0]->set_integer(lane, 10 - draw.random.between(0, spread));
  return test;
}

Case flattened(Draw& draw) {
  const float scale = draw.each(std::array{7.843137e-9F, 0x1p-26F, 0x1p-100F});
  Case test = ordinary(draw);
  test.inputs[0]->quantization->scales[0] = scale;
  test.attributes.set("beta", 1.0F);
  int8::fill(draw.random, *test.inputs[0]);
  return test;
}

// A row of two at which the last shift is at a tie, or the multiplier's last bit decides. A search
// finds one in some ten million.
Case last_bits(Draw& draw) {
  struct Found {
    float scale;
    float beta;
    std::int64_t difference;
  };
  const auto [scale, beta, difference] =
      draw.each(std::array<Found, 9>{{{0x1.8d7e32p-6F, 1, -52},
                                      {0x1.2abc88p-6F, 1, -3},
                                      {0x1.0bc01ep-6F, 0x1.b1da74p+0F, -99},
                                      {0x1.96e802p-5F, 1, -81},
                                      {0x1.3680b8p-6F, 1, -49},
                                      {0x1.8aa876p-6F, 0x1.7e607ap+0F, -60},
                                      {0x1.ec2256p-5F, 1, -21},
                                      {0x1.c9ee3cp-6F, 1, -82},
                                      {0x1.bad25ap-6F, 0x1.40f4ap+0F, -46}}});
  Case test = of_shape(draw, {2});
  test.inputs[0]->quantization->scales[0] = scale;
  test.attributes.set("beta", beta);
  const std::int64_t top = draw.random.between(0, INT8_MAX);
  test.inputs[0]->set_integer(0, top);
  test.inputs[0]->set_integer(1, top + difference);
  return test;
}

Families families() {
  Families all{
      i8_family("random", "a wrong formula, at scales like a real model's", ordinary, 120, 2),
      i8_family("edges", "any other exponential, sum or reciprocal, float32 included", edges, 120,
                4),
      i8_family("last-bits", "a wrong tie rule in the last shift; a multiplier that is off by 1",
                last_bits, 9, 3),
      i8_family("every-shift", "a wrong cutoff; a difference that overflows as it is shifted",
                every_shift, 68),
      i8_family("every-difference", "a fault at any one distance from the greatest lane",
                every_difference, 8, 0),
      i8_family("flat-rows", "a result of 128 that wraps; a sum at a power of two", flat_rows, 13),
      i8_family(
          "lengths", "a wrong tail, at every length around the vector widths",
          [](Draw& draw) { return with_peaks(draw, 2, row_length(draw.digit(139))); }, 139, 0),
      i8_family(
          "large", "an offset in 16 bits; a count of rows in 8",
          [](Draw& draw) { return with_peaks(draw, 257, 257); }, 1, 0),
      i8_family("unusual", "no rows; rank 7; an output scale that is nearly right", unusual, 6, 0),
      i8_family("long-sums", "a last shift past 31; a sum that wraps", long_sums, 16, 0),
      i8_family("flattened", "a multiplier that is taken to be above 1", flattened, 9, 0)};
  return concatenate(all, derived::rule_families(descriptor(), all[0]));
}

void aim(Random& random, Aim target, Case& valid) {
  if (valid.inputs[0]->constant) return;
  if (target == Aim::ties) {
    fill_near_the_top(random, valid);
  } else {
    fill_with_ends(random, *valid.inputs[0]);
  }
}

std::vector<Case> around_lane(const Case& valid, Place place) {
  const std::size_t lane = place.lane;
  const Tensor& x = *valid.inputs[0];
  if (lane >= x.size()) return {};
  const std::int64_t length = x.shape().back();
  Case row = valid;
  row.inputs[0] =
      window(as_one_row(x), 0, static_cast<std::int64_t>(lane) / length * length, length);
  return {row};
}

NodeId step_named(const Program& program, std::string_view name) {
  return static_cast<NodeId>(std::ranges::find(program.nodes, name, &Node::name) -
                             program.nodes.begin());
}

constexpr std::int64_t kLongSum = 1 << 28;

bool has_a_long_sum(const Case& valid) {
  if (valid.data()->type() == kF32) return false;
  const Computation own(valid);
  const NodeId sum = step_named(own.program(), "sum");
  bool is_long = false;
  for_each_batch(own.program(), *own.layout, {sum}, [&](const Batch& batch) {
    for (std::size_t i = 0; i < batch.size; ++i) is_long = is_long || batch.at(sum, i) >= kLongSum;
  });
  return is_long;
}

// A kernel that aborts on a long sum goes on if the sum has wrapped to a short one.
bool is_from_wrapped_sums(const Case& valid, const Computed& got) {
  const Computation own(valid);
  Program wrong = own.program();
  const NodeId sum = step_named(wrong, "sum");
  const Word wrapped = Word::at(wrong, wrong[sum].of[0]) & UINT32_MAX;
  const NodeId taken = select(wrapped == 0, kLongSum, wrapped).id_in(wrong);
  wrong.nodes[sum].of[0] = taken;
  wrong.put_in_order();
  const Tensor y = own.result(wrong);
  return got.outputs.size() == 1 && got.outputs[0].describe_type() == y.describe_type() &&
         std::ranges::equal(got.outputs[0].bytes(), y.bytes());
}

bool is_flattened(const Case& valid) {
  return valid.data()->type() != kF32 &&
         double{valid.attributes.get<float>("beta")} * input_of(valid).scale <= 0x1p-26;
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families = families();
  own.predicates = {{"long-sum", "a row's sum is that of 512 equal values or more", "crash",
                     has_a_long_sum, nullptr, is_from_wrapped_sums},
                    {"flattened", "beta sx is at most 2^-26", "crash", is_flattened}};
  own.aim = aim;
  own.around_lane = around_lane;
  return own;
}

}  // namespace assay::tfl::softmax
