/* Fences by a Cortex-M's MPU. Regions 2 to 7 are the cells, and the others never change. QEMU's
 * boards have RAM in place of flash, so region 0 makes all below the stack read-only. The MPU is
 * off in the hard fault handler. */
#include "board.h"

#define MPU_CONTROL (*board_register(0xe000ed94))
#define MPU_REGION (*board_register(0xe000ed98))
#define MPU_BASE (*board_register(0xe000ed9c))
#define MPU_EXTENT (*board_register(0xe000eda0))
#define MPU_MEMORY_TYPES (*board_register(0xe000edc0))

enum { FIRST_CELL_REGION = 2, ENABLED = 1 };

static void settle(void) { __asm__ volatile("dsb\nisb" : : : "memory"); }

static void set_region(uint32_t region, uint32_t base, uint32_t extent) {
  MPU_REGION = region;
  MPU_BASE = base;
  MPU_EXTENT = extent | ENABLED;
  settle();
}

#if __ARM_ARCH >= 8

/* PMSAv8: a region has a first and a last address, and what is in none faults. */
enum { CONTROL = ENABLED, GRANULE = 32, DEVICE_TYPE = 1 << 1 };
enum { NEVER_EXECUTE = 1, READ_WRITE = 1 << 1, READ_ONLY = 3 << 1 };

static void set_fixed_regions(void) {
  enum { UNCACHED_THEN_DEVICE = 0x0044, DEVICES = 0x40000000, END_OF_DEVICES = 0x60000000 };
  MPU_MEMORY_TYPES = UNCACHED_THEN_DEVICE;
  set_region(0, READ_ONLY, BOARD_STACK_LIMIT - GRANULE);
  set_region(FIRST_CELL_REGION + BOARD_CELLS, BOARD_STACK_LIMIT | READ_WRITE, DEVICES - GRANULE);
  set_region(1, DEVICES | READ_WRITE | NEVER_EXECUTE, (END_OF_DEVICES - GRANULE) | DEVICE_TYPE);
}

void board_protect_cell(size_t cell, bool is_read_only) {
  const uint32_t access = (is_read_only ? READ_ONLY : READ_WRITE) | NEVER_EXECUTE;
  set_region(FIRST_CELL_REGION + cell, (BOARD_CELL(cell) + BOARD_FENCE_SIZE) | access,
             BOARD_CELL(cell + 1) - GRANULE);
}

#else

/* PMSAv7: a region's size is a power of two, and a later region overrides an earlier one. */
enum { ELSE_THE_DEFAULT_MAP = 4, CONTROL = ELSE_THE_DEFAULT_MAP | ENABLED };
enum { NEVER_EXECUTE = 1 << 28, READ_WRITE = 3 << 24, READ_ONLY = 6 << 24 };
enum { UNCACHED = 1 << 19, WITHOUT_FIRST_EIGHTH = 1 << 8 };

static uint32_t size_field(uint32_t size_log2) { return (size_log2 - 1) << 1; }

static void set_fixed_regions(void) {
  enum { BELOW_RAM_SIZE_LOG2 = 29, ALL_CELLS_SIZE_LOG2 = BOARD_CELL_SIZE_LOG2 + 3 };
  set_region(0, 0, READ_ONLY | UNCACHED | size_field(BELOW_RAM_SIZE_LOG2));
  set_region(1, BOARD_FENCED_RAM, size_field(ALL_CELLS_SIZE_LOG2));
}

void board_protect_cell(size_t cell, bool is_read_only) {
  const uint32_t access = (is_read_only ? READ_ONLY : READ_WRITE) | NEVER_EXECUTE;
  set_region(FIRST_CELL_REGION + cell, BOARD_CELL(cell),
             access | UNCACHED | WITHOUT_FIRST_EIGHTH | size_field(BOARD_CELL_SIZE_LOG2));
}

#endif

void board_raise_fences(void) {
  set_fixed_regions();
  for (size_t cell = 0; cell < BOARD_CELLS; ++cell) board_protect_cell(cell, false);
  MPU_CONTROL = CONTROL;
  settle();
}
