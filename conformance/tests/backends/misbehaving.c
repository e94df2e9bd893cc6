/* An i32 SUB that is right, except that on rows of 7 elements it does what its argument names. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): how C99 asks for POSIX */

#include <assay/host.h>
#include <assay/tfl_sub.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char* mode = "";

static bool is(const char* name) { return strcmp(mode, name) == 0; }

static bool is_aligned(const void* pointer) { return (uintptr_t)pointer % 64 == 0; }

static void go_down(const void* y) {
  static int* volatile nowhere;
  if (is("crash") || (is("crash-misaligned") && !is_aligned(y))) *nowhere = 1;
  if (is("abort")) {
    fputs("kernel.c:12: no room\n", stderr);
    abort();
  }
  if (is("exit")) _exit(0);
  if (is("hang-with-child") && fork() == 0) signal(SIGINT, SIG_IGN);
  while (is("hang") || is("hang-with-child")) pause();
  while (is("flood")) puts("spam");
  while (is("flood-stderr")) fputs("spam\n", stderr);
}

static void spoil(int32_t* a, const int32_t* b, int32_t* y, size_t count) {
  static volatile int32_t sink;
  if (is("rubbish")) printf("debug: \033[31m%zu\n", count);
  if (is("log")) fprintf(stderr, "debug: %zu\n", count);
  if (is("write-past")) y[count] = 0;
  if (is("write-far")) y[100] = 0;
  if (is("write-before")) y[-1] = 0;
  if (is("copy-past")) y[count] = a[count];
  for (size_t i = count; is("write-on-and-on"); ++i) ((volatile int32_t*)y)[i] = 0;
  if (is("change-input")) a[2] ^= 1;
  if (is("read-past") || is("legal-read-past")) sink = b[count];
  if (is("read-before")) sink = b[-1];
  if (is("wrong-aligned") && is_aligned(a) && is_aligned(b) && is_aligned(y)) y[0] ^= 1;
  if (is("wrong-misaligned") || is("needs-alignment")) {
    y[0] ^= !(is_aligned(a) && is_aligned(b) && is_aligned(y));
  }
  if (is("wrong") || is("worse-misaligned")) y[0] ^= 1;
  if (is("worse-misaligned") && !is_aligned(y)) y[1] ^= 64;
  if (is("write-the-fill")) memset(y, 0xa5, sizeof *y);
  (void)sink;
}

static assay_status sub_i32(assay_call* call) {
  const assay_sub_params p = assay_sub_prepared(call);
  int32_t* a = call->inputs[0].data;
  const int32_t* b = call->inputs[1].data;
  int32_t* y = call->outputs[0].data;
  const size_t count = call->outputs[0].count;
  const bool now = count == 7;
  const bool skips = now && (is("unwritten") || (is("unwritten-aligned") && is_aligned(y)));
  for (size_t i = 0; i < (skips ? 4 : count); ++i) {
    const int32_t x = (int32_t)((uint32_t)a[i] - (uint32_t)b[i]);
    y[i] = x < p.activation_min ? p.activation_min : x;
    if (x > p.activation_max) y[i] = p.activation_max;
  }
  static bool has_run_others;
  if (now && has_run_others && is("stateful")) y[0] = 0;
  has_run_others = has_run_others || !now;
  if (!now) return ASSAY_OK;
  go_down(y);
  spoil(a, b, y, count);
  if (is("wrong-shape")) assay_shape_output(call, 0, 2, (const int32_t[]){7, 1});
  if (is("large-shape")) assay_shape_output(call, 0, 1, (const int32_t[]){100000});
  if (is("huge-shape")) assay_shape_output(call, 0, 2, (const int32_t[]){1 << 30, 1 << 30});
  if (is("asserts-scratch") && !assay_scratch(call, count - 8, 1)) abort();
  if (is("reject")) return assay_reject(call, "7 is unlucky");
  return is("decline") ? assay_decline(call, "7 is unlucky") : ASSAY_OK;
}

static size_t read_some(void* context, uint8_t* bytes, size_t capacity) {
  (void)context;
  const ssize_t count = read(STDIN_FILENO, bytes, capacity);
  return count < 0 ? 0 : (size_t)count;
}

static bool write_all(void* context, const uint8_t* bytes, size_t count) {
  (void)context;
  return fwrite(bytes, 1, count, stdout) == count && fflush(stdout) == 0;
}

/* A second argument "small" serves as a microcontroller would; any other is the limits. */
int main(int argc, char** argv) {
  static uint8_t arena[12 << 10];
  if (argc > 1) mode = argv[1];
  const bool small = argc > 2 && strcmp(argv[2], "small") == 0;
  const assay_op op = {.name = "tfl.sub",
                       .run = sub_i32,
                       .types = "i32",
                       .limits = argc > 2 && !small ? argv[2] : "broadcast=0",
                       .prepared = !is("unprepared")};
  const assay_backend backend = {.ops = &op,
                                 .op_count = 1,
                                 .alignment = is("needs-alignment") ? 64 : 0,
                                 .over_read = is("legal-read-past") ? 4 : 0};
  const assay_port port = {.read = read_some,
                           .write = write_all,
                           .arena = arena,
                           .arena_size = sizeof arena,
                           .frame_limit = 256};
  return small ? !assay_serve(&backend, &port) : assay_serve_stdio(&backend);
}
