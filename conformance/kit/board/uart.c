/* The link on the board's first UART, polled. */
#include "board.h"

#define UART(offset) (*board_register(BOARD_UART + (offset)))

#ifdef BOARD_UART_CMSDK

void board_open_link(void) {
  UART(0x10) = 16; /* the least baud divider */
  UART(0x8) = 3;   /* send and receive */
}

static bool has_byte(void) { return (UART(0x4) & 2) != 0; }
static uint8_t take_byte(void) { return (uint8_t)UART(0x0); }

static void put_byte(uint8_t byte) {
  while (UART(0x4) & 1) continue;
  UART(0x0) = byte;
}

#elif defined(BOARD_UART_NRF51)

void board_open_link(void) {
  UART(0x500) = 4; /* enable */
  UART(0x8) = 1;   /* start sending */
  UART(0x0) = 1;   /* start receiving */
}

static bool has_byte(void) { return UART(0x108) != 0; }

static uint8_t take_byte(void) {
  UART(0x108) = 0;
  return (uint8_t)UART(0x518);
}

static void put_byte(uint8_t byte) {
  UART(0x51c) = byte;
  while (UART(0x11c) == 0) continue;
  UART(0x11c) = 0;
}

#else /* a 16550, whose registers are bytes */

#define UART_BYTE(offset) (((volatile uint8_t*)board_register(BOARD_UART))[offset])

void board_open_link(void) {}

static bool has_byte(void) { return (UART_BYTE(5) & 0x01) != 0; }
static uint8_t take_byte(void) { return UART_BYTE(0); }

static void put_byte(uint8_t byte) {
  while ((UART_BYTE(5) & 0x20) == 0) continue;
  UART_BYTE(0) = byte;
}

#endif

size_t board_read(void* context, uint8_t* bytes, size_t capacity) {
  (void)context;
  size_t count = 0;
  while (!has_byte()) continue;
  while (count < capacity && has_byte()) bytes[count++] = take_byte();
  return count;
}

bool board_write(void* context, const uint8_t* bytes, size_t count) {
  (void)context;
  for (size_t i = 0; i < count; ++i) put_byte(bytes[i]);
  return true;
}
