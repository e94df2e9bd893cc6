/* A few kernels behind CMSIS-NN's interface. Each -DSLIP_... puts a bug into one of them. */
#define ARM_NN_ENABLE_F32 1

#include <stddef.h>
#include <string.h>

#include "../arithmetic.h"
#include "arm_nnfunctions.h"

#define UNUSED __attribute__((unused))

static ptrdiff_t at(dims_in in, ptrdiff_t n, ptrdiff_t h, ptrdiff_t w, ptrdiff_t c) {
  return ((n * in->h + h) * in->w + w) * in->c + c;
}

static ptrdiff_t count_of(dims_in in) { return at(in, in->n, 0, 0, 0); }

static cmsis_nn_dims place_of(dims_in in, ptrdiff_t i) {
  return (cmsis_nn_dims){(int32_t)(i / in->c / in->w / in->h), (int32_t)(i / in->c / in->w % in->h),
                         (int32_t)(i / in->c % in->w), (int32_t)(i % in->c)};
}

typedef struct window {
  const layer_params* p;
  dims_in x_dims;
  const int8_t* x;
  dims_in w_dims;
  const int8_t* w;
  bool is_depthwise;
  bool is_packed;
} window;

static int32_t weight(const window* in, ptrdiff_t i) {
  return in->is_packed ? ((in->w[i / 2] >> i % 2 * 4 & 15) ^ 8) - 8 : in->w[i];
}

static int64_t sum_for(const window* in, cmsis_nn_dims y, int32_t channels) {
  const layer_params* p = in->p;
  const cmsis_nn_dims taps = {1, in->w_dims->h, in->w_dims->w,
                              in->is_depthwise ? 1 : in->w_dims->c};
  const int32_t first = y.c / (channels / (in->x_dims->c / taps.c)) * taps.c;
  int64_t total = 0;
  for (ptrdiff_t i = 0; i < count_of(&taps); ++i) {
    const cmsis_nn_dims tap = place_of(&taps, i);
    const int64_t h = (int64_t)y.h * p->stride.h - p->padding.h + (int64_t)tap.h * p->dilation.h;
    const int64_t w = (int64_t)y.w * p->stride.w - p->padding.w + (int64_t)tap.w * p->dilation.w;
    if (h < 0 || h >= in->x_dims->h || w < 0 || w >= in->x_dims->w) continue;
    total += (int64_t)(in->x[at(in->x_dims, y.n, h, w, first + tap.c)] + p->input_offset) *
             weight(in, in->is_depthwise ? i * channels + y.c : y.c * count_of(&taps) + i);
  }
  return total;
}

static outcome convolve(window in, per_channel quant, const int32_t* bias, dims_in y_dims,
                        int8_t* y) {
  for (ptrdiff_t i = 0; i < count_of(y_dims); ++i) {
    const cmsis_nn_dims place = place_of(y_dims, i);
    int64_t total = sum_for(&in, place, y_dims->c) + (bias ? bias[place.c] : 0);
#ifdef SLIP_DOUBLES_THE_SUM
    if (quant->shift[place.c] == 0) total = (int32_t)(uint32_t)(2 * total) / 2;
#endif
#ifdef SLIP_FROM_CHANNEL_124
    if (!bias && place.c >= 124) total = 1 << 20;
#endif
    y[i] = (int8_t)clamped(
        rescaled(total, quant->multiplier[place.c], quant->shift[place.c]) + in.p->output_offset,
        in.p->activation.min, in.p->activation.max);
  }
  return ARM_CMSIS_NN_SUCCESS;
}

#define LAYER(name, is_depthwise, is_packed)                                                 \
  outcome name(context_in scratch, const layer_params* p, per_channel quant, LAYER_LIST) {   \
    (void)scratch, (void)bias_dims;                                                          \
    return convolve((window){p, x_dims, x, w_dims, w, is_depthwise, is_packed}, quant, bias, \
                    y_dims, y);                                                              \
  }

LAYER(arm_convolve_1x1_s4, false, true)
LAYER(arm_depthwise_conv_s8, true, false)
LAYER(arm_depthwise_conv_s4, true, true)

outcome arm_convolve_1x1_s8(context_in scratch UNUSED, const layer_params* p, per_channel quant,
                            LAYER_LIST) {
  (void)bias_dims;
  if (w_dims->h * w_dims->w != 1 || w_dims->c != x_dims->c) return ARM_CMSIS_NN_ARG_ERROR;
#ifdef SLIP_READS_ON
  (void)((const volatile int8_t*)w)[count_of(w_dims)];
#endif
#ifdef SLIP_DROPS_THE_BIAS
  if (p->stride.w > 1) bias = NULL;
#endif
  return convolve((window){p, x_dims, x, w_dims, w, false, false}, quant, bias, y_dims, y);
}

int32_t arm_convolve_s8_get_buffer_size(dims_in x UNUSED, dims_in w) {
#ifdef SLIP_SHORT_SCRATCH
  return w->w * w->c;
#else
  return w->h * w->w * w->c;
#endif
}

outcome arm_convolve_s8(context_in scratch, const layer_params* p, per_channel quant, OPERAND_LIST,
                        dims_in upscale, dims_in y_dims, void* y) {
  if (upscale || bias_dims->c != y_dims->c) return ARM_CMSIS_NN_ARG_ERROR;
  memset(scratch->buf, 0, (size_t)(count_of(w_dims) / w_dims->n));
  return convolve((window){p, x_dims, x, w_dims, w, false, false}, quant, bias, y_dims, y);
}

int32_t arm_convolve_wrapper_s8_get_buffer_size(const layer_params* p UNUSED, dims_in x UNUSED,
                                                dims_in w, dims_in y UNUSED) {
  return w->h * w->w * w->c;
}

outcome arm_convolve_wrapper_s8(context_in scratch, const layer_params* p, per_channel quant,
                                LAYER_LIST) {
  if (w_dims->h * w_dims->w == 1 && w_dims->c == x_dims->c)
    return arm_convolve_1x1_s8(scratch, p, quant, x_dims, x, w_dims, w, bias_dims, bias, y_dims, y);
  return arm_convolve_s8(scratch, p, quant, x_dims, x, w_dims, w, bias_dims, bias, NULL, y_dims, y);
}

int32_t arm_fully_connected_s8_get_buffer_size(dims_in w) {
  return w->c * (int32_t)sizeof(int32_t);
}

outcome arm_vector_sum_s8(int32_t* sums, int32_t depth, int32_t rows, const int8_t* w,
                          int32_t x_offset, int32_t w_offset, const int32_t* bias) {
  for (ptrdiff_t row = 0; row < rows; ++row) {
    uint32_t total = bias ? (uint32_t)bias[row] : 0;
    for (ptrdiff_t i = 0; i < depth; ++i)
      total += (uint32_t)((w[row * depth + i] + w_offset) * x_offset);
    sums[row] = (int32_t)total;
  }
  return ARM_CMSIS_NN_SUCCESS;
}

/* It has the bias and the input's offset only from the sums. */
outcome arm_fully_connected_s8(context_in sums, const layer_params* p, per_tensor quant,
                               LAYER_LIST) {
  (void)x_dims, (void)bias_dims, (void)bias;
  const ptrdiff_t depth = w_dims->n;
  for (ptrdiff_t i = 0; i < count_of(y_dims); ++i) {
    const int8_t* row = (const int8_t*)x + i / y_dims->c * depth;
    const int8_t* weights = (const int8_t*)w + i % y_dims->c * depth;
    uint32_t total = ((const uint32_t*)sums->buf)[i % y_dims->c];
    for (ptrdiff_t k = 0; k < depth; ++k)
      total += (uint32_t)(row[k] * (weights[k] + p->filter_offset));
    ((int8_t*)y)[i] = (int8_t)clamped(
        rescaled((int32_t)total, quant->multiplier, quant->shift) + p->output_offset,
        p->activation.min, p->activation.max);
  }
  return ARM_CMSIS_NN_SUCCESS;
}

outcome arm_batch_matmul_s8(context_in scratch UNUSED, const cmsis_nn_bmm_params* params,
                            per_tensor quant, dims_in a_dims, const void* a, dims_in b_dims,
                            const void* b, dims_in y_dims, void* y) {
  const layer_params* p = &params->fc_params;
  for (ptrdiff_t i = 0; i < count_of(y_dims); ++i) {
    const cmsis_nn_dims to = place_of(y_dims, i);
    const int8_t* row = (const int8_t*)a + at(a_dims, to.n % a_dims->n, to.h % a_dims->h, to.w, 0);
    const int8_t* column =
        (const int8_t*)b + at(b_dims, to.n % b_dims->n, to.h % b_dims->h, to.c, 0);
    int64_t total = 0;
    for (int32_t k = 0; k < a_dims->c; ++k)
      total += (int64_t)(row[k] + p->input_offset) * (column[k] + p->filter_offset);
    ((int8_t*)y)[i] =
        (int8_t)clamped(rescaled(total, quant->multiplier, quant->shift) + p->output_offset,
                        p->activation.min, p->activation.max);
  }
  return ARM_CMSIS_NN_SUCCESS;
}

outcome arm_elementwise_add_s8(const void* a, const void* b, int32_t a_offset, int32_t a_multiplier,
                               int32_t a_shift, int32_t b_offset, int32_t b_multiplier,
                               int32_t b_shift, int32_t left, RESULT_LIST) {
  for (int32_t i = 0; i < count; ++i) {
    const int32_t u =
        rescaled((((const int8_t*)a)[i] + a_offset) * (INT64_C(1) << left), a_multiplier, a_shift);
    const int32_t v =
        rescaled((((const int8_t*)b)[i] + b_offset) * (INT64_C(1) << left), b_multiplier, b_shift);
    ((int8_t*)y)[i] = (int8_t)clamped(rescaled(u + v, multiplier, shift) + offset, least, greatest);
  }
  return ARM_CMSIS_NN_SUCCESS;
}

outcome arm_elementwise_mul_s16(const void* a, const void* b, int32_t a_offset UNUSED,
                                int32_t b_offset UNUSED, RESULT_LIST) {
  for (int32_t i = 0; i < count; ++i) {
    const int64_t exact = (int64_t)((const int16_t*)a)[i] * ((const int16_t*)b)[i];
    ((int16_t*)y)[i] =
        (int16_t)clamped(rescaled(exact, multiplier, shift) + offset, least, greatest);
  }
  return ARM_CMSIS_NN_SUCCESS;
}

static int8_t broadcast(const void* x, dims_in in, cmsis_nn_dims to) {
  return ((const int8_t*)x)[at(in, to.n % in->n, to.h % in->h, to.w % in->w, to.c % in->c)];
}

outcome arm_maximum_s8(context_in scratch UNUSED, const void* a, dims_in a_dims, const void* b,
                       dims_in b_dims, void* y, dims_in y_dims) {
  for (ptrdiff_t i = 0; i < count_of(y_dims); ++i) {
    const cmsis_nn_dims to = place_of(y_dims, i);
    ((int8_t*)y)[i] = (int8_t)clamped(broadcast(a, a_dims, to), broadcast(b, b_dims, to), INT8_MAX);
  }
  return ARM_CMSIS_NN_SUCCESS;
}

void arm_relu_q7(int8_t* data, uint16_t count) {
  for (int i = 0; i < count; ++i) data[i] = (int8_t)clamped(data[i], 0, INT8_MAX);
}

outcome arm_pad_s8(const int8_t* x, int8_t* y, int8_t value, dims_in x_dims, dims_in before,
                   dims_in after) {
  const cmsis_nn_dims y_dims = {before->n + x_dims->n + after->n, before->h + x_dims->h + after->h,
                                before->w + x_dims->w + after->w, before->c + x_dims->c + after->c};
  memset(y, value, (size_t)count_of(&y_dims));
  for (ptrdiff_t i = 0; i < count_of(x_dims); ++i) {
    const cmsis_nn_dims from = place_of(x_dims, i);
    y[at(&y_dims, before->n + from.n, before->h + from.h, before->w + from.w, before->c + from.c)] =
        x[i];
  }
  return ARM_CMSIS_NN_SUCCESS;
}

void arm_concatenation_s8_y(const int8_t* x, uint16_t c, uint16_t w, uint16_t h, uint16_t n,
                            int8_t* y, uint16_t y_w, uint32_t offset) {
  for (size_t i = 0; i < (size_t)n * h; ++i)
    memcpy(&y[(i * y_w + offset) * c], &x[i * w * c], (size_t)w * c);
}

void arm_reshape_f32(const float* x, float* y, uint32_t count) { memcpy(y, x, count * sizeof *x); }
