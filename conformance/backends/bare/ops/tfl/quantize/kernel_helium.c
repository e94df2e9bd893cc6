#include "kernel.h"
#include "routines/map_helium.h"
#include "routines/rescale_helium.h"

BARE_INLINE int32x4_t offset_and_clamp(const assay_quantize_params* p, int32x4_t y) {
  return bare_clamp_lanes(vqaddq_n_s32(y, p->output_offset), INT8_MIN, INT8_MAX);
}

/* Helium cannot divide. Wherever the result does not saturate, a product with the reciprocal is
 * within 2^-14 of the quotient, so it serves unless it is near a tie. The scalar unit takes those
 * lanes. It does not flush, so it also takes the scales at which a subnormal lane or reciprocal
 * would matter. */
void bare_quantize_f32(const assay_quantize_params* params, const float* x, int8_t* y,
                       size_t count) {
  const assay_quantize_params p = *params;
  const bool is_moderate = p.output_scale >= 0x1p-120F && p.output_scale <= 0x1p120F;
  const size_t in_vectors = is_moderate ? count - count % BARE_LANES : 0;
  const float32x4_t reciprocal = vdupq_n_f32(1 / p.output_scale);
  const float32x4_t near_a_tie = vdupq_n_f32(0.5F - 0x1p-12F);
  for (size_t i = 0; i < in_vectors; i += BARE_LANES) {
    const float32x4_t product = vmulq_f32(vldrwq_f32(x + i), reciprocal);
    if (vcmpgtq_f32(vabdq_f32(product, vrndaq_f32(product)), near_a_tie) == 0) {
      vstrbq_s32(y + i, offset_and_clamp(&p, vcvtaq_s32_f32(product)));
    } else {
      for (size_t j = i; j < i + BARE_LANES; ++j) y[j] = bare_quantize_lane(&p, x[j]);
    }
  }
  for (size_t i = in_vectors; i < count; ++i) y[i] = bare_quantize_lane(&p, x[i]);
}

BARE_INLINE int32x4_t requantize(const void* constants, int32x4_t x, int32x4_t unused) {
  const assay_quantize_params* p = constants;
  (void)unused;
  return offset_and_clamp(
      p, bare_rescale_lanes(vaddq_n_s32(x, p->input_offset), p->multiplier, p->shift));
}

void bare_quantize_i8(const assay_quantize_params* params, const int8_t* x, int8_t* y,
                      size_t count) {
  const assay_quantize_params copy = *params;
  bare_map_unary(BARE_I8, requantize, &copy, x, y, count);
}
