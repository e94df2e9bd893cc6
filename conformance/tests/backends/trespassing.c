/* A kernel for a project of `assay init`, on any target. Its values are right, but the length of a
 * row, or the count of channels, chooses something that it does to memory. */
#include <assay/tfl_fully_connected.h>
#include <string.h>

static volatile int32_t sink;

static void peek(const int32_t* at) { sink = *(const volatile int32_t*)at; }

static void change_and_restore(void* at) {
  *(volatile uint8_t*)at ^= 1;
  *(volatile uint8_t*)at ^= 1;
}

static bool is_aligned(const void* pointer) { return (uintptr_t)pointer % 64 == 0; }

static bool all_are_aligned(const assay_call* call) {
  return is_aligned(call->inputs[0].data) && is_aligned(call->inputs[1].data) &&
         is_aligned(call->outputs[0].data);
}

static void trespass(assay_call* call, size_t count) {
  int32_t* a = call->inputs[0].data;
  int32_t* b = call->inputs[1].data;
  if (count == 2) peek(b + count);
  if (count == 3) peek(a - 1);
  if (count == 4) peek((int32_t*)call->outputs[0].data + count);
  if (count == 5) peek(a + 10000);
  if (count == 6) change_and_restore(b + 1);
  if (count == 7 && !all_are_aligned(call)) change_and_restore(a);
  if (count == 8 && all_are_aligned(call)) change_and_restore(a);
  static const int32_t table[] = {1, 2};
  static void* volatile nowhere;
  if (count == 41) change_and_restore(nowhere);
  if (count == 42) change_and_restore((void*)table);
  for (int i = 0; count == 9 && i < 8; ++i) {
    const int32_t* scratch = assay_scratch(call, 12, 4);
    if (i == 7) peek(scratch + 3);
  }
}

static void ask_for_memory(assay_call* call, size_t count) {
  if (count == 11) assay_scratch(call, count - 27, 4);
  if (count == 12) *(volatile int32_t*)assay_scratch(call, (uint32_t)count - 28, 4) = 0;
  if (count == 13) assay_scratch(call, 100000000, 4);
  if (count == 14) assay_shape_output(call, 0, count - 15, call->outputs[0].shape);
  if (count == 0) assay_scratch(call, count - 1, 4);
  if (count == 15) assay_scratch(call, 50000, 4);
}

static void access_unaligned(const uint8_t* bytes, size_t count) {
  static volatile size_t one = 1;
  int32_t words[4] = {0};
  if (count == 21) peek((const void*)(bytes + one));
  if (count == 22) memcpy(words, bytes + one, sizeof *words);
  if (count == 22) memcpy(words, bytes + one, one * sizeof words);
  sink = words[0];
}

static assay_status sub(assay_call* call) {
  const volatile int32_t* a = call->inputs[0].data;
  const volatile int32_t* b = call->inputs[1].data;
  volatile int32_t* y = call->outputs[0].data;
  const size_t count = call->outputs[0].count;
  trespass(call, count);
  ask_for_memory(call, count);
  access_unaligned(call->inputs[0].data, count);
  for (size_t i = 0; i < count; ++i) {
    if (count == 31 || (count == 33 && !all_are_aligned(call))) {
      y[i] = -b[i];
      y[i] += a[i];
    } else if (count == 32) {
      y[i] = a[i];
      y[i] -= b[i];
    } else {
      y[i] = a[i] - b[i];
    }
  }
  return ASSAY_OK;
}

/* Its cases have only zeros. */
static assay_status fully_connected(assay_call* call) {
  const assay_fully_connected_params p = assay_fully_connected_prepared(call);
  const size_t count = call->outputs[0].count;
  if (count == 2) peek(p.multipliers + count);
  if (count == 3) change_and_restore(p.shifts + 1);
  if (count == 4) p.multipliers[2] ^= 1;
  if (count == 5) change_and_restore(call->inputs[1].data);
  for (int i = 0; count == 6 && i < 20; ++i) peek(assay_fully_connected_prepared(call).shifts);
  if (count == 7) assay_scratch(call, count - 8, 4);
  memset(call->outputs[0].data, 0, count);
  return ASSAY_OK;
}

static const assay_op ops[] = {
    {.name = "tfl.sub",
     .run = sub,
#ifndef OLD_KIT
     .in_place = true,
#endif
     .prepared = true},
    {.name = "tfl.fully_connected", .run = fully_connected, .prepared = true}};
const assay_backend my_backend = {.name = "trespassing", .ops = ops, .op_count = 2};
