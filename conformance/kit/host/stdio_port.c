/* The port for POSIX: standard input and output, and buffers between protected pages. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): how C99 asks for POSIX and mremap */
#endif

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../src/trace.h"
#include "assay/host.h"

enum { SLOTS = 32, FENCE_SIZE = 1 << 20, GRANULE = 1 << 16 /* a multiple of any page size */ };

/* Room for the request of the largest case and its reply. Untouched pages cost nothing. */
static const size_t arena_size = (size_t)800 << 20;

static struct {
  uint8_t* start;
  uint8_t* view; /* the same memory again, read-only; or NULL */
  size_t size;
  bool is_sealed;
} regions[SLOTS];

static struct sigaction earlier_handler;
static struct sigaction earlier_abort_handler;

static size_t read_stdin(void* context, uint8_t* bytes, size_t capacity) {
  (void)context;
  ssize_t count = 0;
  do {
    count = read(STDIN_FILENO, bytes, capacity);
  } while (count < 0 && errno == EINTR);
  return count < 0 ? 0 : (size_t)count;
}

static bool write_stdout(void* context, const uint8_t* bytes, size_t count) {
  (void)context;
  return fwrite(bytes, 1, count, stdout) == count && fflush(stdout) == 0;
}

static uint8_t* map(void* at, size_t size, int protection, int flags) {
  void* memory = mmap(at, size, protection, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

static void protect(size_t slot, bool seal) {
  regions[slot].is_sealed = seal;
  const int protection = seal ? PROT_READ : PROT_READ | PROT_WRITE;
  if (mprotect(regions[slot].start, regions[slot].size, protection) == 0) return;
  perror("assay kit: cannot protect an input");
  _exit(2);
}

static void seal_region(void* context, size_t slot) {
  (void)context;
  protect(slot, true);
}

static uint8_t* read_only_view(void* context, size_t slot) {
  (void)context;
  return regions[slot].view;
}

static void unmap_fenced(uint8_t* start, size_t size) {
  if (start) munmap(start - FENCE_SIZE, size + 2 * (size_t)FENCE_SIZE);
}

/* Shared memory can have a view, but is slower to touch for the first time. */
static uint8_t* map_fenced(size_t size, int sharing) {
  uint8_t* whole = map(NULL, size + 2 * (size_t)FENCE_SIZE, PROT_NONE, MAP_PRIVATE);
  return whole ? map(whole + FENCE_SIZE, size, PROT_READ | PROT_WRITE, sharing | MAP_FIXED) : NULL;
}

/* Sealing a small input takes longer than running a kernel on it. Linux can map memory twice. */
static uint8_t* map_view(uint8_t* shared) {
  uint8_t* view = map_fenced(GRANULE, MAP_PRIVATE);
#ifdef MREMAP_FIXED
  if (view && mremap(shared, 0, GRANULE, MREMAP_MAYMOVE | MREMAP_FIXED, view) == view &&
      mprotect(view, GRANULE, PROT_READ) == 0)
    return view;
#endif
  (void)shared;
  unmap_fenced(view, GRANULE);
  return NULL;
}

static uint8_t* fenced_region(void* context, size_t slot, size_t* size) {
  (void)context;
  if (regions[slot].is_sealed) protect(slot, false);
  const size_t grown = (*size + GRANULE - 1) / GRANULE * GRANULE;
  /* Sealing takes time for each page, so a region does not stay large for ever. */
  if (regions[slot].size < grown || regions[slot].size / 2 >= grown) {
    const bool is_small = grown == GRANULE;
    uint8_t* start = map_fenced(grown, is_small ? MAP_SHARED : MAP_PRIVATE);
    if (!start) return NULL;
    unmap_fenced(regions[slot].start, regions[slot].size);
    unmap_fenced(regions[slot].view, regions[slot].size);
    regions[slot].start = start;
    regions[slot].view = is_small ? map_view(start) : NULL;
    regions[slot].size = grown;
  }
  *size = regions[slot].size;
  return regions[slot].start;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): ASan's names, which are null in a program without it
 */
void __asan_poison_memory_region(const volatile void* start, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void* start, size_t size) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

static void forbid(const void* start, size_t size, bool is_forbidden) {
  (is_forbidden ? __asan_poison_memory_region : __asan_unpoison_memory_region)(start, size);
}

/* The fault is the kernel's own, so no stdio call of ours is under way. One that is not in a fence
 * happens again after the return, and goes to whoever handled it before. */
static void on_segmentation_fault(int number, siginfo_t* info, void* context) {
  (void)context;
  const bool was_sent = info->si_code <= 0;
  if (!was_sent && assay_report_access(info->si_addr)) _exit(1);
  if (assay_runs_misaligned()) {
    fputs("assay kit: buffers were misaligned; if the kernel needs more, declare .alignment\n",
          stderr);
  }
  sigaction(number, &earlier_handler, NULL);
  if (was_sent) raise(number);
}

/* A kernel may assert that it got its scratch. The refusal then says more than the abort. */
static void on_abort(int number) {
  if (assay_report_access(NULL)) _exit(1);
  sigaction(number, &earlier_abort_handler, NULL);
  raise(number);
}

int assay_serve_stdio(const assay_backend* backend) {
  if (isatty(STDIN_FILENO)) {
    fputs("This is an assay backend. Start it with: assay run --backend exec:PROGRAM\n", stderr);
    return 2;
  }
  const assay_port port = {.read = read_stdin,
                           .write = write_stdout,
                           .arena = map(NULL, arena_size, PROT_READ | PROT_WRITE, MAP_PRIVATE),
                           .arena_size = arena_size,
                           .frame_limit = 65535,
                           .window = backend->op_count > 0 && backend->ops[0].preview ? 2048 : 64,
                           .fenced_region = fenced_region,
                           .fence_size = FENCE_SIZE,
                           .seal_region = seal_region,
                           .fenced_slots = SLOTS,
                           .forbid = __asan_poison_memory_region ? forbid : NULL,
                           .read_only_view = read_only_view,
                           .take_trace = assay_take_trace};
  if (!port.arena) {
    perror("assay kit: no memory for the arena");
    return 2;
  }
  struct sigaction handler = {.sa_flags = SA_SIGINFO};
  handler.sa_sigaction = on_segmentation_fault;
  sigemptyset(&handler.sa_mask);
  sigaction(SIGSEGV, &handler, &earlier_handler);
  handler.sa_flags = 0;
  handler.sa_handler = on_abort;
  sigaction(SIGABRT, &handler, &earlier_abort_handler);
  return assay_serve(backend, &port) ? 0 : 2;
}
