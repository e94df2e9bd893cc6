/* The adapter for esp-nn. Each kernel is checked in plain C, and as esp_nn.h chooses it for the
 * build. The library takes one image or row at a time, so the loops over a batch are here. */
#include <assay/symbols.h>
#include <assay/tfl_add.h>
#include <assay/tfl_average_pool_2d.h>
#include <assay/tfl_conv_2d.h>
#include <assay/tfl_depthwise_conv_2d.h>
#include <assay/tfl_fully_connected.h>
#include <assay/tfl_hard_swish.h>
#include <assay/tfl_max_pool_2d.h>
#include <assay/tfl_mean.h>
#include <assay/tfl_mul.h>
#include <assay/tfl_softmax.h>
#include <string.h>

#if !defined(CONFIG_NN_OPTIMIZED) && defined(ASSAY_DEFINED_esp_nn_conv_s8_opt)
#define CONFIG_NN_OPTIMIZED 1
#endif
#include <esp_nn.h>

#define IN(position) ((const int8_t*)call->inputs[position].data)
#define OUT ((int8_t*)call->outputs[0].data)
#define COUNT ((int32_t)call->outputs[0].count)
#define BOUNDS p.activation_min, p.activation_max

/* The kit has found the case too large, and says so itself. */
#define OUT_OF_MEMORY ASSAY_OK

/* NULL for a size of 0, and then `*is_short` stays as it is. */
static void* scratch_of(assay_call* call, int32_t size, bool* is_short) {
  void* scratch = size == 0 ? NULL : assay_scratch(call, (size_t)size, 16);
  *is_short |= size != 0 && !scratch;
  return scratch;
}

static data_dims_t dims_from(assay_dims dims) {
  return (data_dims_t){.width = dims.w, .height = dims.h, .channels = dims.c, .extra = dims.n};
}

static ptrdiff_t image(assay_dims dims, ptrdiff_t number) {
  return number * dims.h * dims.w * dims.c;
}

#define CONVOLUTION(caller, function, op, params_type, scratch_size, set_scratch, ...) \
  static assay_status caller(assay_call* call) {                                       \
    const assay_##op##_params p = assay_##op##_prepared(call);                         \
    const params_type params = {.in_offset = p.input_offset,                           \
                                .out_offset = p.output_offset,                         \
                                .stride = {p.stride_w, p.stride_h},                    \
                                .padding = {p.padding_w, p.padding_h},                 \
                                .dilation = {1, 1},                                    \
                                .activation = {BOUNDS},                                \
                                __VA_ARGS__};                                          \
    const quant_data_t quant = {.shift = p.shifts, .mult = p.multipliers};             \
    const data_dims_t x = dims_from(p.input_dims);                                     \
    const data_dims_t w = dims_from(p.filter_dims);                                    \
    const data_dims_t y = dims_from(p.output_dims);                                    \
    bool is_short = !p.multipliers;                                                    \
    set_scratch(scratch_of(call, scratch_size(&x, &w, &y, &params), &is_short));       \
    if (is_short) return OUT_OF_MEMORY;                                                \
    for (ptrdiff_t n = 0; n < p.input_dims.n; ++n)                                     \
      function(&x, IN(0) + image(p.input_dims, n), &w, IN(1), p.bias, &y,              \
               OUT + image(p.output_dims, n), &params, &quant);                        \
    return ASSAY_OK;                                                                   \
  }

#define POOL(caller, function, op)                                                                 \
  static assay_status caller(assay_call* call) {                                                   \
    const assay_pool_2d_params p = assay_##op##_prepared(call);                                    \
    const assay_dims x = p.input_dims;                                                             \
    const assay_dims y = p.output_dims;                                                            \
    for (ptrdiff_t n = 0; n < x.n; ++n)                                                            \
      function(IN(0) + image(x, n), x.w, x.h, OUT + image(y, n), y.w, y.h, p.stride_w, p.stride_h, \
               p.filter_w, p.filter_h, p.padding_w, p.padding_h, BOUNDS, x.c);                     \
    return ASSAY_OK;                                                                               \
  }

#define FULLY_CONNECTED(caller, function, shift, multiplier)                                     \
  static assay_status caller(assay_call* call) {                                                 \
    const assay_fully_connected_params p = assay_fully_connected_prepared(call);                 \
    if (!p.multipliers) return OUT_OF_MEMORY;                                                    \
    for (ptrdiff_t row = 0; row < p.rows; ++row)                                                 \
      function(IN(0) + row * p.depth, p.input_offset, p.depth, IN(1), p.filter_offset, p.bias,   \
               OUT + row * p.output_dims.c, p.output_dims.c, p.output_offset, shift, multiplier, \
               BOUNDS);                                                                          \
    return ASSAY_OK;                                                                             \
  }

#define RESULT OUT, p.output_offset, p.output_multiplier, p.output_shift, BOUNDS

#define ADD(caller, function)                                                                   \
  static assay_status caller(assay_call* call) {                                                \
    const assay_add_params p = assay_add_prepared(call);                                        \
    function(IN(0), IN(1), p.input1_offset, p.input2_offset, p.input1_multiplier,               \
             p.input2_multiplier, p.input1_shift, p.input2_shift, p.left_shift, RESULT, COUNT); \
    return ASSAY_OK;                                                                            \
  }

#define MUL(caller, function)                                                \
  static assay_status caller(assay_call* call) {                             \
    const assay_mul_params p = assay_mul_prepared(call);                     \
    function(IN(0), IN(1), p.input1_offset, p.input2_offset, RESULT, COUNT); \
    return ASSAY_OK;                                                         \
  }

static bool b_is_one_row(const assay_call* call) {
  const assay_tensor* b = &call->inputs[1];
  return b->rank > 0 && (size_t)b->shape[b->rank - 1] == b->count &&
         call->inputs[0].count == call->outputs[0].count;
}

#define MUL_BY_A_ROW(caller, function)                                                             \
  static assay_status caller(assay_call* call) {                                                   \
    const assay_mul_params p = assay_mul_prepared(call);                                           \
    const int32_t row = (int32_t)call->inputs[1].count;                                            \
    if (!b_is_one_row(call)) return assay_exclude(call, "that b has an element for each channel"); \
    function(IN(0), IN(1), p.input1_offset, p.input2_offset, RESULT, COUNT / row, row);            \
    return ASSAY_OK;                                                                               \
  }

#define SOFTMAX(caller, function, scratch_size, set_scratch)                     \
  static assay_status caller(assay_call* call) {                                 \
    const assay_softmax_params p = assay_softmax_prepared(call);                 \
    bool is_short = false;                                                       \
    set_scratch(scratch_of(call, scratch_size(p.row_size, p.rows), &is_short));  \
    if (is_short) return OUT_OF_MEMORY;                                          \
    function(IN(0), p.rows, p.row_size, p.multiplier, p.shift, p.diff_min, OUT); \
    return ASSAY_OK;                                                             \
  }

static bool is_unscaled(const assay_tensor* tensor) {
  return tensor->scale == 1 && tensor->zero_point == 0;
}

#define RELU6(caller, function)                                                   \
  static assay_status caller(assay_call* call) {                                  \
    if (!is_unscaled(call->inputs) || !is_unscaled(call->outputs))                \
      return assay_exclude(call, "that the scales are 1, and the zero points 0"); \
    memcpy(OUT, IN(0), call->inputs[0].count);                                    \
    function(OUT, (uint16_t)COUNT);                                               \
    return ASSAY_OK;                                                              \
  }

#define HARD_SWISH(caller, function)                                                     \
  static assay_status caller(assay_call* call) {                                         \
    const assay_hard_swish_params p = assay_hard_swish_prepared(call);                   \
    bool is_short = false;                                                               \
    void* scratch = scratch_of(call, esp_nn_get_hard_swish_scratch_size(), &is_short);   \
    esp_nn_set_hard_swish_scratch_buf(scratch);                                          \
    (void)scratch; /* for most builds, the line above is empty */                        \
    if (is_short) return OUT_OF_MEMORY;                                                  \
    function(IN(0), OUT, COUNT, -p.input_offset, p.output_multiplier, p.gate_multiplier, \
             p.gate_shift, p.output_shift, p.output_offset);                             \
    return ASSAY_OK;                                                                     \
  }

#define LOGISTIC(caller, function, scratch_size, prepare)              \
  static assay_status caller(assay_call* call) {                       \
    int8_t* table = assay_scratch(call, scratch_size(), 1);            \
    if (!table) return OUT_OF_MEMORY;                                  \
    prepare(table, call->inputs[0].zero_point, call->inputs[0].scale); \
    function(IN(0), OUT, COUNT, table);                                \
    return ASSAY_OK;                                                   \
  }

#define MEAN(caller, function)                                                     \
  static assay_status caller(assay_call* call) {                                   \
    const assay_mean_params p = assay_mean_prepared(call);                         \
    const int32_t* shape = call->inputs[0].shape;                                  \
    const assay_dims x = {shape[0], shape[1], shape[2], shape[3]};                 \
    if (p.folded[0] || !p.folded[1] || !p.folded[2] || p.folded[3])                \
      return assay_exclude(call, "that the axes are 1 and 2");                     \
    for (ptrdiff_t n = 0; n < x.n; ++n)                                            \
      function(IN(0) + image(x, n), OUT + n * x.c, x.h, x.w, x.c, -p.input_offset, \
               p.output_offset, p.multiplier, p.shift);                            \
    return ASSAY_OK;                                                               \
  }

#define CALLERS(set, suffix)                                                                 \
  CONVOLUTION(conv_##set, esp_nn_conv_s8##suffix, conv_2d, conv_params_t,                    \
              esp_nn_get_conv_scratch_size##suffix, esp_nn_set_conv_scratch_buf##suffix, )   \
  CONVOLUTION(depthwise_##set, esp_nn_depthwise_conv_s8##suffix, depthwise_conv_2d,          \
              dw_conv_params_t, esp_nn_get_depthwise_conv_scratch_size##suffix,              \
              esp_nn_set_depthwise_conv_scratch_buf##suffix, .ch_mult = p.depth_multiplier)  \
  POOL(average_pool_##set, esp_nn_avg_pool_s8##suffix, average_pool_2d)                      \
  POOL(max_pool_##set, esp_nn_max_pool_s8##suffix, max_pool_2d)                              \
  FULLY_CONNECTED(per_tensor_##set, esp_nn_fully_connected_s8##suffix, p.shifts[0],          \
                  p.multipliers[0])                                                          \
  FULLY_CONNECTED(per_channel_##set, esp_nn_fully_connected_per_ch_s8##suffix, p.shifts,     \
                  p.multipliers)                                                             \
  ADD(add_##set, esp_nn_add_elementwise_s8##suffix)                                          \
  MUL(mul_##set, esp_nn_mul_elementwise_s8##suffix)                                          \
  MUL_BY_A_ROW(mul_by_a_row_##set, esp_nn_mul_broadcast_channel_s8##suffix)                  \
  SOFTMAX(softmax_##set, esp_nn_softmax_s8##suffix, esp_nn_get_softmax_scratch_size##suffix, \
          esp_nn_set_softmax_scratch_buf##suffix)                                            \
  RELU6(relu6_##set, esp_nn_relu6_s8##suffix)                                                \
  HARD_SWISH(hard_swish_##set, esp_nn_hard_swish_s8##suffix)                                 \
  LOGISTIC(logistic_##set, esp_nn_logistic_s8##suffix,                                       \
           esp_nn_get_logistic_s8_scratch_size##suffix, esp_nn_logistic_s8_prepare##suffix)  \
  MEAN(mean_##set, esp_nn_mean_nhwc_s8##suffix)

CALLERS(plain, _ansi)
CALLERS(chosen, )

/* The library takes these as uint16_t. */
#define SMALL_POOL "input_h<=65535 input_w<=65535 input_channels<=65535 wide_window=0"
#define SMALL_MATRIX "depth<=65535 output_channels<=65535 weight_zero_point<=1"

/* Where both names are one function, the first entry takes every case. */
#define ENTRY(function, caller, op, within)                                                        \
  {ASSAY_FUNCTION(function, caller), .name = (op), .types = "i8", .limits = "elements>=1 " within, \
   .prepared = true}
#define ENTRIES(function, caller, op, limits) \
  ENTRY(function##_ansi, caller##_plain, op, limits), ENTRY(function, caller##_chosen, op, limits)

static const assay_op entries[] = {
    ENTRIES(esp_nn_conv_s8, conv, "tfl.conv_2d", "dilation=1"),
    ENTRIES(esp_nn_depthwise_conv_s8, depthwise, "tfl.depthwise_conv_2d", "dilation=1"),
    ENTRIES(esp_nn_avg_pool_s8, average_pool, "tfl.average_pool_2d", SMALL_POOL),
    ENTRIES(esp_nn_max_pool_s8, max_pool, "tfl.max_pool_2d", SMALL_POOL),
    ENTRIES(esp_nn_fully_connected_s8, per_tensor, "tfl.fully_connected",
            SMALL_MATRIX " per_axis=0"),
    ENTRIES(esp_nn_fully_connected_per_ch_s8, per_channel, "tfl.fully_connected", SMALL_MATRIX),
    ENTRIES(esp_nn_add_elementwise_s8, add, "tfl.add", "broadcast=0"),
    ENTRIES(esp_nn_mul_elementwise_s8, mul, "tfl.mul", "broadcast=0 greatest_ratio<=-1"),
    ENTRIES(esp_nn_mul_broadcast_channel_s8, mul_by_a_row, "tfl.mul", "greatest_ratio<=-1"),
    ENTRIES(esp_nn_softmax_s8, softmax, "tfl.softmax", ""),
    ENTRIES(esp_nn_relu6_s8, relu6, "tfl.relu6", "elements<=65535"),
    ENTRIES(esp_nn_hard_swish_s8, hard_swish, "tfl.hard_swish", ""),
    ENTRIES(esp_nn_logistic_s8, logistic, "tfl.logistic", ""),
    ENTRIES(esp_nn_mean_nhwc_s8, mean, "tfl.mean", "input_rank=4"),
};
const assay_backend my_backend = {
    .name = "esp-nn", .ops = entries, .op_count = sizeof entries / sizeof *entries};
