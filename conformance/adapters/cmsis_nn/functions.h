/* The functions of CMSIS-NN, each with its ops, its types and its limits. A special kernel comes
 * before the wrapper that calls it, so that a failure names the kernel first.
 *
 * A special kernel's limits are its documented conditions, and those under which its wrapper calls
 * it. The conditions that limits cannot express are in its caller. */
#ifndef CMSIS_NN_FUNCTIONS_H
#define CMSIS_NN_FUNCTIONS_H

#define ONE_BY_ONE "filter_h=1 filter_w=1 padding=0 dilation=1 groups=1"
#define ONE_BY_N "input_h=1 filter_h=1 filter_w>=2 dilation=1 groups=1"
#define PLAIN_DEPTHWISE "depth_multiplier=1 wrong_multiplier=0 dilation=1"

/* clang-format off */
#define INTEGER_FUNCTIONS(X) \
  X(arm_convolve_1x1_s8_fast, "tfl.conv_2d", "i8", ONE_BY_ONE " stride=1") \
  X(arm_convolve_1x1_s8, "tfl.conv_2d", "i8", ONE_BY_ONE) \
  X(arm_convolve_1_x_n_s8, "tfl.conv_2d", "i8", ONE_BY_N " batch=1") \
  X(arm_convolve_s8, "tfl.conv_2d", "i8", "") \
  X(arm_convolve_wrapper_s8, "tfl.conv_2d", "i8", "") \
  X(arm_convolve_1x1_s4_fast, "tfl.conv_2d", "i8xi4", ONE_BY_ONE " stride=1") \
  X(arm_convolve_1x1_s4, "tfl.conv_2d", "i8xi4", ONE_BY_ONE) \
  X(arm_convolve_1_x_n_s4, "tfl.conv_2d", "i8xi4", ONE_BY_N) \
  X(arm_convolve_even_s4, "tfl.conv_2d", "i8xi4", "groups=1") \
  X(arm_convolve_s4, "tfl.conv_2d", "i8xi4", "groups=1") \
  X(arm_convolve_wrapper_s4, "tfl.conv_2d", "i8xi4", "groups=1") \
  X(arm_convolve_s16, "tfl.conv_2d", "i16 i16-b32", "groups=1") \
  X(arm_convolve_wrapper_s16, "tfl.conv_2d", "i16 i16-b32", "groups=1") \
  X(arm_depthwise_conv_3x3_s8, "tfl.depthwise_conv_2d", "i8", PLAIN_DEPTHWISE " batch=1 filter_h=3 filter_w=3") \
  X(arm_depthwise_conv_s8_opt, "tfl.depthwise_conv_2d", "i8", PLAIN_DEPTHWISE " batch=1") \
  X(arm_depthwise_conv_s8, "tfl.depthwise_conv_2d", "i8", "") \
  X(arm_depthwise_conv_wrapper_s8, "tfl.depthwise_conv_2d", "i8", "") \
  X(arm_depthwise_conv_s4_opt, "tfl.depthwise_conv_2d", "i8xi4", PLAIN_DEPTHWISE " batch=1") \
  X(arm_depthwise_conv_s4, "tfl.depthwise_conv_2d", "i8xi4", "") \
  X(arm_depthwise_conv_wrapper_s4, "tfl.depthwise_conv_2d", "i8xi4", "") \
  X(arm_depthwise_conv_fast_s16, "tfl.depthwise_conv_2d", "i16", PLAIN_DEPTHWISE) \
  X(arm_depthwise_conv_s16, "tfl.depthwise_conv_2d", "i16", "") \
  X(arm_depthwise_conv_wrapper_s16, "tfl.depthwise_conv_2d", "i16", "") \
  X(arm_transpose_conv_s8, "tfl.transpose_conv", "i8", "") \
  X(arm_transpose_conv_wrapper_s8, "tfl.transpose_conv", "i8", "") \
  X(arm_fully_connected_s8, "tfl.fully_connected", "i8", "per_axis=0 weight_zero_point<=1") \
  X(arm_fully_connected_per_channel_s8, "tfl.fully_connected", "i8", "weight_zero_point<=1") \
  X(arm_fully_connected_wrapper_s8, "tfl.fully_connected", "i8", "weight_zero_point<=1") \
  X(arm_fully_connected_s4, "tfl.fully_connected", "i8xi4", "per_axis=0") \
  X(arm_fully_connected_s16, "tfl.fully_connected", "i16", "per_axis=0") \
  X(arm_batch_matmul_s8, "tfl.batch_matmul", "i8", "rank<=4") \
  X(arm_batch_matmul_s16, "tfl.batch_matmul", "i16", "rank<=4") \
  X(arm_elementwise_add_s8, "tfl.add", "i8", "broadcast=0") \
  X(arm_elementwise_add_s16, "tfl.add", "i16", "broadcast=0 power_of_two=0") \
  X(arm_elementwise_mul_s8, "tfl.mul", "i8", "broadcast=0") \
  X(arm_elementwise_mul_s16, "tfl.mul", "i16", "broadcast=0") \
  X(arm_minimum_s8, "tfl.minimum", "i8", "rank<=4") \
  X(arm_maximum_s8, "tfl.maximum", "i8", "rank<=4") \
  X(arm_relu_q7, "tfl.relu", "i8", "elements<=65535") \
  X(arm_relu_q15, "tfl.relu", "i16", "elements<=65535") \
  X(arm_relu6_s8, "tfl.relu6", "i8", "elements<=65535") \
  X(arm_nn_activation_s16, "tfl.logistic tfl.tanh", "i16", "input_scale>=-42 input_scale<=-10") \
  X(arm_avgpool_s8, "tfl.average_pool_2d", "i8", "") \
  X(arm_avgpool_s16, "tfl.average_pool_2d", "i16", "") \
  X(arm_max_pool_s8, "tfl.max_pool_2d", "i8", "") \
  X(arm_max_pool_s16, "tfl.max_pool_2d", "i16", "") \
  X(arm_softmax_s8, "tfl.softmax", "i8", "") \
  X(arm_softmax_u8, "tfl.softmax", "ui8", "") \
  X(arm_softmax_s8_s16, "tfl.softmax", "i8-i16", "") \
  X(arm_softmax_s16, "tfl.softmax", "i16", "") \
  X(arm_svdf_state_s16_s8, "tfl.svdf", "i8", "") \
  X(arm_svdf_s8, "tfl.svdf", "i8xi8", "") \
  X(arm_lstm_unidirectional_s8, "tfl.unidirectional_sequence_lstm", "i8", "") \
  X(arm_lstm_unidirectional_s16, "tfl.unidirectional_sequence_lstm", "i16", "") \
  X(arm_reshape_s8, "tfl.reshape", "i8", "") \
  X(arm_transpose_s8, "tfl.transpose", "i8", "rank>=1 rank<=4") \
  X(arm_pad_s8, "tfl.pad tfl.padv2", "i8", "rank<=4 wide_indices=0") \
  X(arm_concatenation_s8_x, "tfl.concatenation", "i8 ui8", "rank<=4") \
  X(arm_concatenation_s8_y, "tfl.concatenation", "i8 ui8", "rank<=4") \
  X(arm_concatenation_s8_z, "tfl.concatenation", "i8 ui8", "rank<=4") \
  X(arm_concatenation_s8_w, "tfl.concatenation", "i8 ui8", "rank<=4")

#define FLOAT_FUNCTIONS(X) \
  X(arm_convolve_1x1_nhwc_f32, "tfl.conv_2d", "f32", ONE_BY_ONE) \
  X(arm_convolve_1x1_f32, "tfl.conv_2d", "f32", ONE_BY_ONE) \
  X(arm_convolve_1_x_n_nhwc_f32, "tfl.conv_2d", "f32", ONE_BY_N " stride_h=1") \
  X(arm_convolve_1_x_n_f32, "tfl.conv_2d", "f32", ONE_BY_N " stride_h=1") \
  X(arm_convolve_nhwc_f32, "tfl.conv_2d", "f32", "groups=1") \
  X(arm_convolve_f32, "tfl.conv_2d", "f32", "groups=1") \
  X(arm_convolve_wrapper_f32, "tfl.conv_2d", "f32", "groups=1") \
  X(arm_depthwise_nhwc_conv_f32, "tfl.depthwise_conv_2d", "f32", "") \
  X(arm_depthwise_conv_f32, "tfl.depthwise_conv_2d", "f32", "") \
  X(arm_depthwise_conv_wrapper_f32, "tfl.depthwise_conv_2d", "f32", "") \
  X(arm_transpose_conv_nhwc_f32, "tfl.transpose_conv", "f32", "") \
  X(arm_transpose_conv_f32, "tfl.transpose_conv", "f32", "") \
  X(arm_transpose_conv_wrapper_f32, "tfl.transpose_conv", "f32", "") \
  X(arm_fully_connected_nhwc_f32, "tfl.fully_connected", "f32", "") \
  X(arm_fully_connected_f32, "tfl.fully_connected", "f32", "") \
  X(arm_batch_matmul_f32, "tfl.batch_matmul", "f32", "rank<=4") \
  X(arm_elementwise_add_f32, "tfl.add", "f32", "broadcast=0") \
  X(arm_elementwise_mul_f32, "tfl.mul", "f32", "broadcast=0") \
  X(arm_minimum_f32, "tfl.minimum", "f32", "rank<=4") \
  X(arm_maximum_f32, "tfl.maximum", "f32", "rank<=4") \
  X(arm_nn_activation_f32, "tfl.relu tfl.relu6 tfl.leaky_relu tfl.hard_swish tfl.logistic tfl.tanh", "f32", "") \
  X(arm_avg_pool_f32, "tfl.average_pool_2d", "f32", "") \
  X(arm_max_pool_f32, "tfl.max_pool_2d", "f32", "") \
  X(arm_softmax_f32, "tfl.softmax", "f32", "") \
  X(arm_svdf_f32, "tfl.svdf", "f32", "") \
  X(arm_lstm_unidirectional_f32, "tfl.unidirectional_sequence_lstm", "f32", "") \
  X(arm_reshape_f32, "tfl.reshape", "f32", "") \
  X(arm_transpose_f32, "tfl.transpose", "f32", "rank>=1 rank<=4") \
  X(arm_pad_f32, "tfl.pad tfl.padv2", "f32", "rank<=4 wide_indices=0") \
  X(arm_concatenation_f32_x, "tfl.concatenation", "f32", "rank<=4") \
  X(arm_concatenation_f32_y, "tfl.concatenation", "f32", "rank<=4") \
  X(arm_concatenation_f32_z, "tfl.concatenation", "f32", "rank<=4") \
  X(arm_concatenation_f32_w, "tfl.concatenation", "f32", "rank<=4")
/* clang-format on */

#endif
