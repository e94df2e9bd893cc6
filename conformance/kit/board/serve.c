#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): how C99 asks for sbrk */

#include <assay/board.h>
#include <stdlib.h>
#include <unistd.h>

#include "../src/trace.h"
#include "board.h"

extern char __heap_end[]; /* NOLINT(bugprone-reserved-identifier): picolibc's name */

static const assay_backend* served;
static bool has_served;
static volatile uintptr_t caller_of_abort;

#ifdef BOARD_FENCED_RAM
static bool is_sealed[BOARD_CELLS];

static void seal_cell(void* context, size_t cell) {
  (void)context;
  is_sealed[cell] = true;
  board_protect_cell(cell, true);
}

static uint8_t* open_cell(void* context, size_t cell, size_t* size) {
  (void)context;
  if (*size > BOARD_CELL_SIZE - BOARD_FENCE_SIZE) return NULL;
  if (is_sealed[cell]) board_protect_cell(cell, false);
  is_sealed[cell] = false;
  *size = BOARD_CELL_SIZE - BOARD_FENCE_SIZE;
  return (uint8_t*)board_register(BOARD_CELL(cell) + BOARD_FENCE_SIZE);
}
#endif

static void serve(void) {
  const ptrdiff_t heap = __heap_end - (char*)sbrk(0);
  const assay_port port = {.read = board_read,
                           .write = board_write,
                           .arena = sbrk(heap),
                           .arena_size = (size_t)heap,
                           .frame_limit = 4096,
#ifdef BOARD_FENCED_RAM
                           .fenced_region = open_cell,
                           .fence_size = BOARD_FENCE_SIZE / 2, /* two cells share one */
                           .seal_region = seal_cell,
                           .fenced_slots = BOARD_CELLS,
#endif
                           .lap = BOARD_COUNTS_INSTRUCTIONS ? board_lap : NULL,
                           .stack_limit = (void*)board_register(BOARD_STACK_LIMIT),
                           .take_trace = assay_take_trace};
  has_served = assay_serve(served, &port);
}

int assay_serve_board(const assay_backend* backend) {
  served = backend;
  board_open_link();
#ifdef BOARD_FENCED_RAM
  board_raise_fences();
#endif
  board_run_on_own_stack(serve);
  return has_served ? 0 : 2;
}

/* The C library's would end QEMU, and not say which assertion failed. */
__attribute__((weak)) void abort(void) {
  caller_of_abort = ((uintptr_t)__builtin_return_address(0) & ~(uintptr_t)1) - 2;
  __builtin_trap();
}

void board_fault(const char* cause, uintptr_t pc, uintptr_t sp, uintptr_t address) {
  if (caller_of_abort != 0) {
    assay_report_crash("called abort", caller_of_abort);
    board_start_over();
  }
  if (assay_report_access_at((const void*)board_register(address), pc)) board_start_over();
  assay_report_crash(sp < BOARD_STACK_LIMIT ? "stack overrun" : cause, pc);
  board_reset();
}
