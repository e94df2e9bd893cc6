#include "vectors/cases/int8/binaries.h"

#include <algorithm>
#include <utility>

#include "reference/patterns/broadcast.h"
#include "vectors/cases/int8_steps.h"
#include "reference/registry/descriptors.h"
#include "vectors/ops/tfl/sub/families.h"
#include "vectors/runtimes/litert.h"
#include "vectors/runtimes/onert.h"

namespace assay::int8 {

namespace {

Family family_of_sub(std::string_view name) {
  static const Families all = tfl::sub::all_families();
  return *std::ranges::find(all, name, &Family::name);
}

TraitSet of_case(const Case& valid) {
  const std::size_t lanes = element_count(result_shape(valid));
  const std::size_t a = valid.inputs[0]->size();
  const std::size_t b = valid.inputs[1]->size();
  return in_order({input_of(valid, 0).zero_point != 0 || input_of(valid, 1).zero_point != 0,
                   output_of(valid).zero_point != 0,
                   input_of(valid, 0).scale != input_of(valid, 1).scale, a < lanes || b < lanes,
                   a < lanes, b < lanes, lanes > 1 && (a == 1 || b == 1),
                   activation_of(valid.attributes).low.has_value(), result_shape(valid).size() >= 5,
                   lanes == 0});
}

}  // namespace

Family borrowed(std::string_view name, Conversion convert, std::size_t standard,
                std::size_t smoke) {
  const Family own = family_of_sub(name);
  const std::size_t count = std::ranges::find(own.shares, kI8, &Family::Share::type)->standard;
  const auto make = [=](Draw& draw) {
    // A prime step takes every digit of the family's number through its values.
    constexpr std::size_t kStep = 1009;
    Draw theirs{Random(draw.random.next(), name), kI8, draw.number * kStep % count,
                &tfl::sub::descriptor()};
    return convert(draw, own.make(theirs));
  };
  return i8_family(name, own.catches, make, std::min(standard, count), smoke);
}

Families borrowed_shapes(Conversion convert) {
  return {borrowed("lengths", convert, 145, 0),
          borrowed("ranks", convert, 21),
          borrowed("broadcast", convert, 200, 2),
          borrowed("unequal-ranks", convert, 49),
          borrowed("broadcast-rows", convert, 40, 0),
          borrowed("high-rank", convert, 6, 0),
          borrowed("empty", convert, 6),
          borrowed("large", convert, 2, 0),
          borrowed("long-run", convert, 12, 0),
          borrowed("constants", convert, 21, 0)};
}

Case as_case_of(const OpDescriptor& op, Case difference) {
  Case test(op);
  test.inputs = std::move(difference.inputs);
  test.outputs = std::move(difference.outputs);
  set_activation(test, difference.attributes.get<std::string>("activation"));
  return test;
}

Integers each_pair_of(const Case& valid,
                      const std::function<std::int64_t(std::int64_t, std::int64_t)>& rule) {
  Integers all;
  each_pair(valid, nullptr, [&](std::size_t, std::int64_t a, std::int64_t b, Trace*) {
    return all.emplace_back(rule(a, b));
  });
  return all;
}

std::vector<Predicate> binary_departures(AnswerPrediction in_tflm) {
  const auto has_outranking_constant = [](const Case& valid) {
    const auto outranks = [](const Tensor& x, const Tensor& other) {
      return x.constant && x.size() == 1 && x.rank() > other.rank();
    };
    const Tensor& a = *valid.inputs[0];
    const Tensor& b = *valid.inputs[1];
    return activation_of(valid.attributes).low && (outranks(a, b) || outranks(b, a));
  };
  const auto stretches_to_nothing = [](const Case& valid) {
    return element_count(result_shape(valid)) == 0 &&
           valid.inputs[0]->shape() != valid.inputs[1]->shape();
  };
  const auto has_seven_axes = [](const Case& valid) { return result_shape(valid).size() >= 7; };
  constexpr std::string_view kConstant =
      "under an activation, a constant of one lane has the higher rank";
  constexpr std::string_view kEmpty = "it broadcasts, and the result is empty";
  constexpr std::string_view kDeep = "the rank is 7 or more";
  using namespace runtimes;
  return {{"constant-rank", kConstant, "", has_outranking_constant},
          {"empty-broadcast", kEmpty, "", stretches_to_nothing},
          {"seven-axes", kDeep, "", has_seven_axes},
          predicting("litert:constant-rank", kConstant, has_outranking_constant,
                     litert::with_scalar_constant),
          predicting("onert:empty-broadcast", kEmpty, stretches_to_nothing, onert::empty_broadcast),
          predicting("tflm:seven-axes", kDeep, has_seven_axes, in_tflm)};
}

// A tie is lost when any one number changes, so here they all change at once.
std::vector<Case> binary_reductions(const Case& valid) {
  if (valid.input_lanes() > 256) return {};
  Random unused(0, "");
  std::vector<Case> cases;
  for (const float output_scale : {1.0F, 2.0F, 4.0F, 0.5F}) {
    for (const auto& [a, b] : {std::pair{1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {-2, 1}, {3, 1}}) {
      Case& test = cases.emplace_back(valid);
      fill(unused, *test.inputs[0], a, a);
      fill(unused, *test.inputs[1], b, b);
      test.inputs[0]->quantization = test.inputs[1]->quantization = quantization_of({1, 0});
      set_output(test, {output_scale, 0});
    }
  }
  return cases;
}

Traits binary_traits(std::vector<TraitSet> (*of_lanes)(const Case&)) {
  return {
      .case_phrases = {"when an input has a zero point", "when the output has a zero point",
                       "when the input scales differ", "when broadcasting", "when a is broadcast",
                       "when b is broadcast", "when an operand is a single value",
                       "with an activation", "at rank 5 or more", "with an empty result"},
      .of_case = of_case,
      .incidental = 0b111,
      .lane_phrases = rescaling_phrases(),
      .of_lanes = of_lanes};
}

}  // namespace assay::int8
