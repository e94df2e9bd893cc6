/* Internal: for each processor, the state that a function must leave as it found it.
 *
 * ASSAY_CALL_WITH_REGISTERS is the body of a function (call, run, words). It loads the preserved
 * registers from the first half of `words`, calls run(call), and stores them in the second half.
 * Its own cost, in instructions and bytes of stack, is given where a port can measure cost. */
#ifndef ASSAY_REGISTERS_H
#define ASSAY_REGISTERS_H

#include <stdint.h>

/* clang-format off */
#if !defined(__GNUC__) || !defined(__ELF__)
/* Another assembler would need other words. */

#elif defined(__x86_64__) && defined(__LP64__)

#define ASSAY_REGISTER_NAMES "rbx", "rbp", "r12", "r13", "r14", "r15"
#define ASSAY_CALL_WITH_REGISTERS \
  ".irp r, rbx, rbp, r12, r13, r14, r15, rdx\n push %\\r\n .endr\n" \
  ".irp r, rbx, rbp, r12, r13, r14, r15\n mov (%rdx), %\\r\n add $8, %rdx\n .endr\n" \
  "call *%rsi\n" \
  "pop %rdx\n" \
  ".irp r, rbx, rbp, r12, r13, r14, r15\n mov %\\r, 48(%rdx)\n add $8, %rdx\n .endr\n" \
  ".irp r, r15, r14, r13, r12, rbp, rbx\n pop %\\r\n .endr\n" \
  "ret\n"

/* MXCSR without its flags, and above it the x87 control word. */
#define ASSAY_FLOAT_MODE_BITS 0xffffffc0U
static inline uint32_t assay_float_state(void) {
  uint32_t sse = 0;
  uint16_t x87 = 0;
  __asm__ volatile("stmxcsr %0\n fnstcw %1" : "=m"(sse), "=m"(x87) : : "memory");
  return sse | (uint32_t)x87 << 16;
}
static inline void assay_set_float_state(uint32_t state) {
  const uint32_t sse = state & 0xffff;
  const uint16_t x87 = (uint16_t)(state >> 16);
  __asm__ volatile("ldmxcsr %0\n fldcw %1" : : "m"(sse), "m"(x87) : "memory");
}

#elif defined(__aarch64__) && defined(__LP64__)

#define ASSAY_REGISTER_NAMES "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", \
                             "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"
#define ASSAY_EACH_REGISTER(does) \
  ".irp r, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, d8, d9, d10, d11, d12, d13, d14, d15\n" \
  does "\n .endr\n"
#define ASSAY_CALL_WITH_REGISTERS \
  "sub sp, sp, #160\n mov x3, sp\n" \
  ASSAY_EACH_REGISTER("str \\r, [x3], #8\n ldr \\r, [x2], #8") \
  "stp x2, x30, [x3]\n" \
  "blr x1\n" \
  "ldp x2, x30, [sp, #144]\n mov x3, sp\n" \
  ASSAY_EACH_REGISTER("str \\r, [x2], #8\n ldr \\r, [x3], #8") \
  "add sp, sp, #160\n ret\n"

#define ASSAY_FLOAT_MODE_BITS UINT32_MAX
static inline uint32_t assay_float_state(void) {
  uint64_t fpcr = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr) : : "memory");
  return (uint32_t)fpcr;
}
static inline void assay_set_float_state(uint32_t state) {
  __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)state) : "memory");
}

#elif defined(__thumb__) && __ARM_ARCH_PROFILE == 'M'

/* Some systems keep a pointer in r9, so that register keeps its value. */
#define ASSAY_CORE_REGISTER_NAMES "r8", "r9", "r10", "r11", "r4", "r5", "r6", "r7"
#define ASSAY_LOAD_CORE_REGISTERS \
  ".syntax unified\n" \
  "push {r3-r7, lr}\n mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n push {r4-r7}\n" \
  "str r5, [r2, #4]\n" \
  "ldmia r2!, {r4-r7}\n mov r8, r4\n mov r10, r6\n mov r11, r7\n ldmia r2!, {r4-r7}\n"
#define ASSAY_CALL_AND_STORE_CORE_REGISTERS \
  "push {r2, r3}\n blx r1\n pop {r2, r3}\n" \
  "mov r1, r8\n mov r3, r9\n stmia r2!, {r1, r3}\n mov r1, r10\n mov r3, r11\n stmia r2!, {r1, r3-r7}\n"
#define ASSAY_RESTORE_CORE_REGISTERS \
  "pop {r4-r7}\n mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n pop {r3-r7, pc}\n"

#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
#define ASSAY_REGISTER_NAMES ASSAY_CORE_REGISTER_NAMES, "s16", "s17", "s18", "s19", "s20", "s21", \
                             "s22", "s23", "s24", "s25", "s26", "s27", "s28", "s29", "s30", "s31"
#define ASSAY_CALL_WITH_REGISTERS \
  ASSAY_LOAD_CORE_REGISTERS "vpush {s16-s31}\n vldmia r2!, {s16-s31}\n" \
  ASSAY_CALL_AND_STORE_CORE_REGISTERS "vstmia r2, {s16-s31}\n vpop {s16-s31}\n" \
  ASSAY_RESTORE_CORE_REGISTERS
#define ASSAY_CHECK_INSTRUCTIONS 31
#define ASSAY_CHECK_STACK 112

/* AHP, DN, FZ, RMode and FZ16 of FPSCR. */
#define ASSAY_FLOAT_MODE_BITS 0x07c80000U
static inline uint32_t assay_float_state(void) {
  uint32_t fpscr = 0;
  __asm__ volatile("vmrs %0, fpscr" : "=r"(fpscr) : : "memory");
  return fpscr;
}
static inline void assay_set_float_state(uint32_t state) {
  __asm__ volatile("vmsr fpscr, %0" : : "r"(state) : "memory");
}
#else
#define ASSAY_REGISTER_NAMES ASSAY_CORE_REGISTER_NAMES
#define ASSAY_CALL_WITH_REGISTERS \
  ASSAY_LOAD_CORE_REGISTERS ASSAY_CALL_AND_STORE_CORE_REGISTERS ASSAY_RESTORE_CORE_REGISTERS
#define ASSAY_CHECK_INSTRUCTIONS 27
#define ASSAY_CHECK_STACK 48
#endif

#elif defined(__riscv) && !defined(__riscv_32e)

#define ASSAY_CORE_REGISTER_NAMES "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11"
#if __riscv_xlen == 64
#define ASSAY_WORD "8"
#define ASSAY_WIDTH "d"
#else
#define ASSAY_WORD "4"
#define ASSAY_WIDTH "w"
#endif
/* Each register is stored at `to` and loaded from `from`. The prefix is "f" for the floats. */
#define ASSAY_SWAP(prefix, first, to, from) \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" \
  prefix "s" ASSAY_WIDTH " " prefix "s\\n, (" first " + \\n) * " ASSAY_WORD "(" to ")\n" \
  prefix "l" ASSAY_WIDTH " " prefix "s\\n, (" first " + \\n) * " ASSAY_WORD "(" from ")\n .endr\n"

#if (defined(__riscv_float_abi_double) && __riscv_xlen == 64) || \
    (defined(__riscv_float_abi_single) && __riscv_xlen == 32)
#define ASSAY_REGISTER_NAMES ASSAY_CORE_REGISTER_NAMES, "fs0", "fs1", "fs2", "fs3", "fs4", "fs5", \
                             "fs6", "fs7", "fs8", "fs9", "fs10", "fs11"
#define ASSAY_WORDS "24"
#define ASSAY_SWAP_ALL(to, from) ASSAY_SWAP("", "0", to, from) ASSAY_SWAP("f", "12", to, from)
#else
#define ASSAY_REGISTER_NAMES ASSAY_CORE_REGISTER_NAMES
#define ASSAY_WORDS "12"
#define ASSAY_SWAP_ALL(to, from) ASSAY_SWAP("", "0", to, from)
#define ASSAY_CHECK_INSTRUCTIONS 57
#define ASSAY_CHECK_STACK (16 * __riscv_xlen / 8)
#endif
#define ASSAY_CALL_WITH_REGISTERS \
  "addi sp, sp, -(" ASSAY_WORDS " + 4) * " ASSAY_WORD "\n" \
  ASSAY_SWAP_ALL("sp", "a2") \
  "addi a2, a2, " ASSAY_WORDS " * " ASSAY_WORD "\n" \
  "s" ASSAY_WIDTH " a2, " ASSAY_WORDS " * " ASSAY_WORD "(sp)\n" \
  "s" ASSAY_WIDTH " ra, (" ASSAY_WORDS " + 1) * " ASSAY_WORD "(sp)\n" \
  "jalr a1\n" \
  "l" ASSAY_WIDTH " a2, " ASSAY_WORDS " * " ASSAY_WORD "(sp)\n" \
  "l" ASSAY_WIDTH " ra, (" ASSAY_WORDS " + 1) * " ASSAY_WORD "(sp)\n" \
  ASSAY_SWAP_ALL("a2", "sp") \
  "addi sp, sp, (" ASSAY_WORDS " + 4) * " ASSAY_WORD "\n ret\n"

#ifdef __riscv_flen
#define ASSAY_FLOAT_MODE_BITS UINT32_MAX
static inline uint32_t assay_float_state(void) {
  uintptr_t rounding = 0;
  __asm__ volatile("frrm %0" : "=r"(rounding) : : "memory");
  return (uint32_t)rounding;
}
static inline void assay_set_float_state(uint32_t state) {
  __asm__ volatile("fsrm %0" : : "r"((uintptr_t)state) : "memory");
}
#endif

#endif
/* clang-format on */

#ifndef ASSAY_CHECK_INSTRUCTIONS
#define ASSAY_CHECK_INSTRUCTIONS 0
#define ASSAY_CHECK_STACK 0
#endif

#endif
