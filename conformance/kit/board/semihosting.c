/* The link on QEMU's standard input and output. Both calls return the count that did not move. */
#include <semihost.h>

#include "board.h"

static int input;
static int output;

void board_open_link(void) {
  input = sys_semihost_open(":tt", SH_OPEN_R);
  output = sys_semihost_open(":tt", SH_OPEN_W);
}

size_t board_read(void* context, uint8_t* bytes, size_t capacity) {
  (void)context;
  return capacity - sys_semihost_read(input, bytes, capacity);
}

bool board_write(void* context, const uint8_t* bytes, size_t count) {
  (void)context;
  while (count > 0) {
    const size_t left = sys_semihost_write(output, bytes, count);
    if (left >= count) return false;
    bytes += count - left;
    count = left;
  }
  return true;
}
