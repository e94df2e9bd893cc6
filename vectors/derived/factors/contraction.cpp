// The factors of the convolutions and of a matrix product. The classes of shape are those that
// CMSIS-NN, esp-nn and XNNPACK have a routine for.
#include "reference/core/concatenate.h"
#include "reference/interpreter/example.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/derived/factors/contraction_cases.h"
#include "vectors/derived/factors/shared.h"

namespace assay::derived {
using namespace frame;
namespace {

std::int64_t channels_of_a_group(const Case& c) {
  const Layer layer = layer_of(c);
  return layer.output_channels / layer.groups();
}

std::vector<Factor> sum_factors() {
  static constexpr std::array<std::string_view, 2> kBiases{"no bias", "a bias"};
  static constexpr std::array<std::string_view, 2> kScales{"one scale for all weights",
                                                           "a scale for each channel"};
  Factor bias =
      choice_factor("bias", kBiases, [](const Case& c) { return std::int64_t{c.has(kBias)}; });
  bias.trials = {1, 0};
  Factor per_channel = choice_factor(
      "per_channel", kScales, [](const Case& c) { return std::int64_t{!has_one_weight_scale(c)}; });
  per_channel.typical = {1, 1, 0};
  return {bias,
          input_zero_point(),
          output_zero_point(),
          activation_factor(),
          left_shift_factor(),
          per_channel,
          extremes_factor(),
          input_elements(),
          output_elements(),
          following("weights", "count of weights",
                    [](const Case& c) { return static_cast<std::int64_t>(c[kWeights].size()); })};
}

std::vector<Joint> sum_joints(const OpDescriptor& /*op*/, const Factors& own) {
  std::vector<Joint> joints{
      joint_of(own, {"output_zero_point", "activation"},
               [](const FactorValues& v) {
                 return leaves_values(v.get("output_zero_point"), activation_in(v));
               }),
      // Extreme elements make large sums, and may make too few to lie between two bounds.
      joint_of(own, {"extremes", "left_shift", "bias", "activation"}, [](const FactorValues& v) {
        const bool has_two_bounds =
            activation_in(v) == "RELU6" || activation_in(v) == "RELU_N1_TO_1";
        return v.get("extremes") == 0 ||
               (v.get("left_shift") == 0 && (v.get("bias") == 1 || !has_two_bounds));
      })};
  const bool is_depthwise = own.position_of("depth_multiplier").has_value();
  joints.push_back(joint_of(own,
                            {"per_channel", "weight_zero_point", "groups", "depth_multiplier",
                             is_depthwise ? "input_channels" : "output_channels"},
                            [](const FactorValues& v) {
                              return v.get("per_channel") == 0 ||
                                     (layer_in(v).output_channels > 1 &&
                                      v.get("weight_zero_point", 0) == 0);
                            }));
  return own.position_of("stride_h") ? concatenate(window_joints(own), joints) : joints;
}

Factor input_channels(std::int64_t many) {
  return channel_factor(
      "input_channels", "input channels",
      [](const Case& c) {
        const Layer layer = layer_of(c);
        return layer.channel_axis == 3 ? layer.input_channels : layer.depth;
      },
      many);
}

Factor output_channels() {
  return channel_factor("output_channels", "output channels", channels_of_a_group);
}

Factor images() {
  return batch_factor([](const Case& c) { return layer_of(c).batch; });
}

using Needs = decltype(ShapeClass::needs);

Needs filter_of(std::int64_t rows, std::int64_t columns, const Needs& more = {}) {
  return concatenate(
      Needs{
          {"filter_h", {rows}}, {"filter_w", {columns}}, {"dilation_h", {1}}, {"dilation_w", {1}}},
      more);
}

Settings layer_of_a_model(std::int64_t height, std::int64_t width, std::int64_t inputs,
                          std::int64_t outputs, std::int64_t filter, std::int64_t stride) {
  return {{"input_height", height},
          {"input_width", width},
          {"input_channels", inputs},
          {"output_channels", outputs},
          {"filter_h", filter},
          {"filter_w", filter},
          {"stride_h", stride},
          {"stride_w", stride},
          {"dilation_h", 1},
          {"dilation_w", 1},
          {"groups", 1},
          {"depth_multiplier", 1}};
}

void describe_convolution(Factors& own) {
  own.all = concatenate(
      std::vector{images(), input_channels(65), output_channels(),
                  Factor{.name = "groups",
                         .noun = "groups",
                         .kind = Factor::count,
                         .of = [](const Case& c) { return layer_of(c).groups(); },
                         .bands = {{{1}}, {{2, 2, 3}, 2, INT64_MAX}},
                         .trials = {1, 2, 3, 4},
                         .typical = {1},
                         .narrow_past = kPast8Bits}},
      window_factors(/*dilates=*/true), sum_factors(),
      std::vector{following("terms", "products in a sum",
                            [](const Case& c) {
                              const Layer layer = layer_of(c);
                              return layer.taps() * layer.depth;
                            }),
                  following("window_step", "horizontal stride times the input channels",
                            [](const Case& c) {
                              const Layer layer = layer_of(c);
                              return layer.window.columns.stride * layer.depth;
                            }),
                  following("row_terms", "products in a row of the filter", [](const Case& c) {
                    const Layer layer = layer_of(c);
                    return layer.window.columns.filter * layer.depth;
                  })});
  const Needs one_group{{"groups", {1}}};
  const Needs dense = concatenate(one_group, Needs{{"dilation_h", {1}}, {"dilation_w", {1}}});
  const Needs unit_strides{{"stride_h", {1}}, {"stride_w", {1}}};
  own.shapes = {
      {"pointwise", filter_of(1, 1, concatenate(one_group, unit_strides))},
      {"strided pointwise", filter_of(1, 1, concatenate(one_group, Needs{{"stride_w", {2, 3}}}))},
      {"one row", concatenate(dense, Needs{{"input_height", {1}},
                                           {"filter_h", {1}},
                                           {"filter_w", {2, 3, 4}},
                                           {"input_channels", {4, 8, 12, 16, 32}}})},
      {"3 x 3", filter_of(3, 3, concatenate(one_group, unit_strides))},
      {"strided 3 x 3",
       filter_of(3, 3, concatenate(one_group, Needs{{"stride_h", {2}}, {"stride_w", {2}}}))},
      {"first layer",
       concatenate(dense,
                   Needs{{"input_channels", {1, 3}}, {"filter_h", {3, 4}}, {"filter_w", {3, 4}}})},
      {"unpadded",
       concatenate(dense,
                   Needs{{"same_padding", {0}}, {"filter_h", {2, 3, 4}}, {"filter_w", {2, 3, 4}}})},
      {"grouped pointwise", filter_of(1, 1, {{"groups", {2}}})}};
  own.shapes.push_back({"one dilated row",
                        {{"groups", {1}},
                         {"input_height", {1}},
                         {"filter_h", {1}},
                         {"filter_w", {2, 3, 4}},
                         {"dilation_w", {2}},
                         {"input_channels", {4, 8, 12, 16, 32}}}});
  own.shapes.push_back({"one column",
                        {{"groups", {1}},
                         {"input_width", {1}},
                         {"filter_w", {1}},
                         {"filter_h", {2, 3, 4}},
                         {"input_channels", {4, 8, 12, 16, 32}}}});
  own.real_layers = {layer_of_a_model(96, 96, 1, 8, 3, 2),
                     layer_of_a_model(160, 160, 3, 16, 3, 2),
                     layer_of_a_model(32, 32, 3, 16, 3, 1),
                     layer_of_a_model(32, 32, 16, 32, 3, 2),
                     layer_of_a_model(8, 8, 64, 64, 3, 1),
                     layer_of_a_model(48, 48, 8, 16, 1, 1),
                     layer_of_a_model(5, 5, 112, 672, 1, 1),
                     layer_of_a_model(25, 5, 64, 64, 1, 1),
                     concatenate(layer_of_a_model(49, 10, 1, 64, 4, 2), {{"filter_h", 10}}),
                     concatenate(layer_of_a_model(1, 128, 40, 32, 9, 1), {{"filter_h", 1}})};
  own.cases = 4300;
}

void describe_depthwise(Factors& own) {
  own.all = concatenate(
      std::vector{images(), input_channels(125),
                  Factor{.name = "depth_multiplier",
                         .noun = "depth multiplier",
                         .kind = Factor::count,
                         .of = channels_of_a_group,
                         .bands = {{{1}},
                                   {{2}},
                                   {{4}},
                                   {{8, 8, 16}, 8, INT64_MAX, 8},
                                   {{3, 3, 5, 6, 9}, 3, INT64_MAX}},
                         .trials = {1, 2, 3, 4, 5, 6, 8, 9, 12, 16, 17},
                         .topic = "channels",
                         .typical = {1},
                         .narrow_past = kPast8Bits}},
      window_factors(/*dilates=*/true), sum_factors(),
      std::vector{following("output_channels", "output channels",
                            [](const Case& c) { return layer_of(c).output_channels; })});
  const Needs single{{"depth_multiplier", {1}}};
  const Needs dense{{"dilation_h", {1}}, {"dilation_w", {1}}};
  own.shapes = {
      {"3 x 3", filter_of(3, 3, concatenate(single, Needs{{"stride_h", {1}}, {"stride_w", {1}}}))},
      {"strided 3 x 3",
       filter_of(3, 3, concatenate(single, Needs{{"stride_h", {2}}, {"stride_w", {2}}}))},
      {"large filter", filter_of(5, 5, single)},
      {"one image", concatenate(single, dense, Needs{{"batch", {1}}})},
      {"one row", concatenate(single, Needs{{"input_height", {1}}, {"filter_h", {1}}})},
      {"multiplier in fours", concatenate(dense, Needs{{"depth_multiplier", {4, 8}}})},
      {"one input channel", {{"input_channels", {1}}, {"depth_multiplier", {2, 3, 4, 8}}}}};
  own.shapes.push_back({"one column", concatenate(single, Needs{{"input_width", {1}},
                                                                {"filter_w", {1}},
                                                                {"filter_h", {2, 3, 4}}})});
  own.real_layers = {layer_of_a_model(48, 48, 8, 0, 3, 1),
                     layer_of_a_model(80, 80, 48, 0, 3, 2),
                     layer_of_a_model(25, 5, 64, 0, 3, 1),
                     layer_of_a_model(10, 10, 192, 0, 3, 2),
                     layer_of_a_model(5, 5, 960, 0, 3, 1),
                     layer_of_a_model(14, 14, 144, 0, 5, 1),
                     concatenate(layer_of_a_model(49, 40, 1, 0, 8, 2),
                                 {{"filter_h", 10}, {"depth_multiplier", 8}})};
  own.cases = 2100;
}

void describe_product(Factors& own) {
  Factor rows = images();
  rows.bands = {{{1}}, {{2}}, {{3}}, {{4, 8}, 4, INT64_MAX, 4}, {{5, 6, 7, 9}, 5, INT64_MAX}};
  rows.in_models = {4, 16, 49};
  rows.typical = {1, 2, 4, 7};
  Factor weight_zero_point =
      zero_point_factor("weight_zero_point", "weight zero point", int8::weight_zero_point);
  weight_zero_point.bands = {{{0}}, {{-9, -1, 2, 14}, -128, 127}};
  own.all = concatenate(std::vector{rows, input_channels(65), output_channels(), weight_zero_point},
                        sum_factors());
  own.shapes = {{"one row", {{"batch", {1}}}}, {"several rows", {{"batch", {2, 3, 4, 5}}}}};
  own.real_layers = {{{"batch", 1}, {"input_channels", 640}, {"output_channels", 128}},
                     {{"batch", 1}, {"input_channels", 128}, {"output_channels", 640}},
                     {{"batch", 1}, {"input_channels", 4000}, {"output_channels", 4}},
                     {{"batch", 1}, {"input_channels", 1280}, {"output_channels", 1001}}};
  own.cases = 2400;
}

}  // namespace

Factors contraction_factors(const OpDescriptor& op) {
  Factors own{
      .all = {},
      .joints = sum_joints,
      .typed_input = kWeights.position,
      .usual_work = 12'000,
      .work =
          [](const FactorValues& values) {
            const Layer layer = layer_in(values);
            const auto outputs = static_cast<std::int64_t>(element_count(layer.images()));
            const auto terms = static_cast<std::int64_t>(element_count(
                {layer.window.rows.filter, layer.window.columns.filter, layer.depth}));
            // An element that crosses the link costs as much as several products.
            return static_cast<std::int64_t>(
                std::min(element_count({outputs, terms + 8}), std::size_t{1} << 60) +
                4 * std::min(element_count({layer.batch, layer.pixels(), layer.input_channels}),
                             std::size_t{1} << 58));
          },
      .build = built_contraction,
      .vary = varied_contraction};
  const Case example = example_of(op, op.declared->forms[0]);
  if (example[kWeights].rank() == 2) {
    describe_product(own);
  } else if (layer_of(example).channel_axis == 0) {
    describe_convolution(own);
  } else {
    describe_depthwise(own);
  }
  return own;
}

}  // namespace assay::derived
