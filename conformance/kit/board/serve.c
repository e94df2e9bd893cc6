#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): how C99 asks for sbrk */

#include <assay/board.h>
#include <unistd.h>

#include "board.h"

extern char __heap_end[]; /* NOLINT(bugprone-reserved-identifier): picolibc's name */

static const assay_backend* served;
static bool has_served;

static void serve(void) {
  const ptrdiff_t heap = __heap_end - (char*)sbrk(0);
  const assay_port port = {.read = board_read,
                           .write = board_write,
                           .arena = sbrk(heap),
                           .arena_size = (size_t)heap,
                           .frame_limit = 4096,
                           .lap = BOARD_COUNTS_INSTRUCTIONS ? board_lap : NULL,
                           .stack_limit = (void*)board_register(BOARD_STACK_LIMIT)};
  has_served = assay_serve(served, &port);
}

int assay_serve_board(const assay_backend* backend) {
  served = backend;
  board_open_link();
  board_run_on_own_stack(serve);
  return has_served ? 0 : 2;
}

void board_fault(const char* cause, uintptr_t pc, uintptr_t sp) {
  assay_report_crash(sp < BOARD_STACK_LIMIT ? "stack overrun" : cause, pc);
  board_reset();
}
