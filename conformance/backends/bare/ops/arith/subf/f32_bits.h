/* Scalar f32 arithmetic on bit patterns, for the 16-bit types. */
#ifndef BARE_ARITH_SUBF_F32_BITS_H
#define BARE_ARITH_SUBF_F32_BITS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t bare_subtract_bits(uint32_t a, uint32_t b) {
  typedef union {
    uint32_t bits;
    float value;
  } word;
  const word y = {.value = (word){a}.value - (word){b}.value};
  return y.bits;
}

static inline bool bare_is_nan(uint32_t bits) { return (bits & 0x7fffffff) > 0x7f800000; }

/* Drops the low `count` bits, to nearest even. A carry rightly goes on into the exponent. */
static inline uint32_t bare_round_off(uint32_t bits, int count) {
  return (bits + (UINT32_C(1) << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

#endif
