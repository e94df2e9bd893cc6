/* Internal: what a core and a link each supply. cmake/targets.cmake defines the BOARD_ macros. */
#ifndef ASSAY_BOARD_PARTS_H
#define ASSAY_BOARD_PARTS_H

#include "assay/kit.h"

/* The kernels' stack lies at the start of RAM, so that running over its end faults. */
#define BOARD_STACK_TOP (BOARD_STACK_LIMIT + BOARD_STACK_SIZE)

static inline volatile uint32_t* board_register(uintptr_t address) {
  return (volatile uint32_t*)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* cortex_m.c or riscv.c */
void board_run_on_own_stack(void (*function)(void));
uint32_t board_lap(void* context);
void board_reset(void);

/* semihosting.c or uart.c */
void board_open_link(void);
size_t board_read(void* context, uint8_t* bytes, size_t capacity);
bool board_write(void* context, const uint8_t* bytes, size_t count);

/* serve.c: reports, and resets. */
void board_fault(const char* cause, uintptr_t pc, uintptr_t sp);

#endif
