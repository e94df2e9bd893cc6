#include "reference/ops/tfl/fully_connected/descriptor.h"

#include <algorithm>

namespace assay::tfl::fully_connected {
namespace {

using namespace int8;

constexpr Statement kMatrix = "w has rank 2, and is not empty";
constexpr Statement kLastExtent = "With keep_num_dims, the last extent of x is that of w";
constexpr Statement kBiasScale =
    "Where w and the bias have one scale each, sb is within 0.02 so of sx sw";
constexpr Statement kWeightZeroPoint = "Where w has one scale, its zero point is within i8";

std::int64_t depth(const Case& test) { return test.inputs[1]->shape()[1]; }
std::int64_t rows(const Case& test) {
  return static_cast<std::int64_t>(test.inputs[0]->size()) / depth(test);
}
bool keeps_dims(const Case& test) { return test.attributes.get<bool>("keep_num_dims"); }

Breach check_bias_scale(const Case& test) {
  const auto has_one_scale = [](const Tensor* x) {
    return x && x->quantization && x->quantization->scales.size() == 1;
  };
  if (!has_one_scale(&*test.inputs[1]) || !has_one_scale(bias_of(test))) return std::nullopt;
  const double product = double{input_of(test, 0).scale} * double{input_of(test, 1).scale};
  const double given = input_of(test, 2).scale;
  if (std::max(product - given, given - product) / double{output_of(test).scale} <= 0.02)
    return std::nullopt;
  return breach(test, kBiasScale, "the bias's scale is ", input_of(test, 2).scale,
                ", and sx sw is ", product);
}

Breach check_shapes(const Case& test) {
  const Tensor& x = *test.inputs[0];
  const Tensor& w = *test.inputs[1];
  if (w.rank() != 2 || w.size() == 0) return breach(test, kMatrix, "w is ", w.shape());
  if (keeps_dims(test) && (x.rank() == 0 || x.shape().back() != depth(test)))
    return breach(test, kLastExtent, "x is ", x.shape(), " and w is ", w.shape());
  return check_bias_scale(test);
}

// With a scale for each channel, runtimes ignore the zero points.
std::int64_t weight_zero_point(const Case& test) { return input_of(test, 1).zero_point; }

Breach check_zero_points(const Case& test) {
  if (std::in_range<std::int8_t>(weight_zero_point(test))) return std::nullopt;
  return breach(test, kWeightZeroPoint, "w has the zero point ", weight_zero_point(test));
}

bool has_whole_rows(const Case& valid) { return valid.inputs[0]->size() % depth(valid) == 0; }

Layer layer(const Case& test) {
  Shape result = keeps_dims(test) ? test.inputs[0]->shape() : Shape{rows(test), 0};
  result.back() = test.inputs[1]->shape()[0];
  return {.window = {},
          .batch = rows(test),
          .input_channels = depth(test),
          .output_channels = result.back(),
          .depth = depth(test),
          .channel_axis = 0,
          .result = result,
          .weight_zero_point = weight_zero_point(test)};
}

Scheme scheme(const Case& valid, const Profile::Choices& choices, std::int64_t /*channel*/) {
  if (is_delegated_sum(valid, choices)) return Scheme::under(choices, kFloatRescale);
  if (choices.is_litert && !choices.is_optimized) return Scheme::under(choices, kDoubleRescale);
  return Scheme::under(
      choices,
      {has_one_weight_scale(valid) && !choices.is_litert ? RatioRule::f32_product : RatioRule::f64,
       choices.is_optimized ? Rounder::ties_up : Rounder::twice});
}

std::optional<Prepared> prepare(const Case& valid, const Profile& profile) {
  Prepared prepared = sum_parameters(kSum, valid, profile);
  prepared.insert(prepared.end(), {{"rows", {rows(valid)}},
                                   {"depth", {depth(valid)}},
                                   {"per_channel", {one_if(!has_one_weight_scale(valid))}},
                                   {"filter_offset", {-weight_zero_point(valid)}}});
  return prepared;
}

}  // namespace

constexpr SumOp kSum{check_shapes, layer, scheme, check_zero_points};

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.fully_connected";
  static const OpDescriptor op = sum_descriptor<kSum>(
      {.name = kName,
       .summary = "rows of x times a matrix of weights: i8",
       .attributes = {{"keep_num_dims", AttributeKind::boolean, false}, activation_attribute()},
       .rules = list_rules(kName, {kOperands, kMatrix, kLastExtent, kBiasLanes, kBiasScale},
                           {kTypes, kScales, kBoundsFit, kRetired, kRetired, kWeightScales,
                            kWeightZeroPoint, kRetired}),
       .features = {kRank<sum_shape<kSum>>,
                    {"rows", "rows of x", rows},
                    {"depth", "lanes of a row", depth},
                    {"weight_zero_point", "1 if w has one scale, and a zero point other than 0",
                     [](const Case& test) { return one_if(weight_zero_point(test) != 0); },
                     /*is_opt_in=*/true}},
       .level = [](const Case& valid) { return sum_level(kSum, valid, !has_whole_rows(valid)); },
       .prepare = prepare});
  return op;
}

}  // namespace assay::tfl::fully_connected
