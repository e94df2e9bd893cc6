#include "kernel.h"

#include <string.h>

static size_t lane_at(const uint8_t* position, size_t position_size, size_t count) {
  size_t lane = 0;
  for (size_t i = position_size; i-- > 0;) {
    if (lane > SIZE_MAX >> 8) return 0;
    lane = lane << 8 | position[i];
  }
  return lane < count ? lane : 0;
}

void bare_extractelement(const uint8_t* lanes, size_t count, size_t size, const uint8_t* position,
                         size_t position_size, uint8_t* y) {
  memcpy(y, lanes + lane_at(position, position_size, count) * size, size);
}
