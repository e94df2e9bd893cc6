// RESHAPE's odd ways to give a shape, and where real runtimes go wrong.
#include <algorithm>
#include <array>

#include "reference/core/concatenate.h"
#include "reference/patterns/gather.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/runtimes/onert.h"
#include "vectors/runtimes/prediction.h"

namespace assay::tfl::reshape {
using namespace int8;
namespace {

Tensor shape_tensor(const Shape& shape) { return constant_of(shape, {std::ssize(shape)}); }

bool has_shape_input(const Case& valid) {
  return valid.input(1) && valid.inputs[1]->type() == kI32 && valid.inputs[1]->rank() == 1;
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

Case scalars(Draw& draw) {
  const std::size_t form = draw.digit(3);
  return reshape_of(draw, Shape(draw.digit(3), 1), form == 0 ? Shape{0} : Shape{},
                    form == 2 ? Source::input : Source::attribute);
}

Case unusual(Draw& draw) {
  const std::size_t oddity = draw.digit(5);
  const Shape from{draw.random.between(2, 4), oddity == 2 ? 0 : 5};
  Case test = reshape_of(
      draw, from, oddity == 3 ? Shape{1, from[1], 1, 1, from[0], 1, 1} : Shape{from[1], from[0]},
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
  int8::fill(draw.random, *test.inputs[1], 6, 6);
  test.inputs[1]->constant = true;
  return test;
}

Predicate any_shape_input() {
  return {"any-shape-input",
          "the second input is read as the shape, though it is no vector",
          "mismatch",
          [](const Case& valid) { return valid.input(1) && !has_shape_input(valid); },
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

bool has_seven_axes(const Case& valid) {
  return std::max(valid.inputs[0]->rank(), result_shape(valid).size()) >= 7;
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  constexpr std::string_view kDeep = "x or the result has rank 7 or more";
  own.families = concatenate(
      own.families,
      {i8_family("scalars", "an empty shape, or the old [0], that is not read as a scalar", scalars,
                 18, 2),
       i8_family(
           "unusual",
           "two shapes that differ; another output scale; no elements; rank 7; a shape that varies",
           unusual, 20, 2),
       i8_family("zero-and-inferred", "a division by zero", zero_and_inferred, 6, 0),
       i8_family("odd-shape-inputs", "a shape input that is read, whatever it is", odd_shape_inputs,
                 3, 0)});
  own.predicates = {
      any_shape_input(),
      {"no-shape-input", "the shape is in new_shape alone", "",
       [](const Case& valid) { return !has_shape_input(valid); }},
      {"no-lanes", "x is empty", "",
       [](const Case& valid) { return valid.inputs[0]->size() == 0; }},
      {"seven-axes", kDeep, "", has_seven_axes},
      runtimes::predicting("onert:seven-axes", kDeep, has_seven_axes, runtimes::onert::reshape)};
  return own;
}

}  // namespace assay::tfl::reshape
