#include "dots16.h"

void bare_hold_patch16(const int16_t* patch, int32_t depth, int16_t* patches, int index, int held) {
  for (ptrdiff_t i = 0; i < depth; ++i) patches[i * held + index] = patch[i];
}

void bare_dots16(const int16_t* patches, const int8_t* w, int32_t count, int held, int32_t* sums) {
  for (int pixel = 0; pixel < held; ++pixel) {
    int32_t sum = 0;
    for (ptrdiff_t i = 0; i < count; ++i) sum += patches[i * held + pixel] * w[i];
    sums[pixel] = sum;
  }
}

void bare_channel_dots16(const bare_window* taps, const int16_t* x, const int8_t* w,
                         int32_t* sums) {
  for (int c = 0; c < BARE_AT_ONCE; ++c) {
    int32_t sum = 0;
    for (ptrdiff_t i = 0; i < taps->rows; ++i) {
      for (ptrdiff_t j = 0; j < taps->columns; ++j)
        sum += x[i * taps->x_row + j * taps->x_column + c] *
               w[i * taps->w_row + j * taps->w_column + c];
    }
    sums[c] = sum;
  }
}
