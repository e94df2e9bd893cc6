/* Internal: what a core and a link each supply. cmake/targets.cmake defines the BOARD_ macros. */
#ifndef ASSAY_BOARD_PARTS_H
#define ASSAY_BOARD_PARTS_H

#include "assay/kit.h"

/* The kernels' stack lies at the start of RAM, so that running over its end faults. */
#define BOARD_STACK_TOP (BOARD_STACK_LIMIT + BOARD_STACK_SIZE)

static inline volatile uint32_t* board_register(uintptr_t address) {
  return (volatile uint32_t*)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Buffers lie in cells of a RAM that the linker does not use. The first eighth of a cell is a
 * fence, as a subregion of the Cortex-M4's MPU is an eighth. An MPU of 8 regions has 6 to spare. */
enum { BOARD_CELLS = 6, BOARD_CELL_SIZE_LOG2 = 21 };
enum { BOARD_CELL_SIZE = 1 << BOARD_CELL_SIZE_LOG2, BOARD_FENCE_SIZE = BOARD_CELL_SIZE / 8 };
#define BOARD_CELL(cell) (BOARD_FENCED_RAM + (uint32_t)(cell) * BOARD_CELL_SIZE)

/* mpu.c or pmp.c, if the board has BOARD_FENCED_RAM. Cells start out writable. */
void board_raise_fences(void);
void board_protect_cell(size_t cell, bool is_read_only);

/* cortex_m.c or riscv.c */
void board_run_on_own_stack(void (*function)(void));
uint32_t board_lap(void* context);
void board_reset(void);
/* From a fault handler: runs the program again from its start, which need not reset the core. */
void board_start_over(void);

/* semihosting.c or uart.c */
void board_open_link(void);
size_t board_read(void* context, uint8_t* bytes, size_t capacity);
bool board_write(void* context, const uint8_t* bytes, size_t count);

/* serve.c: reports, and resets. `address` is that of a refused access, or else 0. */
void board_fault(const char* cause, uintptr_t pc, uintptr_t sp, uintptr_t address);

#endif
