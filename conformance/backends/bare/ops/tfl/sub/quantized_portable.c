/* The formulas as they are written: the baseline for the other variants. */
#include "element.h"
#include "kernels.h"

typedef struct ratio {
  int32_t multiplier;
  int32_t right_shift;
  int32_t half;
  uint32_t shifts; /* 1 or 0 */
} ratio;

/* A local copy, which no store of a byte can change. */
typedef struct constants {
  ratio a;
  ratio b;
  ratio y;
  int32_t unit;
  int32_t a_offset;
  int32_t b_offset;
  int32_t y_offset;
  int32_t min;
  int32_t max;
} constants;

BARE_INLINE ratio ratio_of(int32_t multiplier, int32_t shift) {
  return (ratio){multiplier, -shift, (int32_t)((UINT32_C(1) << -shift) >> 1), shift < 0};
}

/* Ties go away from zero. |x| is under 2^30. */
BARE_INLINE int32_t shift_rounding(int32_t x, const ratio* r) {
  return (x + r->half - (int32_t)((uint32_t)x >> 31 & r->shifts)) >> r->right_shift;
}

BARE_INLINE int32_t rescale(int32_t x, const ratio* r) {
  return shift_rounding((int32_t)(((int64_t)x * r->multiplier + (INT32_C(1) << 30)) >> 31), r);
}

BARE_INLINE int32_t general(const constants* c, int32_t a, int32_t b) {
  const int32_t u = rescale((a + c->a_offset) * c->unit, &c->a);
  const int32_t v = rescale((b + c->b_offset) * c->unit, &c->b);
  return rescale(u - v, &c->y) + c->y_offset;
}

BARE_INLINE int32_t power_of_two(const constants* c, int32_t a, int32_t b) {
  return shift_rounding(a, &c->a) - shift_rounding(b, &c->b);
}

BARE_INLINE void map(bare_element type, int32_t (*rule)(const constants*, int32_t, int32_t),
                     const assay_sub_params* p, const bare_sub_row* row) {
  const constants c = {.a = ratio_of(p->input1_multiplier, p->input1_shift),
                       .b = ratio_of(p->input2_multiplier, p->input2_shift),
                       .y = ratio_of(p->output_multiplier, p->output_shift),
                       .unit = INT32_C(1) << p->left_shift,
                       .a_offset = p->input1_offset,
                       .b_offset = p->input2_offset,
                       .y_offset = p->output_offset,
                       .min = p->activation_min,
                       .max = p->activation_max};
  const size_t size = bare_size_of(type);
  const size_t a_step = row->a_step * size;
  const size_t b_step = row->b_step * size;
  const uint8_t* a = row->a;
  const uint8_t* b = row->b;
  uint8_t* y = row->y;
  for (size_t left = row->count; left > 0; --left, a += a_step, b += b_step, y += size) {
    int32_t value = rule(&c, bare_load(type, a), bare_load(type, b));
    if (value < c.min) value = c.min;
    bare_store(type, y, value > c.max ? c.max : value);
  }
}

void bare_sub_i8(const assay_sub_params* params, const bare_sub_row* row) {
  map(BARE_I8, general, params, row);
}

void bare_sub_ui8(const assay_sub_params* params, const bare_sub_row* row) {
  map(BARE_UI8, general, params, row);
}

void bare_sub_i16(const assay_sub_params* params, const bare_sub_row* row) {
  map(BARE_I16, general, params, row);
}

void bare_sub_power_of_two(const assay_sub_params* params, const bare_sub_row* row) {
  map(BARE_I16, power_of_two, params, row);
}
