/* Applies a rule to a row, four 32-bit lanes at a time. */
#ifndef BARE_MAP_HELIUM_H
#define BARE_MAP_HELIUM_H

#include <arm_mve.h>

#include "broadcast.h"
#include "element.h"

enum { BARE_LANES = 4 };

typedef int32x4_t bare_rule(const void* constants, int32x4_t a, int32x4_t b);

BARE_INLINE int32x4_t bare_load_all(bare_element type, const void* from) {
  switch (type) {
    case BARE_I8: return vldrbq_s32(from);
    case BARE_UI8: return vreinterpretq_s32_u32(vldrbq_u32(from));
    case BARE_I16: return vldrhq_s32(from);
    default: return vldrwq_s32(from);
  }
}

BARE_INLINE int32x4_t bare_load_some(bare_element type, const void* from, mve_pred16_t lanes) {
  switch (type) {
    case BARE_I8: return vldrbq_z_s32(from, lanes);
    case BARE_UI8: return vreinterpretq_s32_u32(vldrbq_z_u32(from, lanes));
    case BARE_I16: return vldrhq_z_s32(from, lanes);
    default: return vldrwq_z_s32(from, lanes);
  }
}

BARE_INLINE void bare_store_all(bare_element type, void* to, int32x4_t values) {
  switch (type) {
    case BARE_I32: vstrwq_s32(to, values); break;
    case BARE_I16: vstrhq_s32(to, values); break;
    default: vstrbq_s32(to, values);
  }
}

BARE_INLINE void bare_store_some(bare_element type, void* to, int32x4_t values,
                                 mve_pred16_t lanes) {
  switch (type) {
    case BARE_I32: vstrwq_p_s32(to, values, lanes); break;
    case BARE_I16: vstrhq_p_s32(to, values, lanes); break;
    default: vstrbq_p_s32(to, values, lanes);
  }
}

/* Only the tail is predicated: gcc 12 makes no tail-predicated loops, and spends an instruction on
 * each predicated access. */
BARE_INLINE void bare_map_steps(bare_element type, bare_rule* rule, const void* constants,
                                const bare_row* row, size_t a_step, size_t b_step) {
  const size_t size = BARE_LANES * bare_size_of(type);
  const size_t tail = row->count % BARE_LANES;
  const uint8_t* a = row->a;
  const uint8_t* b = row->b;
  uint8_t* y = row->y;
  const int32x4_t fixed = vdupq_n_s32(bare_load(type, a_step ? b : a));
  for (size_t left = row->count / BARE_LANES; left > 0; --left) {
    bare_store_all(type, y,
                   rule(constants, a_step ? bare_load_all(type, a) : fixed,
                        b_step ? bare_load_all(type, b) : fixed));
    a += a_step * size;
    b += b_step * size;
    y += size;
  }
  if (tail == 0) return;
  const mve_pred16_t lanes = vctp32q(tail);
  bare_store_some(type, y,
                  rule(constants, a_step ? bare_load_some(type, a, lanes) : fixed,
                       b_step ? bare_load_some(type, b, lanes) : fixed),
                  lanes);
}

BARE_INLINE void bare_map(bare_element type, bare_rule* rule, const void* constants,
                          const bare_row* row) {
  if (row->a_step == 0) {
    bare_map_steps(type, rule, constants, row, 0, 1);
  } else if (row->b_step == 0) {
    bare_map_steps(type, rule, constants, row, 1, 0);
  } else {
    bare_map_steps(type, rule, constants, row, 1, 1);
  }
}

/* For a rule that ignores its second operand. */
BARE_INLINE void bare_map_unary(bare_element type, bare_rule* rule, const void* constants,
                                const void* x, void* y, size_t count) {
  const bare_row row = {x, x, y, 1, 1, count};
  bare_map_steps(type, rule, constants, &row, 1, 1);
}

#endif
