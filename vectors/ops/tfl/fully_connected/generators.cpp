// FULLY_CONNECTED's shapes of x, and its zero point of w.
#include <array>

#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/layers/sum_families.h"
#include "vectors/runtimes/xnnpack.h"

namespace assay::tfl::fully_connected {
using namespace int8;
namespace {

Case ranks(Draw& draw) {
  const bool keeps_dims = draw.digit(2) == 0;
  Shape shape = random_shape(draw.random, 1 + (draw.digit(6) + 2) % 6, 1, 3);
  // Without keep_num_dims, a row may span axes.
  const std::int64_t depth = keeps_dims || shape.size() == 1 || draw.random.one_in(2)
                                 ? shape.back()
                                 : shape.back() * shape[shape.size() - 2];
  Case test = ordinary_sum(draw, blank_layer,
                           {.batch = static_cast<std::int64_t>(element_count(shape)) / depth,
                            .depth = depth,
                            .channels = draw.random.between(1, 5)});
  test.inputs[0] = reshaped(*test.inputs[0], shape);
  test.attributes.set("keep_num_dims", keeps_dims);
  return test;
}

Case long_rows(Draw& draw) {
  const bool is_deep = draw.digit(2) == 0;
  const std::int64_t length = row_length(130 + draw.digit(is_deep ? 15 : 6));
  return ordinary_sum(
      draw, blank_layer,
      {.batch = is_deep ? 2 : length, .depth = is_deep ? length : 2, .channels = 2});
}

Case weight_zero_points(Draw& draw) {
  const auto any = static_cast<std::int32_t>(draw.random.either_sign(draw.random.between(1, 127)));
  const std::int32_t zero_point = draw.each(std::array{any, -128, 127, 1, any, 0});
  Sizes sizes = random_sizes(draw.random);
  sizes.depth = draw.random.pick({1, 3, 8, 17});
  if (zero_point == 0) {  // with a scale for each channel, they play no part
    sizes.channels += 1;
    Case test = ordinary_sum(draw, blank_layer, sizes);
    set_weight_scales(test, std::vector(sizes.channels, weight_scale(test, 0)));
    with_a_weight_zero_point(test);
    return test;
  }
  Case test = blank_layer(draw, sizes);
  test.inputs[0]->quantization = quantization_of(model_like(draw.random));
  test.inputs[1]->quantization = quantization_of({1, zero_point});
  int8::fill(draw.random, *test.inputs[0]);
  int8::fill(draw.random, *test.inputs[1]);
  calibrate(draw.random, test, "NONE", /*is_per_axis=*/false);
  return test;
}

Case partial_rows(Draw& draw) {
  const std::int64_t depth = draw.each(std::array{2, 5, 17});
  Case test = ordinary_sum(draw, blank_layer, {.batch = 3, .depth = depth, .channels = 3});
  test.inputs[0] = window(reshaped(*test.inputs[0], {3 * depth}), 0, 0,
                          2 * depth + draw.random.between(1, depth - 1));
  return test;
}

bool ends_in_a_partial_row(const Case& valid) {
  return valid.inputs[0]->size() % valid.inputs[1]->shape()[1] != 0;
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families = concatenate(
      own.families,
      {i8_family("ranks", "rows that are taken from the last axis; a wrong shape", ranks, 72, 2),
       i8_family("long-rows", "a narrow count of rows, or of their elements", long_rows, 30, 0),
       i8_family("weight-zero-points", "a zero point of w that is ignored, or added",
                 weight_zero_points, 36, 0),
       i8_family("partial-rows", "a last row that is not whole, and is not dropped", partial_rows,
                 6, 0)});
  own.predicates.push_back(runtimes::xnnpack::int4_wrap());
  own.predicates.push_back(
      {"partial-row", "x ends in a part of a row", "error", ends_in_a_partial_row});
  own.predicates.push_back(
      {"not-a-clamp", "the activation is TANH or SIGN_BIT", "error",
       [](const Case& valid) { return activation_is_ignored(valid.attributes); }});
  return own;
}

}  // namespace assay::tfl::fully_connected
