#include "stored.h"

#include "bytes.h"
#include "job.h"
#include "protocol.h"

typedef enum outcome { PASSED, FAILED, SKIPPED } outcome;

static bool has_word(const char* list, assay_span word) {
  const size_t size = assay_span_size(word);
  for (const char* start = list; *start != '\0';) {
    const char* end = start;
    while (*end != '\0' && *end != ' ' && *end != ',') ++end;
    if ((size_t)(end - start) == size && memcmp(start, word.begin, size) == 0) return true;
    start = *end == '\0' ? end : end + 1;
  }
  return false;
}

static const assay_op* entry_for(const assay_backend* backend, assay_span request,
                                 const assay_stored_case* stored) {
  assay_span type = {(const uint8_t*)stored->type, (const uint8_t*)stored->type};
  while (*type.end != 0) ++type.end;
  for (const assay_op* op = backend->ops; op != backend->ops + backend->op_count; ++op) {
    if (op->run && !op->model && has_word(op->name, assay_field(request, ASSAY_REQUEST_OP)) &&
        (op->types ? has_word(op->types, type) : !stored->is_opt_in)) {
      return op;
    }
  }
  return NULL;
}

static void print_number(void (*print)(const char*), size_t number) {
  char digits[24] = {0};
  char* first = &digits[sizeof digits - 1];
  do {
    *--first = (char)('0' + number % 10);
    number /= 10;
  } while (number > 0);
  print(first);
}

/* All ones in the exponent and something in the fraction; the lane is little-endian. */
static bool is_nan(const uint8_t* lane, size_t size, size_t fraction_bits) {
  bool has_fraction = false;
  for (size_t bit = 0; bit + 1 < 8 * size; ++bit) {
    const bool is_set = (lane[bit / 8] >> bit % 8 & 1) != 0;
    if (bit >= fraction_bits && !is_set) return false;
    has_fraction = has_fraction || (bit < fraction_bits && is_set);
  }
  return has_fraction;
}

static size_t first_wrong_lane(const assay_stored_output* stored, const assay_tensor* output) {
  const size_t size = output->element_size;
  const size_t fraction_bits = stored->fraction_bits;
  size_t lane = 0;
  for (; lane < output->count; ++lane) {
    const uint8_t* got = (const uint8_t*)output->data + lane * size;
    const uint8_t* right = (const uint8_t*)stored->expected + lane * size;
    if (memcmp(got, right, size) == 0) continue;
    if (stored->free_lanes && stored->free_lanes[lane / 8] >> lane % 8 & 1) continue;
    if (!fraction_bits || !is_nan(got, size, fraction_bits) || !is_nan(right, size, fraction_bits))
      break;
  }
  return lane;
}

static void print_trouble(const assay_job* job, void (*print)(const char*)) {
  if (job->status == ASSAY_STATUS_NOT_PRESERVED) {
    print(" did not preserve ");
    print(job->message);
  } else if (job->status != ASSAY_STATUS_MEMORY_FAULT) {
    print(" gave no result");
  } else if (job->fault == ASSAY_FAULT_ABSURD_SIZE) {
    print(" asked for scratch of ");
    print_number(print, job->faulty_buffer->size);
  } else {
    print(" wrote outside its output");
  }
}

/* Run 0 is aligned, and run 1 has every buffer one unit on. Run 2 + i is in place, on input i. */
static outcome run_stored(const assay_stored_case* stored, assay_job* job,
                          void (*print)(const char*)) {
  static const uint8_t one_unit = 2; /* zigzag-coded */
  job->run.fill = job->run.index == 0 ? 0xa5 : 0x5a;
  job->run.offsets = (assay_span){&one_unit, &one_unit + (job->run.index == 1)};
  if (job->run.index > 1) job->run.placement = ASSAY_PLACE_ON_INPUT + job->run.index - 2;
  job->stored_inputs = stored->inputs;
  if (!assay_lay_out(job)) return SKIPPED;
  const size_t outputs = job->call.output_count;
  bool ran = assay_call_kernel(job);
  size_t output = 0;
  size_t lane = 0;
  for (; ran && output < outputs; ++output) {
    const assay_stored_output* right = &stored->outputs[output];
    ran = job->call.outputs[output].count == right->count;
    lane = ran ? first_wrong_lane(right, &job->call.outputs[output]) : 0;
    if (lane < right->count) break;
  }
  if (ran && output == outputs) return PASSED;
  const bool was_declined = job->status == ASSAY_STATUS_UNSUPPORTED;
  const bool is_excused =
      job->arena->exhausted || stored->is_disputed || job->status == ASSAY_STATUS_EXCLUDED;
  if (is_excused && job->status != ASSAY_STATUS_MEMORY_FAULT) return SKIPPED;
  if (was_declined && stored->may_be_declined) return SKIPPED;
  print("FAIL ");
  print(stored->id);
  if (ran) {
    if (outputs > 1) {
      print(" output ");
      print_number(print, output);
    }
    print(" element ");
    print_number(print, lane);
  } else {
    print_trouble(job, print);
  }
  if (job->run.index > 1) print(" in place");
  print("\n");
  return FAILED;
}

bool assay_check_stored(const assay_stored_case* cases, size_t count, const assay_backend* backend,
                        void* arena, size_t arena_size, void (*print)(const char* text)) {
  static const assay_port no_port;
  size_t totals[3] = {0};
  for (const assay_stored_case* stored = cases; stored != cases + count; ++stored) {
    const assay_span request = {stored->request, stored->request + stored->request_size};
    const assay_op* op = entry_for(backend, request, stored);
    outcome result = op ? PASSED : SKIPPED;
    const unsigned runs = op && op->in_place ? 3U | stored->overwritable_inputs << 2 : 3U;
    for (int run = 0; runs >> run != 0 && result == PASSED; ++run) {
      if ((runs >> run & 1) == 0) continue;
      assay_arena memory = {arena, (uint8_t*)arena + arena_size, false};
      assay_job job = {.backend = backend,
                       .port = &no_port,
                       .arena = &memory,
                       .request = request,
                       .op = op,
                       .run = {.index = run}};
      result = run_stored(stored, &job, print);
    }
    ++totals[result];
  }
  const bool passes = totals[PASSED] > 0 && totals[FAILED] == 0;
  print(passes ? "PASS: " : "FAIL: ");
  print_number(print, totals[PASSED]);
  print(" passed, ");
  print_number(print, totals[FAILED]);
  print(" failed, ");
  print_number(print, totals[SKIPPED]);
  print(" skipped; not checked: reads past a buffer, writes to an input that are undone\n");
  return passes;
}
