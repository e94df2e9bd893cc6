/* Records which block of a kernel followed which, through the hook that clang calls under
 * -fsanitize-coverage=trace-pc. Only the copy of a kernel that finds the shapes for a proof links
 * this. A bit stands for each such step, so that it fits on a board. */
#include "trace.h"

enum { BITS_OF_A_STEP = 14, WORDS = (1 << BITS_OF_A_STEP) / 64 };

static uint32_t steps[2 * WORDS];
static uint32_t last_block;

size_t assay_take_trace(void* context, const int64_t** numbers) {
  static int64_t taken[WORDS];
  (void)context;
  __builtin_memcpy(taken, steps, sizeof taken);
  __builtin_memset(steps, 0, sizeof steps);
  last_block = 0;
  *numbers = taken;
  return WORDS;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the compilers' name */
void __sanitizer_cov_trace_pc(void) {
  const uint32_t block =
      (uint32_t)((uintptr_t)__builtin_return_address(0) - (uintptr_t)assay_take_trace);
  const uint32_t step = (block * 0x9e3779b1U + last_block * 0x85ebca6bU) >> (32 - BITS_OF_A_STEP);
  steps[step / 32] |= 1U << step % 32;
  last_block = block;
}
