/* The formulas as they are written: the baseline for the other variants. */
#include "kernels.h"
#include "routines/element.h"
#include "routines/rescale.h"

/* A local copy, which no store of a byte can change. */
typedef struct constants {
  bare_ratio a;
  bare_ratio b;
  bare_ratio y;
  int32_t unit;
  int32_t a_offset;
  int32_t b_offset;
  int32_t y_offset;
  int32_t min;
  int32_t max;
} constants;

BARE_INLINE int32_t general(const constants* c, int32_t a, int32_t b) {
  const int32_t u = bare_scale_down((a + c->a_offset) * c->unit, &c->a);
  const int32_t v = bare_scale_down((b + c->b_offset) * c->unit, &c->b);
  return bare_scale_down(u - v, &c->y) + c->y_offset;
}

BARE_INLINE int32_t power_of_two(const constants* c, int32_t a, int32_t b) {
  return bare_shift_down(a, &c->a) - bare_shift_down(b, &c->b);
}

BARE_INLINE void map(bare_element type, int32_t (*rule)(const constants*, int32_t, int32_t),
                     const assay_sub_params* p, const bare_row* row) {
  const constants c = {.a = bare_ratio_of(p->input1_multiplier, p->input1_shift),
                       .b = bare_ratio_of(p->input2_multiplier, p->input2_shift),
                       .y = bare_ratio_of(p->output_multiplier, p->output_shift),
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
    const int32_t value = rule(&c, bare_load(type, a), bare_load(type, b));
    bare_store(type, y, bare_clamp(value, c.min, c.max));
  }
}

void bare_sub_i8(const assay_sub_params* params, const bare_row* row) {
  map(BARE_I8, general, params, row);
}

void bare_sub_ui8(const assay_sub_params* params, const bare_row* row) {
  map(BARE_UI8, general, params, row);
}

void bare_sub_i16(const assay_sub_params* params, const bare_row* row) {
  map(BARE_I16, general, params, row);
}

void bare_sub_power_of_two(const assay_sub_params* params, const bare_row* row) {
  map(BARE_I16, power_of_two, params, row);
}
