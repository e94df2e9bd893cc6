/* y = a - b, rounded to nearest even.
 *
 * A 16-bit type may be subtracted in f32 and rounded again: 24 bits are at least twice its
 * precision plus 2, so the first rounding never changes the second. */
#ifndef BARE_ARITH_SUBF_KERNELS_H
#define BARE_ARITH_SUBF_KERNELS_H

#include <stddef.h>
#include <stdint.h>

void bare_subf_f16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count);
void bare_subf_bf16(const uint16_t* a, const uint16_t* b, uint16_t* y, size_t count);
void bare_subf_f32(const float* a, const float* b, float* y, size_t count);
void bare_subf_f64(const double* a, const double* b, double* y, size_t count);

#endif
