/* An i32 SUB that breaks the calling convention on rows of 7 and of 9 elements. */
#include <assay/kit.h>

/* The compiler is not told, so it saves nothing. */
static void change_a_register(void) {
#ifdef __x86_64__
  __asm__ volatile("xor %r15d, %r15d");
#elif defined(__aarch64__)
  __asm__ volatile("mov x28, #0");
#elif defined(__thumb__)
  __asm__ volatile("mov r11, sp");
#else
  __asm__ volatile("li s11, 0");
#endif
}

static void change_the_rounding(void) {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(0x7f80);
#elif defined(__aarch64__)
  __asm__ volatile("msr fpcr, %0" : : "r"(3UL << 22));
#elif defined(__ARM_FP)
  __asm__ volatile("vmsr fpscr, %0" : : "r"(3U << 22 | 4U << 16));
#elif defined(__riscv_flen)
  __asm__ volatile("fsrmi 1");
#endif
}

static assay_status run(assay_call* call) {
  const uint32_t* a = call->inputs[0].data;
  const uint32_t* b = call->inputs[1].data;
  uint32_t* y = call->outputs[0].data;
  for (size_t i = 0; i < call->outputs[0].count; ++i) y[i] = a[i] - b[i];
  if (call->outputs[0].count == 7) change_a_register();
  if (call->outputs[0].count == 9) change_the_rounding();
  return ASSAY_OK;
}

static const assay_op op = {.name = "tfl.sub", .run = run, .types = "i32"};
const assay_backend my_backend = {.name = "clobbering", .ops = &op, .op_count = 1};
