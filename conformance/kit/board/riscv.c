/* Machine mode. */
#include "board.h"
#include "csr.h"

enum { REFUSED_LOAD = 5, REFUSED_STORE = 7 };
enum { TEST_DEVICE = 0x100000, RESET_REQUEST = 0x7777 };

__attribute__((used)) static void on_trap(uint32_t cause, uintptr_t pc, uintptr_t sp,
                                          uintptr_t value) {
  static const char* const causes[] = {"trap: misaligned jump",     "trap: no code at that address",
                                       "trap: illegal instruction", "trap: breakpoint",
                                       "trap: misaligned load",     "trap: load from a bad address",
                                       "trap: misaligned store",    "trap: store to a bad address"};
  board_fault(cause < sizeof causes / sizeof *causes ? causes[cause] : "trap", pc, sp,
              cause == REFUSED_LOAD || cause == REFUSED_STORE ? value : 0);
}

/* Onto the stack that main had. */
__attribute__((naked, aligned(4))) static void enter_trap(void) {
  __asm__(WITH_CSRS(
      "csrr a0, mcause\ncsrr a1, mepc\nmv a2, sp\ncsrr a3, mtval\ncsrr sp, mscratch\nj on_trap"));
}

void board_run_on_own_stack(void (*function)(void)) {
  CHANGE_CSR(csrw, mtvec, enter_trap);
  __asm__ volatile(WITH_CSRS("csrw mscratch, sp\nmv sp, %0\njalr %1\ncsrr sp, mscratch")
                   :
                   : "r"(BOARD_STACK_TOP), "r"(function)
                   : "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a0", "a1", "a2", "a3", "a4",
                     "a5", "a6", "a7", "memory");
}

uint32_t board_lap(void* context) {
  static uint32_t start;
  (void)context;
  uint32_t now = 0;
  __asm__ volatile(WITH_CSRS("csrr %0, minstret") : "=r"(now));
  const uint32_t lap = now - start;
  start = now;
  return lap;
}

void board_reset(void) {
  *board_register(TEST_DEVICE) = RESET_REQUEST;
  for (;;) continue;
}

void board_start_over(void) { board_reset(); }
