/* From the sums of a 16x8 layer to its results. */
#ifndef BARE_SCALE16_H
#define BARE_SCALE16_H

#include <assay/kit.h>

#include "rescale.h"

/* The products of this many terms cannot leave 32 bits. It is a whole number of vectors. */
enum { BARE_SHORT_SUM = 504 };

/* Of one channel. In the wide rescaling, the addend has the bias and the rounding multiplied in. */
typedef struct bare_scale16 {
  int64_t addend;
  int32_t multiplier;
  int32_t shift;
} bare_scale16;

typedef struct bare_scales16 {
  const bare_scale16* channels; /* in scratch; NULL if there is no room */
  bool is_wide;
  int32_t min;
  int32_t max;
} bare_scales16;

/* The bias is the call's third input, which is i64 if the rescaling is wide. */
const bare_scale16* bare_channel_scales16(assay_call* call, const int32_t* multipliers,
                                          const int32_t* shifts, int32_t channels, bool is_wide);

/* Unsigned, since only the whole is sure to fit. */
BARE_INLINE int16_t bare_result16(const bare_scales16* all, const bare_scale16* s, int64_t sum) {
  const int32_t scaled =
      all->is_wide ? (int32_t)((int64_t)((uint64_t)sum * (uint64_t)(int64_t)s->multiplier +
                                         (uint64_t)s->addend) >>
                               s->shift)
                   : bare_rescale((int32_t)(sum + s->addend), s->multiplier, s->shift);
  return (int16_t)bare_clamp(scaled, all->min, all->max);
}

#endif
