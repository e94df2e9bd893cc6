/* Kernels run on the process stack, so that the fault handler still has one after an overrun. */
#include "board.h"

#define SYSTICK_CONTROL (*board_register(0xe000e010))
#define SYSTICK_RELOAD (*board_register(0xe000e014))
#define SYSTICK_VALUE (*board_register(0xe000e018))
#define RESET_CONTROL (*board_register(0xe000ed0c))
#define CONFIGURATION (*board_register(0xe000ed14))
#define FAULT_STATUS (*board_register(0xe000ed28))
#define FAULT_ADDRESS (*board_register(0xe000ed34))
#define FLOAT_CONTEXT_CONTROL (*board_register(0xe000ef34))

enum { SYSTICK_RANGE = 1 << 24, SYSTICK_WRAPPED = 1 << 16, SYSTICK_ON_CORE_CLOCK = 5 };
enum { NANOSECONDS_AN_INSTRUCTION = 128 }; /* under QEMU's -icount shift=7 */
enum { STACKED_PC = 6, TRAP_UNALIGNED = 1 << 3, FAULT_ADDRESS_IS_VALID = 1 << 7 };

void board_run_on_own_stack(void (*function)(void)) {
#ifdef BOARD_TRAPS_UNALIGNED
  CONFIGURATION |= TRAP_UNALIGNED;
#endif
  SYSTICK_RELOAD = SYSTICK_RANGE - 1;
  SYSTICK_CONTROL = SYSTICK_ON_CORE_CLOCK;
  register void (*target)(void) __asm__("r0") = function;
  register uintptr_t top __asm__("r1") = BOARD_STACK_TOP;
  __asm__ volatile(
      ".syntax unified\n"
      "msr psp, r1\n"
      "movs r1, #2\n"
      "msr control, r1\n"
      "isb\n"
      "blx r0\n"
      "movs r1, #0\n"
      "msr control, r1\n"
      "isb\n"
      : "+r"(target), "+r"(top)
      :
      : "r2", "r3", "r12", "lr", "cc", "memory");
}

/* SysTick wraps within a few million instructions, which is one layer of a small model. A slow
 * clock tells how often it did. Returns 0 on a board without one. */
static uint32_t wraps_in_lap(uint32_t ticks) {
#ifdef BOARD_CENTISECONDS
  static uint32_t start;
  const uint32_t now = *board_register(BOARD_CENTISECONDS);
  const uint64_t roughly = (uint64_t)(now - start) * BOARD_MEGAHERTZ * 10000;
  start = now;
  return (uint32_t)((roughly + SYSTICK_RANGE / 2 - ticks) / SYSTICK_RANGE);
#else
  (void)ticks;
  return 0;
#endif
}

uint32_t board_lap(void* context) {
  (void)context;
  const uint32_t ticks = (SYSTICK_RANGE - SYSTICK_VALUE) % SYSTICK_RANGE;
  const bool wrapped = (SYSTICK_CONTROL & SYSTICK_WRAPPED) != 0;
  const uint32_t wraps = wraps_in_lap(ticks);
  const uint32_t divisor = BOARD_MEGAHERTZ * NANOSECONDS_AN_INSTRUCTION / 8;
  const uint32_t in_a_wrap = (uint32_t)SYSTICK_RANGE * (1000 / 8) / divisor;
  const uint32_t rest = (ticks * (1000 / 8) + divisor / 2) / divisor;
  SYSTICK_VALUE = 0;
  if (!wrapped) return rest;
  return wraps > 0 && wraps < UINT32_MAX / in_a_wrap ? wraps * in_a_wrap + rest : UINT32_MAX;
}

void board_reset(void) {
  RESET_CONTROL = 0x05fa0004;
  for (;;) continue;
}

/* A reset makes QEMU translate all code again, and a library may touch a fence in every case. So
 * the handler returns to the reset vector, through a frame that it makes on the first stack. */
void board_start_over(void) {
#if __ARM_ARCH_ISA_THUMB >= 2
  enum { REGISTERS_ARE_STILL_TO_BE_STACKED = 1 };
  FAULT_STATUS = UINT32_MAX;
  FLOAT_CONTEXT_CONTROL &= ~(uint32_t)REGISTERS_ARE_STILL_TO_BE_STACKED;
  register uintptr_t vectors __asm__("r0") = BOARD_FLASH;
  __asm__ volatile(
      "ldrd r1, r2, [r0]\n"
      "bic r2, r2, #1\n"
      "mov r3, #0x01000000\n" /* the Thumb bit of xPSR */
      "strd r2, r3, [r1, #-8]\n"
      "sub r1, r1, #32\n"
      "msr msp, r1\n"
      "mvn lr, #6\n" /* to thread mode, on that stack, without floats */
      "bx lr\n"
      :
      : "r"(vectors)
      : "r1", "r2", "r3", "lr", "memory");
#endif
  board_reset();
}

static const char* fault_cause(void) {
#if __ARM_ARCH_ISA_THUMB >= 2
  static const struct {
    uint32_t bits;
    const char* cause;
  } causes[] = {{1U << 0 | 1U << 8, "hard fault: no code at that address"},
                {1U << 1 | 1U << 9 | 1U << 10, "hard fault: no memory at that address"},
                {1U << 16, "hard fault: undefined instruction"},
                {1U << 17, "hard fault: jump to an even address"},
                {1U << 19, "hard fault: no such coprocessor"},
                {1U << 24, "hard fault: unaligned access"},
                {1U << 25, "hard fault: division by zero"}};
  for (size_t i = 0; i < sizeof causes / sizeof *causes; ++i) {
    if (FAULT_STATUS & causes[i].bits) return causes[i].cause;
  }
  return "hard fault";
#else
  return "hard fault: an unaligned access, a bad address or a bad instruction";
#endif
}

static uintptr_t refused_address(void) {
#if __ARM_ARCH_ISA_THUMB >= 2
  if (FAULT_STATUS & FAULT_ADDRESS_IS_VALID) return FAULT_ADDRESS;
#endif
  return 0;
}

/* It takes the place of picolibc's. */
void arm_hardfault_isr(void);
void arm_hardfault_isr(void) {
  const uint32_t* frame = NULL;
  __asm__ volatile("mrs %0, psp" : "=r"(frame));
  const uintptr_t sp = (uintptr_t)frame;
  const bool was_stacked = sp >= BOARD_STACK_LIMIT && sp < BOARD_STACK_TOP;
  board_fault(fault_cause(), was_stacked ? frame[STACKED_PC] : 0, sp, refused_address());
}
