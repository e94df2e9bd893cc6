#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/overflows.h"
#include "vectors/cases/int8/sum_families.h"
#include "vectors/cases/int8/sum_hooks.h"
#include "vectors/cases/values.h"

namespace assay::tfl::fully_connected {

using namespace int8;

namespace {

// The matrix product that the convolution of these sizes would become.
Case blank(Draw& /*draw*/, const Sizes& sizes) {
  const auto& [rows, columns] = sizes.window;
  const std::int64_t depth = sizes.depth * rows.filter * columns.filter;
  return blank_sum(descriptor(), {sizes.batch * rows.outputs() * columns.outputs(), depth},
                   {sizes.channels, depth}, sizes.channels);
}

constexpr SumKind kKind{blank};

Case ranks(Draw& draw) {
  const bool keeps_dims = draw.digit(2) == 0;
  Shape shape = random_shape(draw.random, 1 + (draw.digit(6) + 2) % 6, 1, 3);
  // Without keep_num_dims, a row may span axes.
  const std::int64_t depth = keeps_dims || shape.size() == 1 || draw.random.one_in(2)
                                 ? shape.back()
                                 : shape.back() * shape[shape.size() - 2];
  Case test = ordinary_sum(draw, kKind,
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
      draw, kKind, {.batch = is_deep ? 2 : length, .depth = is_deep ? length : 2, .channels = 2});
}

Case weight_zero_points(Draw& draw) {
  const auto any = static_cast<std::int32_t>(draw.random.either_sign(draw.random.between(1, 127)));
  const std::int32_t zero_point = draw.each(std::array{any, -128, 127, 1, any, 0});
  Sizes sizes = random_sizes(draw.random);
  sizes.depth = draw.random.pick({1, 3, 8, 17});
  if (zero_point == 0) {  // with a scale for each channel, they play no part
    sizes.channels += 1;
    Case test = ordinary_sum(draw, kKind, sizes);
    set_weight_scales(test, std::vector(sizes.channels, weight_scale(test, 0)));
    with_a_weight_zero_point(test);
    return test;
  }
  Case test = blank(draw, sizes);
  test.inputs[0]->quantization = quantization_of(model_like(draw.random));
  test.inputs[1]->quantization = quantization_of({1, zero_point});
  fill(draw.random, *test.inputs[0]);
  fill(draw.random, *test.inputs[1]);
  calibrate(draw.random, test, "NONE", /*is_per_axis=*/false);
  return test;
}

Case partial_rows(Draw& draw) {
  const std::int64_t depth = draw.each(std::array{2, 5, 17});
  Case test = ordinary_sum(draw, kKind, {.batch = 3, .depth = depth, .channels = 3});
  test.inputs[0] = window(reshaped(*test.inputs[0], {3 * depth}), 0, 0,
                          2 * depth + draw.random.between(1, depth - 1));
  return test;
}

Families families() {
  Families all = sum_families(kKind);
  all.push_back(
      i8_family("ranks", "rows that are taken from the last axis; a wrong shape", ranks, 72, 2));
  all.push_back(
      i8_family("long-rows", "a narrow count of rows, or of their lanes", long_rows, 30, 0));
  const auto with_kept_dims = [](Case& test) {
    with_shape(0, {18, 2})(test);
    test.attributes.set("keep_num_dims", true);
  };
  const auto with_a_bias_scale = [](Case& test) {
    test.inputs[2]->quantization = quantization_of({1, 0});
  };
  add_sum_domain_families(all, kKind, {with_shape(1, {2, 3, 6}), with_kept_dims, with_a_bias_scale},
                          {with_a_weight_zero_point, with_shape(0, {19})});
  all.push_back(i8_family("weight-zero-points", "a zero point of w that is ignored, or added",
                          weight_zero_points, 36, 0));
  all.push_back(i8_family("partial-rows", "a last row that is not whole, and is not dropped",
                          partial_rows, 6, 0));
  all.push_back(i8_family(
      "undefined-weights", "nothing: it marks where no answer is right, and is not run",
      [](Draw& draw) {
        Case test = weight_zero_points(draw);
        test.inputs[1]->quantization = quantization_of({weight_scale(test, 0), 200});
        test.inputs[2]->quantization.reset();
        return test;
      },
      1));
  return all;
}

TraitSet of_case(const Case& valid) {
  return traits_of_sum(valid) |
         in_order({valid.attributes.get<bool>("keep_num_dims"), valid.inputs[0]->rank() != 2})
             << kSumTraits;
}

}  // namespace

OpGenerators generators() {
  return with_sum_hooks<kKind>({.op = &descriptor(),
                                .families = families(),
                                .arbitrary = arbitrary_of<descriptor>,
                                .predicates = {int32_wrap_in_sums()}});
}

Traits traits() {
  return sum_traits({"with keep_num_dims", "when x is no matrix"}, of_case,
                    rescaling_traits_of<rescalings_of>);
}

}  // namespace assay::tfl::fully_connected
