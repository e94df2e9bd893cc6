// Where XNNPACK departs, in the cases that TFLite's delegate gives it.
#include <array>
#include <bit>

#include "reference/core/concatenate.h"
#include "reference/frame/features.h"
#include "reference/frame/lane.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/weighted_sum.h"
#include "reference/profiles/departure.h"

namespace assay::frame {
namespace {

// floor(log2) of each input's scale over the output's, the lesser first.
std::pair<std::int64_t, std::int64_t> ratio_exponents(const Case& typed) {
  const auto exponent = [&](std::size_t input) {
    const float so = output_of(typed).scale;
    return so == 0 ? 128 : exponent_of(std::abs(input_of(typed, input).scale / so));
  };
  return std::minmax({exponent(0), exponent(1)});
}

template <bool is_delegated>
bool shares_a_shift(const Case& typed) {
  const auto [least, greatest] = ratio_exponents(typed);
  return typed.inputs[0]->type().width() == 8 && least >= -10 && greatest <= 7 &&
         (!is_delegated || is_usual(typed));
}

// Two multipliers of 21 bits.
template <bool subtracts>
Word with_one_shift(Lane& l) {
  const std::int64_t shift = 20 - ratio_exponents(l.test).second;
  const auto product = [&](std::size_t i, std::string_view offset, std::string_view name) {
    const double ratio = input_of(l.test, i).scale / output_of(l.test).scale;
    const Word centred = l[op_of(l.test).inputs[i]] + l.parameter(offset);
    return centred * l.parameter(name, round_half_even(ratio * static_cast<double>(1 << shift)),
                                 {0, 1 << 21});
  };
  l.note("path", "one shift", "P and R are s1 / so and s2 / so in f32, times 2^k, ties to even");
  const Word p = product(0, "input1_offset", "P");
  const Word r = product(1, "input2_offset", "R");
  const Word total = step("sum", subtracts ? p - r : p + r);
  const Word w = step("w", round_shift(total, l.parameter("k", shift, {13, 30}), Rounds::ties_up));
  const Word unclamped = step("unclamped", w + l.parameter("output_offset"));
  return clamp(unclamped, l.parameter("activation_min"), l.parameter("activation_max"));
}

Breach check_normal_scales(const Case& test) {
  const std::array all{input_of(test, 0).scale, input_of(test, 1).scale, output_of(test).scale};
  return unless(std::ranges::all_of(all, is_positive_normal),
                "one shift needs positive, normal scales, not ", all[0], ", ", all[1], " and ",
                all[2]);
}

template <bool subtracts>
void share_one_shift(Method& method) {
  method.rule = with_one_shift<subtracts>;
  method.has_parameters = false;
  method.rounds_bounds_to_even = true;
  if (subtracts)
    method.amendments = {{"C9", {"", check_normal_scales}}, {"C10", {}}, {"C8", {}}, {"U3", {}}};
}

bool takes_product(const Case& valid) {
  if (!is_usual(valid) || valid.inputs[0]->type().width() != 8) return false;
  const double ratio = ratio_of(input_of(valid, 0).scale, input_of(valid, 1).scale,
                                output_of(valid).scale, RatioRule::f32);
  return ratio >= 0x1p-16 && ratio < 0x1p8;
}

// It packs the weights ahead, and takes no scale of 0 and no zero point.
bool takes_sum(const Case& valid) {
  const auto has_usable_scales = [](const std::optional<Tensor>& x) {
    return !x || !x->quantization ||
           std::ranges::all_of(x->quantization->scales, is_positive_normal);
  };
  return is_usual(valid) && valid.data()->type() != kI16 && valid[kWeights].constant &&
         (!valid.has(kBias) || valid[kBias].constant) && !has_bias_zero_point(valid) &&
         !has_weight_zero_points(valid) && std::ranges::all_of(valid.inputs, has_usable_scales);
}

// It takes int4 weights only here, and only if each row fills whole bytes.
bool takes_matrix(const Case& valid) {
  const Tensor& w = valid[kWeights];
  return takes_sum(valid) && (w.type() != kI4 || w.shape()[1] % 2 == 0);
}

bool takes_convolution(const Case& valid) {
  return takes_sum(valid) && !has_odd_bias(valid) && valid[kWeights].type() != kI4;
}

bool takes_depthwise(const Case& valid) {
  return takes_convolution(valid) && valid.attributes.get<std::int64_t>("depth_multiplier") ==
                                         valid[kWeights].shape()[3] / valid[kSummed].shape()[3];
}

bool takes_pool(const Case& valid) {
  const auto [rows, columns] = window_of(valid);
  return is_usual(valid) && valid.data()->type() != kI16 && rows.stride <= rows.filter &&
         columns.stride <= columns.filter;
}

// A pool of one element without an activation becomes a copy.
bool compares_floats(const Case& valid) {
  const auto [rows, columns] = window_of(valid);
  return is_in_floats(valid) && takes_pool(valid) &&
         (rows.filter > 1 || columns.filter > 1 || has_bounded_activation(valid));
}

// Its comparisons take a subnormal for zero, as its products do.
Word flushed_maximum(Lane& l) {
  const Word largest = greatest(l.each(op_of(l.test).inputs[0]));
  const Word flushed = step("flushed", fmul(largest, l.real_constant(1)));
  l.either_sign_if(is_zero(flushed));
  return clamp(flushed, l.parameter("activation_min"), l.parameter("activation_max"));
}

double requantizing_ratio(const Case& valid) {
  return input_of(valid).scale / output_of(valid).scale;
}

bool takes_requantizing(const Case& valid) {
  const ElementType type = valid.inputs[0]->type();
  return type.width() == 8 && type == valid.outputs[0].type && is_usual(valid) &&
         requantizing_ratio(valid) >= 0x1p-8 && requantizing_ratio(valid) <= 0x1p7;
}

Word in_256ths(Lane& l) {
  const Word a = step("A", l[op_of(l.test).inputs[0]] + l.parameter("input_offset"));
  const Word ratio =
      l.parameter("256ths", round_half_even(256 * requantizing_ratio(l.test)), {1, 1 << 15});
  const Word rescaled = step("rescaled", round_shift(a * ratio, 8, Rounds::ties_up));
  return saturate(step("unclamped", rescaled + l.parameter("output_offset")), l.output_type());
}

void flush_and_keep_infinities(Method& method) {
  method.flushes_subnormals = method.keeps_infinities = true;
}

}  // namespace

Departures one_shift(bool is_delegated) {
  const auto when = is_delegated ? shares_a_shift<true> : shares_a_shift<false>;
  return {
      {{"tfl.add"}, share_one_shift<false>, when},
      {.ops = {"tfl.sub"}, .change = share_one_shift<true>, .when = when, .changes_rules = true}};
}

Departures xnnpack_departures() {
  const Departures own{
      {computes_in_floats, flush_and_keep_infinities,
       [](const Case& c) { return is_in_floats(c) && (!op_of(c).builtin || is_usual(c)); }},
      {{"tfl.mul"}, rescale_in_f32, takes_product},
      {{"tfl.conv_2d"}, rescale_in_f32, takes_convolution},
      {{"tfl.depthwise_conv_2d"}, rescale_in_f32, takes_depthwise},
      {{"tfl.fully_connected"}, rescale_in_f32, takes_matrix},
      {{"tfl.max_pool_2d"}, choose<&Method::rounds_bounds_to_even>, takes_pool},
      {{"tfl.max_pool_2d"}, compute_with<flushed_maximum>, compares_floats},
      {{"tfl.logistic"},
       compute_with<logistic_in_f64>,
       [](const Case& c) { return is_i8(c) && is_usual(c); }},
      {{"tfl.quantize"}, compute_with<in_256ths>, takes_requantizing},
      {{"tfl.quantize"},
       compute_with<times_the_reciprocal>,
       [](const Case& c) {
         return quantizes_floats(c) && c.outputs[0].type.width() == 8 && is_usual(c);
       }},
      {{"tfl.dequantize"}, compute_with<nullptr>, is_usual}};
  return concatenate(one_shift(/*is_delegated=*/true), own);
}

}  // namespace assay::frame
