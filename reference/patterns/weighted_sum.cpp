#include "reference/patterns/weighted_sum.h"

#include <algorithm>
#include <limits>

#include "reference/core/concatenate.h"
#include "reference/frame/features.h"

namespace assay::frame {

bool names_its_bias_type(const Case& any) { return any.attributes.has("quantized_bias_type"); }

bool has_wide_sums(const Case& any) {
  if (any[kSummed].type() != kI16) return false;
  if (any.has(kBias)) return any[kBias].type() == kI64;
  return !names_its_bias_type(any) ||
         any.attributes.get<std::string>("quantized_bias_type") != "INT32";
}

Word finish_sum(Lane& l, Word products, RatioRule rule) {
  const Output& y = op_of(l.test).outputs[0];
  const Rescaler r = l.multipliers({"multipliers", "shifts"},
                                   l.scale(kSummed) * l.scale(kWeights) / l.scale(y), rule);
  const Word rescaled =
      has_wide_sums(l.test)
          ? rescale_wide(step("A", fits(step("sum", fits(products, kI64)) + l[kBias], kWideSum)), r)
          : rescale(step("A", step("sum", products) + l[kBias]), r);
  const Word unclamped = step("unclamped", fits(rescaled + l.offset("output_offset", y)));
  return clamp(unclamped, l.activation());
}

Word convolved(Lane& l) {
  const Word centred = l.each(kSummed) + l.offset("input_offset", kSummed);
  return finish_sum(l, sum(centred * l.each(kWeights)), RatioRule::f64);
}

Word with_weight_offset(Lane& l, RatioRule rule) {
  const Interval offsets =
      l.test[kWeights].type() == kUI8 ? Interval{-255, 0} : Interval{-127, 128};
  const Word ox = l.offset("input_offset", kSummed);
  const Word ow = l.parameter("filter_offset", -weight_zero_point_of(l.test), offsets);
  const Word centred = l.each(kSummed) + ox;
  return finish_sum(l, sum(centred * (l.each(kWeights) + ow)), rule);
}

Word finish_in_floats(Lane& l, Word products) {
  const Word total = step("A", fadd(products, l[kBias]));
  return clamp(total, l.activation());
}

std::vector<Form> layer_forms(LaneRule of_i8) {
  using namespace slots;
  const auto of_ui8 = [](Lane& l) { return with_weight_offset(l, RatioRule::f64); };
  const auto in_floats = [](Lane& l) {
    return finish_in_floats(l, step("sum", sum(fmul(l.each(kSummed), l.each(kWeights)))));
  };
  return {{{q8, w8, i32, q8}, of_i8},
          {{q8, w4, i32, q8}, of_i8, {}, "i8xi4"},
          {{qu8, qu8, i32, qu8}, of_ui8, {}, "ui8"},
          {{f32, f32, f32, f32}, in_floats, {}, "f32"},
          {{q16, w8, i64, q16}, of_i8, {}, "i16", has_wide_sums},
          {{q16, w8, i32, q16}, of_i8, {}, "i16-b32"},
          {{q16, w4, i64, q16}, of_i8, {}, "i16xi4", has_wide_sums}};
}

Breach check_bias_type(const Case& test) {
  const auto& named = test.attributes.get<std::string>("quantized_bias_type");
  if (test[kSummed].type() != kI16 || named == "FLOAT32") return std::nullopt;
  return unless(named == (has_wide_sums(test) ? "INT64" : "INT32"), "it is ", named);
}

void misname_the_bias_type(Case& valid) {
  valid.inputs[0] = Tensor(kI16, valid[kSummed].shape(), Quantization::per_tensor(1, 0));
  if (valid.has(kBias)) valid.inputs[kBias.position].reset();
  valid.outputs = {{kI16, Quantization::per_tensor(1, 0)}};
  valid.attributes.set("quantized_bias_type", std::string("UINT8"));
}

Breach check_bias_lanes(const Case& test, std::int64_t channels) {
  if (!test.has(kBias)) return std::nullopt;
  return unless(std::cmp_equal(test[kBias].size(), channels), "the bias has ", test[kBias].size(),
                " elements for ", channels, " channels");
}

Breach check_weight_scales(const Case& test, int channel_axis, std::int64_t channels) {
  if (test[kWeights].type().is_float()) return std::nullopt;
  const MaybeQuantized& own = test[kWeights].quantization;
  if (!own || own->scales.empty()) return "w has no scale";
  if (own->scales.size() > 1 && (own->axis != channel_axis || std::ssize(own->scales) != channels))
    return text("the scales of w are not on axis ", channel_axis);
  for (const float scale : own->scales) {
    const bool is_usable = scale >= 0 && scale <= std::numeric_limits<float>::max();
    if (!is_usable) return text("a scale of w is ", scale);
  }
  return std::nullopt;
}

bool has_weight_zero_points(const Case& valid) {
  const MaybeQuantized& own = valid[kWeights].quantization;
  return own && (valid[kWeights].type() == kI8 || valid[kWeights].type() == kI4) &&
         std::ranges::any_of(own->zero_points, [](std::int32_t one) { return one != 0; });
}

bool has_bias_zero_point(const Case& valid) {
  return valid.has(kBias) && input_of(valid, kBias.position).zero_point != 0;
}

bool has_odd_bias(const Case& valid) {
  return (valid.has(kBias) && valid[kBias].rank() != 1) || has_bias_zero_point(valid);
}

void give_the_bias_scales(Case& any) {
  if (names_its_bias_type(any) && any[kSummed].type() == kI16 && !has_wide_sums(any))
    any.attributes.set("quantized_bias_type", std::string("INT32"));
  if (!any.has(kWeights) || !any[kWeights].quantization || !any.has(kBias) ||
      any[kBias].quantization || any[kBias].type().is_float())
    return;
  Quantization own = *any[kWeights].quantization;
  if (own.axis) own.axis = 0;
  for (float& scale : own.scales) scale *= input_of(any).scale;
  std::ranges::fill(own.zero_points, 0);
  any.inputs[kBias.position]->quantization = own;
}

Breach check_bias_scale(const Case& c) {
  const auto has_one_scale = [&](const Input& one) {
    return c.has(one) && c[one].quantization && c[one].quantization->scales.size() == 1;
  };
  if (c[kSummed].type() == kF32 || !has_one_scale(kWeights) || !has_one_scale(kBias))
    return std::nullopt;
  const double product = double{input_of(c, 0).scale} * double{input_of(c, 1).scale};
  const double given = input_of(c, 2).scale;
  return unless(std::max(product - given, given - product) / double{output_of(c).scale} <= 0.02,
                "the bias's scale is ", input_of(c, 2).scale, ", and sx sw is ", product);
}

std::vector<Caveat> sum_caveats() {
  return {
      kOverflows,
      {Level::extended, "the bias has a zero point, or a rank other than 1", has_odd_bias},
      {Level::extended, "w is signed, and has a zero point other than 0", has_weight_zero_points},
      {Level::extended, "w is i4, and is not constant",
       [](const Case& c) { return c[kWeights].type() == kI4 && !c[kWeights].constant; }}};
}

std::vector<Feature> sum_features() {
  return {kElements,
          {"output_channels", "The number of channels in the result",
           [](const Case& c) { return layer_of(c).output_channels; }},
          {"bias", "1 if there is a bias", [](const Case& c) { return one_if(c.has(kBias)); }},
          {"per_axis", "1 if w has more than one scale",
           [](const Case& c) { return one_if(!has_one_weight_scale(c)); }},
          kActivation,
          kLeastRatio<>,
          kGreatestRatio<>,
          kOverflow};
}

std::vector<ParameterSpec> sum_parameters() {
  return {kActivationMin,
          kActivationMax,
          kInputOffset,
          kOutputOffset,
          {"multipliers", "For each output channel, the multiplier of sx sw / so", nullptr,
           Held::per_channel},
          {"shifts", kShiftMeaning, nullptr, Held::per_channel}};
}

std::vector<Caveat> convolution_caveats() {
  return concatenate(
      sum_caveats(),
      {kWideWindow,
       {Level::extended, "there is no bias", [](const Case& c) { return !c.has(kBias); }},
       {Level::extended, "x is ui8, and the scale of the bias is not within 0.02 so of sx sw",
        [](const Case& c) {
          return c[kSummed].type() == kUI8 && check_bias_scale(c).has_value();
        }}});
}

std::vector<Feature> convolution_features() {
  return concatenate(sum_features(), window_features(), dilation_features());
}

std::vector<ParameterSpec> convolution_parameters() {
  const std::vector<ParameterSpec> own{
      {"dilation_h", "The step from one tap to the next, in rows",
       [](const Case& c) { return Integers{window_of(c).rows.dilation}; }},
      {"dilation_w", "The step from one tap to the next, in columns",
       [](const Case& c) { return Integers{window_of(c).columns.dilation}; }}};
  return concatenate(sum_parameters(), window_parameters(), own);
}

}  // namespace assay::frame
