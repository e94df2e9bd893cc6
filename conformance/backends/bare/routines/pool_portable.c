#include "pool.h"
#include "rescale.h"

BARE_INLINE int32_t fold(const bare_pool_window* w, int32_t channel, int32_t value,
                         int32_t (*step)(int32_t, int32_t)) {
  for (ptrdiff_t i = 0; i < w->rows; ++i) {
    const int8_t* row = w->x + i * w->row_stride + channel;
    for (ptrdiff_t j = 0; j < w->columns; ++j) value = step(value, row[j * w->channels]);
  }
  return value;
}

BARE_INLINE int32_t sum_of(int32_t a, int32_t b) { return a + b; }
BARE_INLINE int32_t greater_of(int32_t a, int32_t b) { return a > b ? a : b; }

void bare_average_of_window(const bare_pool_window* window, int8_t* y) {
  const bare_pool_window w = *window;
  const uint32_t count = (uint32_t)(w.rows * w.columns);
  for (int32_t c = 0; c < w.channels; ++c) {
    const int32_t sum = fold(&w, c, 0, sum_of);
    const int32_t size =
        (int32_t)(((sum < 0 ? -(uint32_t)sum : (uint32_t)sum) + count / 2) / count);
    y[c] = (int8_t)bare_clamp(sum < 0 ? -size : size, w.min, w.max);
  }
}

void bare_max_of_window(const bare_pool_window* window, int8_t* y) {
  const bare_pool_window w = *window;
  for (int32_t c = 0; c < w.channels; ++c)
    y[c] = (int8_t)bare_clamp(fold(&w, c, INT8_MIN, greater_of), w.min, w.max);
}
