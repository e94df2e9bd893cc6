#include <algorithm>
#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/traits.h"
#include "vectors/cases/values.h"
#include "vectors/format/answer.h"
#include "vectors/runtimes/onert.h"

namespace assay::tfl::reshape {

using namespace int8;

namespace {

Tensor shape_tensor(const Shape& shape) {
  Tensor tensor(kI32, {std::ssize(shape)});
  for (std::size_t axis = 0; axis < shape.size(); ++axis) tensor.set_integer(axis, shape[axis]);
  tensor.constant = true;
  return tensor;
}

enum class Source { input, attribute, both };

Case reshape_of(Draw& draw, Shape from, const Shape& to, Source source) {
  Tensor x(draw.type, std::move(from));
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_bits(lane, random_bits(draw.random, draw.type));
  if (draw.type == kI8) x.quantization = quantization_of(model_like(draw.random));
  Case test(descriptor());
  test.outputs = {{draw.type, x.quantization}};
  test.inputs = {std::move(x)};
  if (source != Source::attribute) test.inputs.emplace_back(shape_tensor(to));
  if (source != Source::input) test.attributes.set("new_shape", to);
  return test;
}

// The same lanes in a shape of that rank.
Shape regrouped(Random& random, const Shape& from, std::size_t rank) {
  Shape to(rank, 1);
  for (const std::int64_t extent : from) to[random.below(rank)] *= extent;
  return to;
}

Case ordinary(Draw& draw) {
  const Source source = draw.each(std::array{Source::input, Source::attribute, Source::both});
  const bool infers = draw.digit(2) == 1;
  const Shape from = random_shape(draw.random, draw.random.below(5), 1, 3);
  Shape to = regrouped(draw.random, from, 1 + draw.random.below(6));
  if (infers) to[draw.random.below(to.size())] = -1;
  return reshape_of(draw, from, to, source);
}

Case scalars(Draw& draw) {
  const std::size_t form = draw.digit(3);
  return reshape_of(draw, Shape(draw.digit(3), 1), form == 0 ? Shape{0} : Shape{},
                    form == 2 ? Source::input : Source::attribute);
}

Case unusual(Draw& draw) {
  const std::size_t oddity = draw.digit(5);
  const Shape from{draw.random.between(2, 4), oddity == 2 ? 0 : 5};
  Case test = reshape_of(draw, from,
                         oddity == 3 ? regrouped(draw.random, from, 7) : Shape{from[1], from[0]},
                         Source::input);
  if (oddity == 0) test.attributes.set("new_shape", from);
  if (oddity == 1) set_output(test, model_like(draw.random));
  if (oddity == 4) test.inputs[1]->constant = false;
  return test;
}

Case zero_and_inferred(Draw& draw) {
  const std::int64_t extent = draw.random.between(2, 5);
  return reshape_of(draw, {0, extent, 6},
                    draw.each(std::array{Shape{0, -1}, Shape{-1, 0, 3}, Shape{4, 0, -1}}),
                    Source::input);
}

// The attribute decides, since the input is no vector of i32.
Case odd_shape_inputs(Draw& draw) {
  Case test = reshape_of(draw, {6}, {2, 3}, Source::both);
  test.inputs[1] = draw.each(std::array{Tensor(kI32, {}), Tensor(kI32, {1, 2}), Tensor(kI64, {2})});
  fill(draw.random, *test.inputs[1], 6, 6);
  test.inputs[1]->constant = true;
  return test;
}

Families families() {
  Families all{
      {"random",
       "a shape from the wrong place; a -1 inferred wrongly",
       ordinary,
       {{kI8, 60, 4}, {kI16, 12, 0}, {kI32, 12, 0}, {kF32, 12, 1}}},
      i8_family(
          "lengths", "a wrong tail, at every length around the vector widths",
          [](Draw& draw) {
            return reshape_of(draw, {1, row_length(draw.digit(kRowLengths))}, {-1}, Source::input);
          },
          kRowLengths),
      i8_family(
          "large", "a count in 16 bits",
          [](Draw& draw) { return reshape_of(draw, {257, 257}, {-1}, Source::input); }, 1, 0),
      i8_family("scalars", "an empty shape, or the old [0], that is not read as a scalar", scalars,
                18, 2),
      i8_family(
          "unusual",
          "two shapes that differ; another output scale; no lanes; rank 7; a shape that varies",
          unusual, 20, 2),
      i8_family("zero-and-inferred", "a division by zero", zero_and_inferred, 6, 0),
      i8_family("odd-shape-inputs", "a shape input that is read, whatever it is", odd_shape_inputs,
                3, 0)};
  const auto with_new_shape = [](const Shape& shape) { return with_attribute("new_shape", shape); };
  const auto with_no_lanes = [](Case& test) {
    with_shape(0, {0})(test);
    test.attributes.set("new_shape", Shape{0, -1});
  };
  const auto with_vast_extents = [=](Case& test) {
    with_no_lanes(test);
    with_shape(0, {0, 1 << 16, 1 << 15})(test);
  };
  add_domain_families(all,
                      [](Draw& draw) { return reshape_of(draw, {6}, {2, 3}, Source::attribute); },
                      {with_new_shape({-1, -1}), with_new_shape({4, -1}), with_new_shape({2, 4})},
                      {with_no_lanes, with_vast_extents});
  return all;
}

// The shape must shrink with x.
std::vector<Case> reductions(const Case& valid) {
  const auto lanes = static_cast<std::int64_t>(valid.inputs[0]->size());
  std::vector<Case> cases;
  Integers counts = shorter_extents(lanes);
  counts.push_back(lanes);
  for (const std::int64_t kept : counts) {
    for (const Shape& shape : {Shape{kept}, Shape{-1}, Shape{1, kept}, Shape{1, -1}}) {
      Case& test = cases.emplace_back(valid);
      test.inputs[0] = window(reshaped(*valid.inputs[0], {lanes}), 0, 0, kept);
      if (valid.input(1)) {
        test.inputs[1] = shape_tensor(shape);
      } else {
        test.attributes.set("new_shape", shape);
      }
    }
  }
  return cases;
}

Predicate any_shape_input() {
  return {"any-shape-input",
          "the second input is read as the shape, though it is no vector",
          "mismatch",
          [](const Case& valid) { return valid.input(1) != shape_input(valid); },
          nullptr,
          [](const Case& valid, const Computed& got) {
            const Tensor& input = *valid.inputs[1];
            Shape shape(input.size());
            for (std::size_t axis = 0; axis < shape.size(); ++axis)
              shape[axis] = input.integer(axis);
            return got.outputs.size() == 1 && got.outputs[0].shape() == shape &&
                   std::ranges::equal(got.outputs[0].bytes(), valid.inputs[0]->bytes());
          }};
}

TraitSet of_case(const Case& valid) {
  const Shape shape = given_shape(valid);
  const Tensor* input = shape_input(valid);
  return in_order({input != nullptr, input && !input->constant, std::ranges::count(shape, -1) > 0,
                   shape.size() >= 5, valid.inputs[0]->size() == 0});
}

bool has_seven_axes(const Case& valid) {
  return std::max(valid.inputs[0]->rank(), given_shape(valid).size()) >= 7;
}

}  // namespace

OpGenerators generators() {
  constexpr std::string_view kDeep = "x or the result has rank 7 or more";
  return {.op = &descriptor(),
          .families = families(),
          .arbitrary = arbitrary_of<descriptor>,
          .predicates = {any_shape_input(),
                         {"no-shape-input", "the shape is in new_shape alone", "",
                          [](const Case& valid) { return !shape_input(valid); }},
                         {"no-lanes", "x is empty", "",
                          [](const Case& valid) { return valid.inputs[0]->size() == 0; }},
                         {"seven-axes", kDeep, "", has_seven_axes},
                         runtimes::predicting("onert:seven-axes", kDeep, has_seven_axes,
                                              runtimes::onert::reshape)},
          .reductions = reductions};
}

Traits traits() {
  return {
      .case_phrases = {"when the shape is an input", "when the shape is not constant",
                       "when an extent is inferred", "at rank 5 or more", "with an empty result"},
      .of_case = of_case};
}

}  // namespace assay::tfl::reshape
