/* The inner loops of the 16x8 layers. No sum has more than BARE_SHORT_SUM terms. */
#ifndef BARE_DOTS16_H
#define BARE_DOTS16_H

#include <stddef.h>
#include <stdint.h>

#include "window.h"

enum { BARE_AT_ONCE = 4, BARE_PATCH_UNIT = 8 };

/* `held` is 1 or BARE_AT_ONCE patches, which a variant interleaves as it likes within each
 * BARE_PATCH_UNIT terms. It may read `patch` up to a whole unit. */
void bare_hold_patch16(const int16_t* patch, int32_t depth, int16_t* patches, int index, int held);
void bare_dots16(const int16_t* patches, const int8_t* w, int32_t count, int held, int32_t* sums);

/* Of BARE_AT_ONCE neighbouring channels of a depthwise layer. */
void bare_channel_dots16(const bare_window* taps, const int16_t* x, const int8_t* w, int32_t* sums);

#endif
