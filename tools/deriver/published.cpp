#include "tools/deriver/published.h"

#include <algorithm>

#include "reference/frame/op.h"

namespace assay::derive {
namespace {

constexpr Computed kInputDims{"assay_dims", "input_dims", "assay_dims_of(&call->inputs[0])",
                              "[B, H, W, C]"};
constexpr Computed kBias{
    "const int32_t*", "bias", "assay_bias_of(call)",
    "The third input's data, or NULL if it is absent. Cast it if the bias is i64 or f32"};

constexpr Computed filter_dims(std::string_view meaning) {
  return {"assay_dims", "filter_dims", "assay_dims_of(&call->inputs[1])", meaning};
}

constexpr Computed output_dims(std::string_view meaning) {
  return {"assay_dims", "output_dims", "assay_dims_of(&call->outputs[0])", meaning};
}

std::vector<Published> all_published() {
  return {
      {{"tfl.sub"},
       "No shift is positive.",
       "left_shift input1_offset input1_multiplier input1_shift input2_offset input2_multiplier "
       "input2_shift output_offset output_multiplier output_shift power_of_two"},
      {{"tfl.add"},
       "It starts with the arguments of CMSIS-NN's arm_elementwise_add_s8. No shift is positive.",
       "input1_offset input1_multiplier input1_shift input2_offset input2_multiplier input2_shift "
       "left_shift output_offset output_multiplier output_shift"},
      {{"tfl.mul"},
       "It starts with the arguments of CMSIS-NN's arm_elementwise_mul_s8.",
       "input1_offset input2_offset output_offset output_multiplier output_shift"},
      {{"tfl.softmax"}, "The arguments of CMSIS-NN's arm_softmax_s8.", "rows row_size"},
      {{"tfl.strided_slice"},
       "Laid out as onert-micro's StridedSliceParams. Indices and masks are the case's own: "
       "nothing is wrapped, clamped, padded or expanded.",
       ""},
      {{"tfl.conv_2d"},
       "It starts with cmsis_nn_conv_params, and then cmsis_nn_per_channel_quant_params.",
       "input_offset output_offset stride_w stride_h padding_w padding_h dilation_w dilation_h "
       "activation_min activation_max multipliers shifts input_dims filter_dims output_dims bias",
       {kInputDims, filter_dims("[O, kh, kw, I]; there are C / I groups"),
        output_dims("[B, Nh, Nw, O]"), kBias}},
      {{"tfl.depthwise_conv_2d"},
       "It starts with cmsis_nn_dw_conv_params, whose ch_mult is depth_multiplier, and then "
       "cmsis_nn_per_channel_quant_params.",
       "input_offset output_offset depth_multiplier stride_w stride_h padding_w padding_h "
       "dilation_w dilation_h activation_min activation_max multipliers shifts input_dims "
       "filter_dims output_dims bias",
       {kInputDims, filter_dims("[1, kh, kw, O]"), output_dims("[B, Nh, Nw, O]"), kBias}},
      {{"tfl.fully_connected"},
       "It starts with cmsis_nn_fc_params, whose filter_offset is at the end, and then "
       "cmsis_nn_quant_params. Without per_channel, all multipliers and all shifts are the same.",
       "input_offset output_offset activation_min activation_max multipliers shifts per_channel "
       "rows depth input_dims filter_dims output_dims bias",
       {{"assay_dims", "input_dims", "(assay_dims){params.rows, 1, 1, params.depth}",
         "[rows, 1, 1, depth]"},
        {"assay_dims", "filter_dims", "(assay_dims){params.depth, 1, 1, assay_weight_rows(call)}",
         "[depth, 1, 1, O], as CMSIS-NN has it; the weights are [O, depth]"},
        {"assay_dims", "output_dims", "(assay_dims){params.rows, 1, 1, assay_weight_rows(call)}",
         "[rows, 1, 1, O]"},
        kBias}},
      {{"tfl.average_pool_2d", "tfl.max_pool_2d"},
       "It starts with cmsis_nn_pool_params, and then the w and h of its filter_dims.",
       "stride_w stride_h padding_w padding_h activation_min activation_max filter_w filter_h "
       "input_dims output_dims",
       {kInputDims, output_dims("[B, Nh, Nw, C]")},
       "assay_pool_2d_params"}};
}

}  // namespace

const Published& published_for(const OpDescriptor& op) {
  static const std::vector<Published> all = all_published();
  static const Published none;
  static const Published sliding{.computed = {kInputDims, output_dims("[B, Nh, Nw, C]")}};
  static const Published convolving{.computed = {kInputDims,
                                                 filter_dims("The shape of the weights"),
                                                 output_dims("[B, Nh, Nw, O]"), kBias}};
  const auto found = std::ranges::find_if(
      all, [&](const Published& one) { return std::ranges::count(one.ops, op.name) > 0; });
  if (found != all.end()) return *found;
  if (std::ranges::count(op.attributes, "stride_h", &AttributeSpec::name) == 0) return none;
  return op.declared->pattern->kind() == frame::Pattern::Kind::window ? sliding : convolving;
}

}  // namespace assay::derive
