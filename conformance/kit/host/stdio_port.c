/* The port for POSIX: standard input and output, and buffers between protected pages. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): how C99 asks for POSIX */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "assay/host.h"

enum { SLOTS = 32, FENCE_SIZE = 1 << 20, GRANULE = 1 << 16 /* a multiple of any page size */ };

/* Room for the request of the largest case and its reply. Untouched pages cost nothing. */
static const size_t arena_size = (size_t)800 << 20;

static struct {
  uint8_t* start;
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

static uint8_t* map(size_t size, int protection) {
  void* memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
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

static uint8_t* fenced_region(void* context, size_t slot, size_t* size) {
  const size_t fences = 2 * (size_t)FENCE_SIZE;
  (void)context;
  if (regions[slot].is_sealed) protect(slot, false);
  const size_t grown = (*size + GRANULE - 1) / GRANULE * GRANULE;
  /* Sealing takes time for each page, so a region does not stay large for ever. */
  if (regions[slot].size < grown || regions[slot].size / 4 > grown) {
    uint8_t* whole = map(grown + fences, PROT_NONE);
    if (!whole || mprotect(whole + FENCE_SIZE, grown, PROT_READ | PROT_WRITE) != 0) return NULL;
    if (regions[slot].start) munmap(regions[slot].start - FENCE_SIZE, regions[slot].size + fences);
    regions[slot].start = whole + FENCE_SIZE;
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
                           .arena = map(arena_size, PROT_READ | PROT_WRITE),
                           .arena_size = arena_size,
                           .frame_limit = 65535,
                           .window = backend->op_count > 0 && backend->ops[0].preview ? 2048 : 64,
                           .fenced_region = fenced_region,
                           .fence_size = FENCE_SIZE,
                           .seal_region = seal_region,
                           .fenced_slots = SLOTS,
                           .forbid = __asan_poison_memory_region ? forbid : NULL};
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
