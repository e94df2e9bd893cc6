/* A kernel for a project of `assay init`. It misbehaves by the length of its row. */
#include <assay/kit.h>

bool board_write(void* context, const uint8_t* bytes, size_t count);

static volatile int forever = 1;

static int recurse(int depth) {
  volatile int frame[8] = {depth};
  return forever ? recurse(depth + 1) + frame[0] : 0;
}

__attribute__((noinline)) static int huge_frame(void) {
  volatile char frame[40000];
  frame[0] = 1;
  return frame[0];
}

static assay_status run(assay_call* call) {
  const int32_t* a = call->inputs[0].data;
  const int32_t* b = call->inputs[1].data;
  int32_t* y = call->outputs[0].data;
  const size_t count = call->outputs[0].count;
#ifdef __arm__
  if (count == 3) __asm__ volatile("udf #0");
#elif defined(__riscv)
  if (count == 3) __asm__ volatile("unimp");
#endif
  if (count == 5) y[0] = recurse(0);
  if (count == 6) y[0] = huge_frame();
  while (count == 7 && forever) continue;
  if (count == 8) y[count] = 0;
#ifdef __arm__
  if (count == 20) {
    static const char line[] = "watchdog: the kernel took too long\n";
    board_write(NULL, (const uint8_t*)line, sizeof line - 1);
    *(volatile uint32_t*)0xe000ed0c = 0x05fa0004; /* reset */
    while (forever) continue;
  }
#endif
  for (size_t i = 0; i < count; ++i) y[i] = a[i] - b[i];
  if (a[count - 1] == 123456) y[count - 1] = 0;
  return ASSAY_OK;
}

static const assay_op op = {.name = "tfl.sub",
                            .run = run,
                            .types = "i32",
                            .limits = "broadcast=0 activation=0 elements>=1",
                            .prepared = true};
const assay_backend my_backend = {.name = "faulting", .ops = &op, .op_count = 1};
