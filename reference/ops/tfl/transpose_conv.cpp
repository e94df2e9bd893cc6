#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/indexed.h"
#include "reference/patterns/weighted_sum.h"
#include "reference/patterns/window.h"

namespace assay::tfl::transpose_conv {
using namespace frame;
namespace {

constexpr Input x = kSummed;   // [B, H, W, I]
constexpr Input w = kWeights;  // [O, kh, kw, I]
constexpr Input output_shape{3, "output_shape"};
constexpr Output y{0, "y"};

// That of the convolution which this one transposes: it slides over y, and has a place for each
// pixel of x.
WindowAxis window_along(const Case& c, std::size_t axis) {
  return {.size = c[output_shape].integer(axis),
          .filter = c[w].shape()[axis],
          .stride = c.attributes.get<std::int64_t>(axis == 1 ? "stride_h" : "stride_w"),
          .is_same = c.attributes.get<std::string>("padding") == "SAME"};
}

// The first and the last place of the window that cover this position of y.
std::pair<std::int64_t, std::int64_t> places_over(const WindowAxis& axis, std::int64_t at) {
  const std::int64_t reach = at + axis.padding();
  return {std::max<std::int64_t>(reach - axis.filter + axis.stride, 0) / axis.stride,
          std::min(reach / axis.stride, axis.outputs() - 1)};
}

Reading reading(const Case& c) {
  const WindowAxis rows = window_along(c, 1);
  const WindowAxis columns = window_along(c, 2);
  const std::int64_t depth = c[x].shape()[3];
  const auto terms = [=, &c](std::size_t input, const Index& at, Integers& out) {
    const auto [top, bottom] = places_over(rows, at[1]);
    const auto [left, right] = places_over(columns, at[2]);
    for (std::int64_t i = top; i <= bottom; ++i) {
      for (std::int64_t j = left; j <= right; ++j) {
        const std::int64_t pixel = (at[0] * c[x].shape()[1] + i) * c[x].shape()[2] + j;
        const std::int64_t tap =
            (at[3] * rows.filter + at[1] - rows.position(i, 0)) * columns.filter + at[2] -
            columns.position(j, 0);
        for (std::int64_t k = 0; k < depth; ++k)
          out.push_back((input == x.position ? pixel : tap) * depth + k);
      }
    }
  };
  const auto most_places = [](const WindowAxis& axis) {
    return std::min((axis.filter + axis.stride - 1) / axis.stride, axis.outputs());
  };
  return {.shape = c[output_shape].integers(),
          .source = [](std::size_t input,
                       const Index& at) { return input == kBias.position ? at[3] : kOutside; },
          .terms = terms,
          .most_terms = static_cast<std::size_t>(most_places(rows) * most_places(columns) * depth)};
}

Word in_floats(Lane& l) {
  return finish_in_floats(l, step("sum", sum(fmul(l.each(x), l.each(w)))));
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " spread by ", c[w].describe_type(), " with stride ",
              window_along(c, 1).stride, " x ", window_along(c, 2).stride);
}

// Real sums then lie around the bounds of the activations.
void draw_scales(Random& random, Case& c, std::int64_t size) {
  const std::int64_t channels = c[w].shape()[0];
  float scale = 1;
  while (scale * input_of(c).scale * static_cast<float>(size) > 5) scale /= 2;
  Quantization own = Quantization::per_tensor(scale, 0);
  if (channels > 1 && random.one_in(2)) {
    own = {std::vector(channels, scale), std::vector<std::int32_t>(channels), 0};
    for (float& one : own.scales) one *= static_cast<float>(random.between(8, 32)) / 24;
  }
  c.inputs[w.position]->quantization = own;
  for (std::size_t lane = 0; c.has(kBias) && lane < c[kBias].size(); ++lane)
    c.inputs[kBias.position]->set_integer(lane, random.between(-size, size));
  spread_the_output(random, c, input_of(c).scale * scale, size);
}

// All products are large and have one sign, so that a sum over i16 passes 32 bits.
void draw_a_great_sum(Random& random, Case& c, std::int64_t terms) {
  const std::int64_t level = c[x].type().max();
  for (const auto& [input, most] : {std::pair(x, level), {w, std::int64_t{127}}}) {
    for (std::size_t lane = 0; lane < c[input].size(); ++lane)
      c.inputs[input.position]->set_integer(lane, random.between(most * 3 / 4, most));
  }
  c.inputs[x.position]->quantization->zero_points = {0};
  draw_scales(random, c, terms * level * 127);
}

void draw_layer(Random& random, Case& c) {
  Tensor& image = *c.inputs[x.position];
  if (image.size() == 0) give_shape(image, {0, 1, 1, 1});
  make_an_image(image);
  const bool has_a_great_sum =
      image.quantization && image.size() > 0 && image.size() < 200 && random.one_in(10);
  if (has_a_great_sum) give_shape(image, {1, 1, 1, 1100});
  const bool is_small = image.size() <= 3000;
  const bool is_same = random.one_in(2);
  c.attributes.set("padding", std::string(is_same ? "SAME" : "VALID"));
  c.attributes.set(
      "activation",
      std::string(random.pick({"NONE", "NONE", "NONE", "RELU", "RELU6", "RELU_N1_TO_1"})));
  Shape filter{is_small ? random.pick({1, 2, 3, 4, 5, 8, 9, 17}) : random.between(1, 2), 1, 1,
               image.shape()[3]};
  Shape result{image.shape()[0], 1, 1, filter[0]};
  for (const std::size_t axis : {1, 2}) {
    const std::int64_t stride = random.pick({1, 2, 2, is_small ? 3 : 1});
    filter[axis] = is_small ? random.pick({1, 2, 3, 3, 4, 5}) : random.between(1, 2);
    const std::int64_t spare = random.one_in(2) ? stride - 1 : random.between(0, stride - 1);
    result[axis] = (image.shape()[axis] - 1) * stride +
                   (is_same ? spare + 1 : filter[axis] + stride - 1 - spare);
    c.attributes.set(axis == 1 ? "stride_h" : "stride_w", stride);
  }
  c.inputs[output_shape.position] = drawn_indices(random, result, {4});
  c.inputs[w.position] = drawn_like(random, c[w], filter);
  c.inputs[kBias.position] = drawn_like(random, c[kBias], {filter[0]});
  c.inputs[w.position]->constant = c.inputs[kBias.position]->constant = !random.one_in(16);
  if (random.one_in(4)) c.inputs[kBias.position].reset();
  if (!image.quantization) return;
  const auto terms = static_cast<std::int64_t>(reading(c).most_terms);
  if (has_a_great_sum)
    draw_a_great_sum(random, c, terms);
  else
    draw_scales(random, c, usual_size(image) * 64 << assay::bit_length(terms) / 2);
}

constexpr Condition kRanks{
    "x and w have rank 4 and the same last extent, w is not empty, and `output_shape` has the "
    "shape [4]",
    [](const Case& c) {
      return unless(c[x].rank() == 4 && c[w].rank() == 4 && c[w].size() > 0 &&
                        c[x].shape()[3] == c[w].shape()[3] && c[output_shape].shape() == Shape{4},
                    "x is ", c[x].shape(), ", w is ", c[w].shape(), " and output_shape is ",
                    c[output_shape].shape());
    }};

constexpr Condition kStrides{"The strides are from 1 to 32767", [](const Case& c) {
                               const auto [least, greatest] = std::minmax(
                                   {window_along(c, 1).stride, window_along(c, 2).stride});
                               return unless(least > 0 && greatest <= INT16_MAX, notation(c));
                             }};

constexpr Condition kShapesAgree{
    "The output has rows and columns, and the convolution of it with these attributes has the "
    "shape of x",
    [](const Case& c) {
      const Shape result = c[output_shape].integers();
      const Shape convolved{result[0], window_along(c, 1).outputs(), window_along(c, 2).outputs(),
                            c[x].shape()[3]};
      return unless(result[1] > 0 && result[2] > 0 && result[3] == c[w].shape()[0] &&
                        convolved == c[x].shape(),
                    notation(c), " cannot give ", result);
    }};

constexpr Condition kBiasForEach{
    kBiasLanes.statement, [](const Case& c) { return check_bias_lanes(c, c[w].shape()[0]); }};
constexpr Condition kScalesForEach{kWeightScales.statement, [](const Case& c) {
                                     return check_weight_scales(c, 0, c[w].shape()[0]);
                                   }};

constexpr Condition kSymmetricWeights{"The zero points of w are 0", [](const Case& c) {
                                        return unless(!has_weight_zero_points(c),
                                                      "w has a zero point other than 0");
                                      }};

int version(const Case& c) {
  if (c[x].type() == kI16 && !has_wide_sums(c)) return 5;
  if (c.attributes.get<std::string>("activation") != "NONE") return 4;
  if (c.has(kBias)) return 3;
  return c[x].type() == kF32 ? 1 : 2;
}

template <std::size_t axis>
std::int64_t stride(const Case& c) {
  return window_along(c, axis).stride;
}

template <std::size_t axis>
std::int64_t padding(const Case& c) {
  return window_along(c, axis).padding();
}

template <std::size_t axis>
std::int64_t odd_padding(const Case& c) {
  return std::max<std::int64_t>(window_along(c, axis).total_padding(), 0) % 2;
}

}  // namespace

Op declare() {
  return {.name = "tfl.transpose_conv",
          .summary =
              "the transpose of a convolution, which spreads each pixel over a window: i8, i16, "
              "i16-b32, f32",
          .inputs = {x, w, kBias, output_shape},
          .outputs = {y},
          .attributes = concatenate(window_attributes({}), {bias_type_attribute()}),
          .builtin = {{.name = "TRANSPOSE_CONV",
                       .code = 67,
                       .options_table = "TransposeConvOptions",
                       .options_type = 49,
                       .options = {{"padding"},
                                   {"stride_w"},
                                   {"stride_h"},
                                   kActivationOption,
                                   {"quantized_bias_type"}},
                       .version = version,
                       .complete = give_the_bias_scales,
                       .places = {2, 1, 3, 0},
                       .all_inputs = 3}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kRanks},
                    {"C3", kStrides},
                    {"C4", kShapesAgree},
                    {"C5", kBiasForEach},
                    {"U3", kScalesForEach},
                    {"U4", kSymmetricWeights},
                    {"U5", kBoundsFit},
                    {"U6", kFinite},
                    {"U7", kBiasType}},
          .pattern = indexed({reading, notation, draw_layer}),
          .forms = {{{q8, w8, i32, i32, q8}, convolved},
                    {{f32, f32, f32, i32, f32}, in_floats},
                    {{q16, w8, i64, i32, q16}, convolved, {}, "i16", has_wide_sums},
                    {{q16, w8, i32, i32, q16}, convolved, {}, "i16-b32"}},
          .caveats = {kOverflows,
                      kVariableIndices<output_shape>,
                      {Level::extended, "the bias has a zero point, or a rank other than 1",
                       has_odd_bias}},
          .features = {kElements,
                       {"bias", "1 if there is a bias",
                        [](const Case& c) { return one_if(c.has(kBias)); }},
                       {"stride", "The greater stride",
                        [](const Case& c) { return std::max(stride<1>(c), stride<2>(c)); }},
                       kActivation,
                       kLeastRatio<>,
                       kGreatestRatio<>,
                       kOverflow},
          .parameters = concatenate(
              sum_parameters(),
              {{"stride_h", "The step in y from one row of x to the next", scalar<stride<1>>},
               {"stride_w", "The same for a column", scalar<stride<2>>},
               {"padding_h", "The rows of the first window that lie above y", scalar<padding<1>>},
               {"padding_w", "The columns of it that lie to the left of y", scalar<padding<2>>},
               {"padding_offset_h", "1 if the last window has one more row below y",
                scalar<odd_padding<1>>},
               {"padding_offset_w", "The same for a column", scalar<odd_padding<2>>}})};
}

}  // namespace assay::tfl::transpose_conv
