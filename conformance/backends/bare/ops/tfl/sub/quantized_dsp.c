/* A word at a time. Its elements are unpacked, offset and clamped in pairs of 16-bit lanes. */
#include <arm_acle.h>
#include <string.h>

#include "plan.h"
#include "routines/element.h"
#include "routines/words_dsp.h"

/* ACLE has no intrinsics for these two. */
BARE_INLINE int32_t smmla(int32_t x, int32_t y, int32_t sum) {
  int32_t result;
  __asm__("smmla %0, %1, %2, %3" : "=r"(result) : "r"(x), "r"(y), "r"(sum));
  return result;
}

BARE_INLINE int32_t smmlar(int32_t x, int32_t y, int32_t sum) {
  int32_t result;
  __asm__("smmlar %0, %1, %2, %3" : "=r"(result) : "r"(x), "r"(y), "r"(sum));
  return result;
}

BARE_INLINE int32_t low_of(int16x2_t pair) { return (int16_t)pair; }
BARE_INLINE int32_t high_of(int16x2_t pair) { return pair >> 16; }

typedef struct ratio {
  int32_t multiplier;
  int32_t right_shift;
  int32_t half;
  int32_t shifts; /* 1 or 0 */
} ratio;

BARE_INLINE ratio ratio_of(int32_t multiplier, int32_t shift) {
  return (ratio){multiplier, -shift, (int32_t)((UINT32_C(1) << -shift) >> 1), shift < 0};
}

/* What a shift adds so that ties go away from zero: half, less 1 if x is negative. */
BARE_INLINE int32_t rounding(int32_t x, const ratio* r) { return smmla(x, r->shifts, r->half); }

/* SMMLAR divides by 2^32, not 2^31, so it takes 2x. The product has the sign of x, or is 0. */
BARE_INLINE int32_t rescale(int32_t twice_x, const ratio* r) {
  return smmlar(twice_x, r->multiplier, rounding(twice_x, r)) >> r->right_shift;
}

typedef struct constants {
  ratio first; /* of a, on the power-of-two path only */
  ratio second;
  ratio output;
  int32_t twice_sign;
  int16x2_t first_offset;
  int16x2_t second_offset;
  int16x2_t output_offset;
  int16x2_t min;
  int16x2_t max;
} constants;

/* SSUB16 sets the flags by which SEL picks each lane. */
BARE_INLINE int16x2_t clamp(int16x2_t y, const constants* c) {
  (void)__ssub16(y, c->min);
  y = (int16x2_t)__sel((uint8x4_t)y, (uint8x4_t)c->min);
  (void)__ssub16(c->max, y);
  return (int16x2_t)__sel((uint8x4_t)y, (uint8x4_t)c->max);
}

BARE_INLINE int32_t general_lane(const constants* c, int left_shift, int32_t coarse, int32_t fine) {
  const int32_t u = coarse * (INT32_C(1) << (left_shift - 1));
  const int32_t v = rescale(fine * (INT32_C(2) << left_shift), &c->second);
  return __ssat(rescale((u - v) * c->twice_sign, &c->output), 16);
}

BARE_INLINE int16x2_t general_pair(const constants* c, int left_shift, int16x2_t coarse,
                                   int16x2_t fine) {
  return bare_pair_of(general_lane(c, left_shift, low_of(coarse), low_of(fine)),
                      general_lane(c, left_shift, high_of(coarse), high_of(fine)));
}

/* Bytes 0 and 2 of a word, each plus its offset. */
BARE_INLINE int16x2_t unpack(bare_element type, uint32_t word, int16x2_t offset) {
  if (type == BARE_I8) return __sxtab16(offset, (int8x4_t)word);
  return (int16x2_t)__uxtab16(offset, word); /* NOLINT: unsigned in gcc, but signed in clang */
}

BARE_INLINE uint32_t even_bytes(bare_element type, const constants* c, uint32_t a, uint32_t b) {
  const int16x2_t y =
      general_pair(c, 20, unpack(type, a, c->first_offset), unpack(type, b, c->second_offset));
  return (uint32_t)clamp(__qadd16(y, c->output_offset), c) & 0x00ff00ff;
}

BARE_INLINE uint32_t general(bare_element type, const constants* c, uint32_t a, uint32_t b) {
  if (type == BARE_I16) return (uint32_t)clamp(general_pair(c, 15, (int16x2_t)a, (int16x2_t)b), c);
  return even_bytes(type, c, a, b) | even_bytes(type, c, a >> 8, b >> 8) << 8;
}

BARE_INLINE int16x2_t shift_pair(int16x2_t x, const ratio* r) {
  return bare_pair_of((low_of(x) + rounding(low_of(x), r)) >> r->right_shift,
                      (high_of(x) + rounding(x, r)) >> r->right_shift);
}

BARE_INLINE uint32_t power_of_two(bare_element type, const constants* c, uint32_t a, uint32_t b) {
  (void)type;
  return (uint32_t)clamp(
      __qsub16(shift_pair((int16x2_t)a, &c->first), shift_pair((int16x2_t)b, &c->second)), c);
}

/* The builtin becomes one unaligned LDR or STR even in a freestanding build. */
BARE_INLINE uint32_t load_word(const uint8_t* from) {
  uint32_t word;
  __builtin_memcpy(&word, from, sizeof word);
  return word;
}

BARE_INLINE uint32_t repeated(bare_element type, const void* element) {
  const uint32_t value = (uint32_t)bare_load(type, element);
  return type == BARE_I16 ? (value & 0xffff) * 0x00010001 : (value & 0xff) * 0x01010101;
}

typedef uint32_t word_rule(bare_element type, const constants* c, uint32_t a, uint32_t b);

BARE_INLINE void map(bare_element type, word_rule* rule, const constants* c, const bare_row* row) {
  const size_t size = row->count * bare_size_of(type);
  const size_t tail = size % 4;
  const size_t a_step = 4 * row->a_step;
  const size_t b_step = 4 * row->b_step;
  /* A stretched operand is read from here, and so is the tail of the other. */
  uint32_t a_word = repeated(type, row->a);
  uint32_t b_word = repeated(type, row->b);
  const uint8_t* a = a_step ? row->a : &a_word;
  const uint8_t* b = b_step ? row->b : &b_word;
  uint8_t* y = row->y;
  for (const uint8_t* const end = y + size - tail; y != end; y += 4, a += a_step, b += b_step) {
    const uint32_t word = rule(type, c, load_word(a), load_word(b));
    __builtin_memcpy(y, &word, sizeof word);
  }
  if (tail == 0) return;
  if (a_step) memcpy(&a_word, a, tail);
  if (b_step) memcpy(&b_word, b, tail);
  const uint32_t word = rule(type, c, a_word, b_word);
  memcpy(y, &word, tail);
}

BARE_INLINE int16x2_t both(int32_t value) { return bare_pair_of(value, value); }

BARE_INLINE void map_general(bare_element type, const assay_sub_params* p, const bare_row* row) {
  const bare_sub_plan plan = bare_plan_sub(p, row);
  const constants c = {.second = ratio_of(plan.fine_multiplier, plan.fine_shift),
                       .output = ratio_of(p->output_multiplier, p->output_shift),
                       .twice_sign = 2 * plan.sign,
                       .first_offset = both(plan.coarse_offset),
                       .second_offset = both(plan.fine_offset),
                       .output_offset = both(p->output_offset),
                       .min = both(p->activation_min),
                       .max = both(p->activation_max)};
  map(type, general, &c, &plan.row);
}

void bare_sub_i8(const assay_sub_params* params, const bare_row* row) {
  map_general(BARE_I8, params, row);
}

void bare_sub_ui8(const assay_sub_params* params, const bare_row* row) {
  map_general(BARE_UI8, params, row);
}

void bare_sub_i16(const assay_sub_params* params, const bare_row* row) {
  map_general(BARE_I16, params, row);
}

void bare_sub_power_of_two(const assay_sub_params* params, const bare_row* row) {
  const constants c = {.first = ratio_of(0, params->input1_shift),
                       .second = ratio_of(0, params->input2_shift),
                       .min = both(params->activation_min),
                       .max = both(params->activation_max)};
  map(BARE_I16, power_of_two, &c, row);
}
