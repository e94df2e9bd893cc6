/* Declares as much of esp-nn's interface as the adapter uses. kernels.c defines a part of it. */
#ifndef STAND_IN_ESP_NN_H
#define STAND_IN_ESP_NN_H

#include <stdint.h>

/* clang-format off */
typedef struct { int32_t width, height, channels, extra; } data_dims_t;
typedef struct { int32_t *shift, *mult; } quant_data_t;
typedef struct {
  int32_t in_offset, out_offset, ch_mult;
  struct { int32_t width, height; } stride, padding, dilation;
  struct { int32_t min, max; } activation;
} conv_params_t, dw_conv_params_t;

typedef const data_dims_t* dims_in;
typedef const int8_t* bytes;
typedef int32_t i32;

typedef void convolution(dims_in, bytes, dims_in, bytes, const i32*, dims_in, int8_t*, const conv_params_t*, const quant_data_t*);
convolution esp_nn_conv_s8_ansi, esp_nn_conv_s8_opt, esp_nn_depthwise_conv_s8_ansi;
typedef int scratch_size(dims_in, dims_in, dims_in, const conv_params_t*);
scratch_size esp_nn_get_conv_scratch_size_ansi, esp_nn_get_conv_scratch_size_opt, esp_nn_get_depthwise_conv_scratch_size_ansi;
typedef void scratch_setter(void*);
scratch_setter esp_nn_set_conv_scratch_buf_ansi, esp_nn_set_conv_scratch_buf_opt, esp_nn_set_depthwise_conv_scratch_buf_ansi,
    esp_nn_set_softmax_scratch_buf_ansi;
typedef void pool(bytes, i32, i32, int8_t*, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32);
pool esp_nn_avg_pool_s8_ansi, esp_nn_max_pool_s8_ansi;
void esp_nn_fully_connected_s8_ansi(bytes, i32, i32, bytes, i32, const i32*, int8_t*, i32, i32, i32, i32, i32, i32);
void esp_nn_fully_connected_per_ch_s8_ansi(bytes, i32, i32, bytes, i32, const i32*, int8_t*, i32, i32, const i32*, const i32*, i32, i32);
void esp_nn_add_elementwise_s8_ansi(bytes, bytes, i32, i32, i32, i32, i32, i32, i32, int8_t*, i32, i32, i32, i32, i32, i32);
void esp_nn_mul_elementwise_s8_ansi(bytes, bytes, i32, i32, int8_t*, i32, i32, i32, i32, i32, i32);
void esp_nn_mul_broadcast_channel_s8_ansi(bytes, bytes, i32, i32, int8_t*, i32, i32, i32, i32, i32, i32, i32);
i32 esp_nn_get_softmax_scratch_size_ansi(i32, i32), esp_nn_get_logistic_s8_scratch_size_ansi(void);
void esp_nn_softmax_s8_ansi(bytes, i32, i32, i32, i32, i32, int8_t*);
void esp_nn_relu6_s8_ansi(int8_t*, uint16_t);
void esp_nn_hard_swish_s8_ansi(bytes, int8_t*, i32, i32, i32, i32, i32, i32, i32);
void esp_nn_logistic_s8_prepare_ansi(int8_t*, i32, float), esp_nn_logistic_s8_ansi(bytes, int8_t*, i32, bytes);
void esp_nn_mean_nhwc_s8_ansi(bytes, int8_t*, i32, i32, i32, i32, i32, i32, i32);
/* clang-format on */

#ifdef CONFIG_NN_OPTIMIZED
#define esp_nn_conv_s8 esp_nn_conv_s8_opt
#define esp_nn_get_conv_scratch_size esp_nn_get_conv_scratch_size_opt
#define esp_nn_set_conv_scratch_buf esp_nn_set_conv_scratch_buf_opt
#else
#define esp_nn_conv_s8 esp_nn_conv_s8_ansi
#define esp_nn_get_conv_scratch_size esp_nn_get_conv_scratch_size_ansi
#define esp_nn_set_conv_scratch_buf esp_nn_set_conv_scratch_buf_ansi
#endif
#define esp_nn_get_hard_swish_scratch_size() 0
#define esp_nn_set_hard_swish_scratch_buf(buffer)
#define esp_nn_depthwise_conv_s8 esp_nn_depthwise_conv_s8_ansi
#define esp_nn_get_depthwise_conv_scratch_size esp_nn_get_depthwise_conv_scratch_size_ansi
#define esp_nn_set_depthwise_conv_scratch_buf esp_nn_set_depthwise_conv_scratch_buf_ansi
#define esp_nn_avg_pool_s8 esp_nn_avg_pool_s8_ansi
#define esp_nn_max_pool_s8 esp_nn_max_pool_s8_ansi
#define esp_nn_fully_connected_s8 esp_nn_fully_connected_s8_ansi
#define esp_nn_fully_connected_per_ch_s8 esp_nn_fully_connected_per_ch_s8_ansi
#define esp_nn_add_elementwise_s8 esp_nn_add_elementwise_s8_ansi
#define esp_nn_mul_elementwise_s8 esp_nn_mul_elementwise_s8_ansi
#define esp_nn_mul_broadcast_channel_s8 esp_nn_mul_broadcast_channel_s8_ansi
#define esp_nn_softmax_s8 esp_nn_softmax_s8_ansi
#define esp_nn_get_softmax_scratch_size esp_nn_get_softmax_scratch_size_ansi
#define esp_nn_set_softmax_scratch_buf esp_nn_set_softmax_scratch_buf_ansi
#define esp_nn_relu6_s8 esp_nn_relu6_s8_ansi
#define esp_nn_hard_swish_s8 esp_nn_hard_swish_s8_ansi
#define esp_nn_logistic_s8 esp_nn_logistic_s8_ansi
#define esp_nn_get_logistic_s8_scratch_size esp_nn_get_logistic_s8_scratch_size_ansi
#define esp_nn_logistic_s8_prepare esp_nn_logistic_s8_prepare_ansi
#define esp_nn_mean_nhwc_s8 esp_nn_mean_nhwc_s8_ansi

#endif
