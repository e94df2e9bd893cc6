/* A few kernels behind esp-nn's interface. With -DSLIP, the tuned convolution ignores groups. */
#include <stddef.h>
#include <string.h>

#include "../arithmetic.h"
#include "esp_nn.h"

#define UNUSED __attribute__((unused))

static void convolve(dims_in x_dims, bytes x, dims_in w_dims, bytes w, const i32* bias,
                     dims_in y_dims, int8_t* y, const conv_params_t* p, const quant_data_t* quant,
                     ptrdiff_t groups) {
  const ptrdiff_t depth = w_dims->channels;
  const ptrdiff_t taps = depth * w_dims->height * w_dims->width;
  for (ptrdiff_t i = 0; i < (ptrdiff_t)y_dims->height * y_dims->width * y_dims->channels; ++i) {
    const ptrdiff_t channel = i % y_dims->channels;
    const ptrdiff_t pixel = i / y_dims->channels;
    int64_t total = bias ? bias[channel] : 0;
    for (ptrdiff_t k = 0; k < taps; ++k) {
      const ptrdiff_t row =
          pixel / y_dims->width * p->stride.height - p->padding.height + k / depth / w_dims->width;
      const ptrdiff_t column =
          pixel % y_dims->width * p->stride.width - p->padding.width + k / depth % w_dims->width;
      if (row < 0 || row >= x_dims->height || column < 0 || column >= x_dims->width) continue;
      const ptrdiff_t first = channel / (y_dims->channels / groups) * depth;
      total += (int64_t)(x[(row * x_dims->width + column) * x_dims->channels + first + k % depth] +
                         p->in_offset) *
               w[channel * taps + k];
    }
    y[i] = (int8_t)clamped(
        rescaled(total, quant->mult[channel], quant->shift[channel]) + p->out_offset,
        p->activation.min, p->activation.max);
  }
}

int esp_nn_get_conv_scratch_size_ansi(dims_in x UNUSED, dims_in w UNUSED, dims_in y UNUSED,
                                      const conv_params_t* p UNUSED) {
  return 0;
}

void esp_nn_set_conv_scratch_buf_ansi(void* buffer UNUSED) {}

void esp_nn_conv_s8_ansi(dims_in x_dims, bytes x, dims_in w_dims, bytes w, const i32* bias,
                         dims_in y_dims, int8_t* y, const conv_params_t* p,
                         const quant_data_t* quant) {
  convolve(x_dims, x, w_dims, w, bias, y_dims, y, p, quant, x_dims->channels / w_dims->channels);
}

static void* scratch;

int esp_nn_get_conv_scratch_size_opt(dims_in x, dims_in w UNUSED, dims_in y UNUSED,
                                     const conv_params_t* p UNUSED) {
  return x->channels;
}

void esp_nn_set_conv_scratch_buf_opt(void* buffer) { scratch = buffer; }

void esp_nn_conv_s8_opt(dims_in x_dims, bytes x, dims_in w_dims, bytes w, const i32* bias,
                        dims_in y_dims, int8_t* y, const conv_params_t* p,
                        const quant_data_t* quant) {
  memset(scratch, 0, (size_t)x_dims->channels);
#ifdef SLIP
  convolve(x_dims, x, w_dims, w, bias, y_dims, y, p, quant, 1);
#else
  esp_nn_conv_s8_ansi(x_dims, x, w_dims, w, bias, y_dims, y, p, quant);
#endif
}

void esp_nn_mul_broadcast_channel_s8_ansi(bytes a, bytes b, i32 a_offset, i32 b_offset, int8_t* y,
                                          i32 offset, i32 multiplier, i32 shift, i32 least,
                                          i32 greatest, i32 rows, i32 channels) {
  for (i32 i = 0; i < rows * channels; ++i) {
    const int64_t exact = (int64_t)(a[i] + a_offset) * (b[i % channels] + b_offset);
    y[i] = (int8_t)clamped(rescaled(exact, multiplier, shift) + offset, least, greatest);
  }
}
