/* An i32 SUB that gives right values, but whose process goes wrong as its argument names. Tests
 * build it with and without sanitizers. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): how C99 asks for POSIX */

#include <assay/host.h>
#include <assay/tfl_sub.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char* mode = "";
static bool has_met_a_row_of_7;

static bool is(const char* name) { return strcmp(mode, name) == 0; }

static void misbehave(void) {
  static volatile int32_t greatest = INT32_MAX;
  static void* volatile lost;
  if (is("overflow")) greatest = greatest + (greatest > 0);
  if (is("overflow")) greatest = INT32_MAX;
  for (int i = 0; i < 9 && strncmp(mode, "leak", 4) == 0; ++i) lost = malloc(100);
  if (is("chatter")) fputs("note: runtime error: none; AddressSanitizer is off\n", stderr);
  if (is("valgrind"))
    fputs("==12== 900 bytes in 9 blocks are definitely lost in loss record 1 of 1\n", stderr);
  if (is("daemon") && fork() == 0) setsid();
  while (is("daemon")) pause();
  (void)lost;
}

static assay_status sub_i32(assay_call* call) {
  const assay_sub_params p = assay_sub_prepared(call);
  const int32_t* a = call->inputs[0].data;
  const int32_t* b = call->inputs[1].data;
  int32_t* y = call->outputs[0].data;
  const size_t count = call->outputs[0].count;
  for (size_t i = 0; i < count; ++i) {
    const int32_t x = (int32_t)((uint32_t)a[i] - (uint32_t)b[i]);
    y[i] = x < p.activation_min ? p.activation_min : x;
    if (x > p.activation_max) y[i] = p.activation_max;
  }
  if (count == 0 && strstr(mode, "abort-if-empty")) abort();
  if (count == 0 && is("write-if-empty")) y[0] = 1;
  if (count == 0 && is("reject-if-empty")) return assay_reject(call, "empty");
  while (count == 0 && is("hang-if-empty")) pause();
  if (count == 7 && is("load-whole-vector") && (uintptr_t)a % 32 == 0)
    (void)((const volatile int32_t*)a)[7];
  if (count == 7) misbehave();
  has_met_a_row_of_7 = has_met_a_row_of_7 || count == 7;
  return ASSAY_OK;
}

int main(int argc, char** argv) {
  if (argc > 1) mode = argv[1];
  const assay_op ops[] = {{.name = "tfl.sub",
                           .run = sub_i32,
                           .types = "i32",
                           .limits = "broadcast=0",
                           .prepared = true},
                          {.name = "tfl.subb", .run = sub_i32}};
  const assay_backend backend = {.ops = ops, .op_count = is("misspelt-op") ? 2 : 1};
  const int status = assay_serve_stdio(&backend);
  if (is("abort-at-exit")) abort();
  return is("exit-3") || (is("exit-3-after-7") && has_met_a_row_of_7) ? 3 : status;
}
