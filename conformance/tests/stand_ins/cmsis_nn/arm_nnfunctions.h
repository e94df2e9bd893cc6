/* Declares as much of CMSIS-NN's interface as the adapter uses. kernels.c defines a part of it. */
#ifndef STAND_IN_ARM_NNFUNCTIONS_H
#define STAND_IN_ARM_NNFUNCTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
typedef enum { ARM_CMSIS_NN_SUCCESS = 0, ARM_CMSIS_NN_ARG_ERROR = -1, ARM_CMSIS_NN_NO_IMPL_ERROR = -2 } arm_cmsis_nn_status;
typedef enum { ARM_SIGMOID, ARM_TANH } arm_nn_activation_type;
typedef struct { void* buf; int32_t size; } cmsis_nn_context;
typedef struct { int32_t n, h, w, c; } cmsis_nn_dims;
typedef struct { int32_t w, h; } cmsis_nn_tile;
typedef struct { int32_t min, max; } cmsis_nn_activation;
typedef struct { const void* data; bool is_int32_bias; } cmsis_nn_bias_data;
typedef struct { int32_t *multiplier, *shift, is_per_channel; } cmsis_nn_quant_params;
typedef struct { int32_t *multiplier, *shift; } cmsis_nn_per_channel_quant_params;
typedef struct { int32_t multiplier, shift; } cmsis_nn_per_tensor_quant_params;

/* One struct serves every layer here, since the adapter names each member that it sets. */
#define LAYER_MEMBERS \
  int32_t input_offset, filter_offset, output_offset, ch_mult, rank; \
  cmsis_nn_tile stride, padding, padding_offsets, dilation; \
  bool adj_x, adj_y
typedef struct { LAYER_MEMBERS; cmsis_nn_activation activation, input_activation, output_activation; }
    cmsis_nn_conv_params, cmsis_nn_dw_conv_params, cmsis_nn_transpose_conv_params, cmsis_nn_fc_params,
    cmsis_nn_pool_params, cmsis_nn_svdf_params, layer_params;
typedef struct { cmsis_nn_fc_params fc_params; } cmsis_nn_bmm_params;
typedef struct { int32_t num_dims; const uint32_t* permutations; } cmsis_nn_transpose_params;
typedef struct { const int16_t *exp_lut, *one_by_one_lut; } cmsis_nn_softmax_lut_s16;
typedef struct {
  int32_t input_multiplier, input_shift, hidden_multiplier, hidden_shift;
  const void *input_weights, *input_effective_bias, *hidden_weights, *hidden_effective_bias, *bias;
  int activation_type;
} cmsis_nn_lstm_gate;
#define LSTM_MEMBERS \
  int32_t time_major, batch_size, time_steps, input_size, hidden_size; \
  cmsis_nn_lstm_gate forget_gate, input_gate, cell_gate, output_gate
typedef struct {
  LSTM_MEMBERS;
  int32_t input_offset, forget_to_cell_multiplier, forget_to_cell_shift, input_to_cell_multiplier,
      input_to_cell_shift, cell_clip, cell_scale_power, output_multiplier, output_shift, output_offset;
} cmsis_nn_lstm_params;
typedef struct { void *temp1, *temp2, *cell_state, *hidden_state; } cmsis_nn_lstm_context;

typedef arm_cmsis_nn_status outcome;
typedef const cmsis_nn_context* context_in;
typedef const cmsis_nn_dims* dims_in;
typedef const cmsis_nn_per_channel_quant_params* per_channel;
typedef const cmsis_nn_per_tensor_quant_params* per_tensor;

#define OPERAND_LIST dims_in x_dims, const void* x, dims_in w_dims, const void* w, dims_in bias_dims, const void* bias
#define LAYER_LIST OPERAND_LIST, dims_in y_dims, void* y

typedef outcome per_channel_layer(context_in, const layer_params*, per_channel, LAYER_LIST);
per_channel_layer arm_convolve_1x1_s8_fast, arm_convolve_1x1_s8, arm_convolve_1_x_n_s8, arm_convolve_wrapper_s8,
    arm_convolve_1x1_s4_fast, arm_convolve_1x1_s4, arm_convolve_1_x_n_s4, arm_convolve_even_s4, arm_convolve_s4,
    arm_convolve_wrapper_s4, arm_convolve_s16, arm_convolve_wrapper_s16, arm_depthwise_conv_3x3_s8,
    arm_depthwise_conv_s8_opt, arm_depthwise_conv_s8, arm_depthwise_conv_wrapper_s8, arm_depthwise_conv_s4_opt,
    arm_depthwise_conv_s4, arm_depthwise_conv_wrapper_s4, arm_depthwise_conv_fast_s16, arm_depthwise_conv_s16,
    arm_depthwise_conv_wrapper_s16, arm_fully_connected_per_channel_s8;
outcome arm_convolve_s8(context_in, const layer_params*, per_channel, OPERAND_LIST, dims_in upscale, dims_in y_dims, void* y);
typedef outcome transposed_layer(context_in, context_in, const layer_params*, per_channel, LAYER_LIST);
transposed_layer arm_transpose_conv_s8, arm_transpose_conv_wrapper_s8;
typedef outcome per_tensor_layer(context_in, const layer_params*, per_tensor, LAYER_LIST);
per_tensor_layer arm_fully_connected_s8, arm_fully_connected_s4, arm_fully_connected_s16;
outcome arm_fully_connected_wrapper_s8(context_in, const layer_params*, const cmsis_nn_quant_params*, LAYER_LIST);
outcome arm_vector_sum_s8(int32_t*, int32_t, int32_t, const int8_t*, int32_t, int32_t, const int32_t*);
outcome arm_vector_sum_s8_s64(int64_t*, int32_t, int32_t, const int8_t*, int32_t, const int64_t*);
typedef outcome product(context_in, const cmsis_nn_bmm_params*, per_tensor, dims_in, const void*, dims_in, const void*, dims_in, void*);
product arm_batch_matmul_s8, arm_batch_matmul_s16;

typedef int32_t size_by_one(dims_in);
size_by_one arm_convolve_1x1_s8_fast_get_buffer_size, arm_convolve_1x1_s4_fast_get_buffer_size,
    arm_fully_connected_s8_get_buffer_size, arm_fully_connected_s16_get_buffer_size, arm_svdf_s8_get_buffer_size;
typedef int32_t size_by_two(dims_in, dims_in);
size_by_two arm_convolve_s8_get_buffer_size, arm_convolve_s4_get_buffer_size, arm_convolve_s16_get_buffer_size,
    arm_depthwise_conv_s8_opt_get_buffer_size, arm_depthwise_conv_s4_opt_get_buffer_size,
    arm_depthwise_conv_fast_s16_get_buffer_size;
typedef int32_t size_by_all(const layer_params*, dims_in, dims_in, dims_in);
size_by_all arm_convolve_wrapper_s8_get_buffer_size, arm_convolve_wrapper_s4_get_buffer_size,
    arm_convolve_wrapper_s16_get_buffer_size, arm_convolve_1_x_n_s8_get_buffer_size,
    arm_convolve_1_x_n_s4_get_buffer_size, arm_depthwise_conv_wrapper_s8_get_buffer_size,
    arm_depthwise_conv_wrapper_s4_get_buffer_size, arm_depthwise_conv_wrapper_s16_get_buffer_size,
    arm_transpose_conv_s8_get_buffer_size;
int32_t arm_transpose_conv_s8_get_reverse_conv_buffer_size(const layer_params*, dims_in, dims_in);
int32_t arm_avgpool_s8_get_buffer_size(int, int), arm_avgpool_s16_get_buffer_size(int, int);

#define RESULT_LIST void* y, int32_t offset, int32_t multiplier, int32_t shift, int32_t least, int32_t greatest, int32_t count
typedef outcome sum(const void*, const void*, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, RESULT_LIST);
sum arm_elementwise_add_s8, arm_elementwise_add_s16;
typedef outcome multiplication(const void*, const void*, int32_t, int32_t, RESULT_LIST);
multiplication arm_elementwise_mul_s8, arm_elementwise_mul_s16;
typedef outcome extreme(context_in, const void*, dims_in, const void*, dims_in, void*, dims_in);
extreme arm_minimum_s8, arm_maximum_s8;
void arm_relu_q7(int8_t*, uint16_t), arm_relu_q15(int16_t*, uint16_t), arm_relu6_s8(int8_t*, uint16_t);
outcome arm_nn_activation_s16(const int16_t*, int16_t*, int32_t, int32_t, arm_nn_activation_type);
typedef outcome pool(context_in, const layer_params*, dims_in, const void*, dims_in, dims_in, void*);
pool arm_avgpool_s8, arm_avgpool_s16, arm_max_pool_s8, arm_max_pool_s16;
typedef void softmax(const void*, int32_t, int32_t, int32_t, int32_t, int32_t, void*);
softmax arm_softmax_s8, arm_softmax_u8, arm_softmax_s8_s16;
outcome arm_softmax_s16(const int16_t*, int32_t, int32_t, int32_t, int32_t, const cmsis_nn_softmax_lut_s16*, int16_t*);
#define SVDF_LIST dims_in, const void*, dims_in, void*, dims_in, const void*, dims_in, const void*, dims_in, const void*, dims_in, void*
outcome arm_svdf_s8(context_in, context_in, context_in, const layer_params*, per_tensor, per_tensor, SVDF_LIST);
outcome arm_svdf_state_s16_s8(context_in, context_in, const layer_params*, per_tensor, per_tensor, SVDF_LIST);
typedef outcome lstm(const void*, void*, const cmsis_nn_lstm_params*, cmsis_nn_lstm_context*);
lstm arm_lstm_unidirectional_s8, arm_lstm_unidirectional_s16;
void arm_reshape_s8(const int8_t*, int8_t*, uint32_t);
outcome arm_transpose_s8(const int8_t*, int8_t*, dims_in, dims_in, const cmsis_nn_transpose_params*);
outcome arm_pad_s8(const int8_t*, int8_t*, int8_t, dims_in, dims_in, dims_in);
typedef void join(const int8_t*, uint16_t, uint16_t, uint16_t, uint16_t, int8_t*, uint16_t, uint32_t);
join arm_concatenation_s8_x, arm_concatenation_s8_y, arm_concatenation_s8_z;
void arm_concatenation_s8_w(const int8_t*, uint16_t, uint16_t, uint16_t, uint16_t, int8_t*, uint32_t);

#if ARM_NN_ENABLE_F32
enum { ARM_NN_LAYOUT_NHWC };
typedef enum { ARM_NN_FLT_ACT_SIGMOID, ARM_NN_FLT_ACT_TANH, ARM_NN_FLT_ACT_RELU, ARM_NN_FLT_ACT_RELU6,
               ARM_NN_FLT_ACT_HARDSWISH, ARM_NN_FLT_ACT_LEAKY_RELU } arm_nn_activation_type_flt;
typedef struct { LAYER_MEMBERS; struct { float min, max; } activation, input_activation, output_activation; }
    cmsis_nn_conv_params_f32, cmsis_nn_dw_conv_params_f32, cmsis_nn_transpose_conv_params_f32, cmsis_nn_fc_params_f32,
    cmsis_nn_pool_params_f32, cmsis_nn_svdf_params_f32, cmsis_nn_bmm_params_f32, float_params;
typedef struct { int32_t num_dims, perm[4], layout; } cmsis_nn_transpose_params_f32;
typedef cmsis_nn_lstm_gate cmsis_nn_lstm_gate_f32;
typedef struct { LSTM_MEMBERS; float cell_clip; } cmsis_nn_lstm_params_f32;
typedef cmsis_nn_lstm_context cmsis_nn_lstm_context_f32;

typedef outcome float_layer(context_in, const float_params*, LAYER_LIST);
float_layer arm_convolve_1x1_nhwc_f32, arm_convolve_1_x_n_nhwc_f32, arm_convolve_nhwc_f32, arm_convolve_wrapper_f32,
    arm_depthwise_nhwc_conv_f32, arm_depthwise_conv_wrapper_f32, arm_fully_connected_nhwc_f32;
typedef outcome layer_with_a_layout(context_in, const float_params*, LAYER_LIST, int);
layer_with_a_layout arm_convolve_1x1_f32, arm_convolve_1_x_n_f32, arm_convolve_f32, arm_depthwise_conv_f32,
    arm_fully_connected_f32;
outcome arm_transpose_conv_nhwc_f32(context_in, context_in, const float_params*, LAYER_LIST);
typedef outcome transposed_with_a_layout(context_in, context_in, const float_params*, LAYER_LIST, int);
transposed_with_a_layout arm_transpose_conv_f32, arm_transpose_conv_wrapper_f32;
typedef int32_t size_with_a_layout(const float_params*, dims_in, dims_in, dims_in, int);
size_with_a_layout arm_convolve_1x1_f32_get_buffer_size, arm_convolve_1_x_n_f32_get_buffer_size,
    arm_convolve_f32_get_buffer_size, arm_depthwise_conv_f32_get_buffer_size, arm_fully_connected_f32_get_buffer_size;
typedef int32_t float_size(const float_params*, dims_in, dims_in, dims_in);
float_size arm_convolve_wrapper_f32_get_buffer_size, arm_depthwise_conv_wrapper_f32_get_buffer_size,
    arm_transpose_conv_f32_get_buffer_size, arm_batch_matmul_f32_get_buffer_size;
int32_t arm_transpose_conv_f32_get_reverse_conv_buffer_size(const float_params*, dims_in, dims_in);
outcome arm_batch_matmul_f32(context_in, const float_params*, dims_in, const float*, dims_in, const float*, dims_in, float*);
typedef outcome float_pair(const float*, const float*, float*, float, float, int32_t);
float_pair arm_elementwise_add_f32, arm_elementwise_mul_f32;
extreme arm_minimum_f32, arm_maximum_f32;
outcome arm_nn_activation_f32(const float*, float*, int32_t, arm_nn_activation_type_flt, float);
typedef outcome float_pool(context_in, const float_params*, dims_in, const float*, dims_in, dims_in, float*);
float_pool arm_avg_pool_f32, arm_max_pool_f32;
outcome arm_softmax_f32(const float*, int32_t, int32_t, float*);
outcome arm_svdf_f32(context_in, context_in, context_in, const float_params*, SVDF_LIST);
outcome arm_lstm_unidirectional_f32(const float*, float*, const cmsis_nn_lstm_params_f32*, cmsis_nn_lstm_context*);
void arm_reshape_f32(const float*, float*, uint32_t);
outcome arm_transpose_f32(context_in, const cmsis_nn_transpose_params_f32*, dims_in, const float*, dims_in, float*);
outcome arm_pad_f32(const float*, float*, float, dims_in, dims_in, dims_in);
typedef void float_join(const float*, int32_t, int32_t, int32_t, int32_t, float*, int32_t, uint32_t);
float_join arm_concatenation_f32_x, arm_concatenation_f32_y, arm_concatenation_f32_z;
void arm_concatenation_f32_w(const float*, int32_t, int32_t, int32_t, int32_t, float*, uint32_t);
#endif
/* clang-format on */

#endif
