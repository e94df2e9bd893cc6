/* Records the blocks that a kernel reaches and the values that it compares, through the hooks that
 * gcc and clang call under -fsanitize-coverage=trace-pc,trace-cmp. Only the copy of a kernel that
 * guides a campaign links this. */
#include "../src/trace.h"

#include "../src/protocol.h"

enum { SITES = 1 << 14, MOST_RECORDS = SITES / 4, UNEQUAL_PAIRS_A_SITE = 4 };

typedef struct site {
  int64_t place;
  uint64_t request; /* in which it was last reached */
  int64_t unequal[UNEQUAL_PAIRS_A_SITE][2];
  int unequal_count;
  bool was_equal;
} site;

static site sites[SITES];
static uint64_t request = 1;
static int64_t records[MOST_RECORDS][ASSAY_TRACE_NUMBERS];
static size_t record_count;

size_t assay_take_trace(void* context, const int64_t** numbers) {
  (void)context;
  const size_t count = record_count * ASSAY_TRACE_NUMBERS;
  *numbers = records[0];
  record_count = 0;
  ++request;
  return count;
}

static site* site_at(int64_t place) {
  size_t slot = (uint64_t)place * 0x9e3779b97f4a7c15U >> 50;
  while (sites[slot].request == request && sites[slot].place != place) slot = (slot + 1) % SITES;
  if (sites[slot].request != request) sites[slot] = (site){.place = place, .request = request};
  return &sites[slot];
}

static bool is_news(site* at, int64_t a, int64_t b) {
  if (a == b) return at->was_equal ? false : (at->was_equal = true);
  if (at->unequal_count == UNEQUAL_PAIRS_A_SITE) return false;
  for (int i = 0; i < at->unequal_count; ++i) {
    if (at->unequal[i][0] == a && at->unequal[i][1] == b) return false;
  }
  at->unequal[at->unequal_count][0] = a;
  at->unequal[at->unequal_count++][1] = b;
  return true;
}

static void record(int64_t place, int kind, int64_t a, int64_t b) {
  if (record_count == MOST_RECORDS || !is_news(site_at(place), a, b)) return;
  int64_t* numbers = records[record_count++];
  numbers[ASSAY_TRACE_PLACE] = place;
  numbers[ASSAY_TRACE_KIND] = kind;
  numbers[ASSAY_TRACE_FIRST] = a;
  numbers[ASSAY_TRACE_SECOND] = b;
}

/* Addresses differ from one start to the next, and a campaign must repeat. So a place is relative,
 * and whatever may be an address is left out. */
#define CALLER ((intptr_t)__builtin_return_address(0) - (intptr_t)assay_take_trace)

static bool is_no_address(int64_t value) { return value > -(1LL << 40) && value < 1LL << 40; }

/* NOLINTBEGIN(bugprone-reserved-identifier): the compilers' names */
void __sanitizer_cov_trace_pc(void) { record(CALLER, ASSAY_TRACE_BLOCK, 0, 0); }

#define HOOKS(bytes, bits)                                                          \
  void __sanitizer_cov_trace_cmp##bytes(uint##bits##_t a, uint##bits##_t b) {       \
    record(CALLER, ASSAY_TRACE_VARIABLES, (int##bits##_t)a, (int##bits##_t)b);      \
  }                                                                                 \
  void __sanitizer_cov_trace_const_cmp##bytes(uint##bits##_t a, uint##bits##_t b) { \
    record(CALLER, ASSAY_TRACE_CONSTANT, (int##bits##_t)a, (int##bits##_t)b);       \
  }
HOOKS(1, 8)
HOOKS(2, 16)
HOOKS(4, 32)

void __sanitizer_cov_trace_cmp8(uint64_t a, uint64_t b) { (void)a, (void)b; }
void __sanitizer_cov_trace_cmpf(float a, float b) { (void)a, (void)b; }
void __sanitizer_cov_trace_cmpd(double a, double b) { (void)a, (void)b; }

void __sanitizer_cov_trace_const_cmp8(uint64_t a, uint64_t b) {
  if (is_no_address((int64_t)b)) record(CALLER, ASSAY_TRACE_CONSTANT, (int64_t)a, (int64_t)b);
}

/* The labels follow their number and their width in bits. Each gets a place of its own. */
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t* labels) {
  enum { MOST_LABELS = 16 };
  const int unused = 64 - (int)labels[1];
  for (uint64_t i = 0; i < labels[0] && i < MOST_LABELS; ++i) {
    record(CALLER + (int64_t)((i + 1) << 32), ASSAY_TRACE_CONSTANT,
           (int64_t)(labels[2 + i] << unused) >> unused, (int64_t)(value << unused) >> unused);
  }
}
/* NOLINTEND(bugprone-reserved-identifier) */
