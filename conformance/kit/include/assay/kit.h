/* The assay kit: turns kernels into a backend. Freestanding C99, no heap.
 *
 * Public and stable. Structs only ever gain members at their end, and zero is each new member's
 * default, so fill them with designated initializers. */
#ifndef ASSAY_KIT_H
#define ASSAY_KIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum assay_status { ASSAY_OK, ASSAY_REJECTED, ASSAY_UNSUPPORTED } assay_status;

typedef struct assay_tensor {
  const char* type; /* as in MLIR: "i8", "ui8", "f32"; NULL for an absent optional input */
  size_t element_size;
  size_t rank;
  const int32_t* shape;
  size_t count; /* of elements */
  void* data;   /* row-major; an input's is read-only, unless it is a state */
  float scale;  /* this and zero_point are 0 unless there is exactly one scale */
  int32_t zero_point;
  size_t scale_count;
  const float* scales;
  const int32_t* zero_points;
  int32_t axis; /* of per-axis scales, else -1 */
  bool constant;
  /* Two elements share each byte, as in TFLite, although `element_size` is 1. Only the i4 inputs of
   * an opt-in type, such as "i8xi4", are packed. */
  bool packed;
} assay_tensor;

/* The bytes of a tensor's data. */
static inline size_t assay_data_size(const assay_tensor* tensor) {
  return tensor->packed ? (tensor->count + 1) / 2 : tensor->count * tensor->element_size;
}

/* An element of packed data, from -8 to 7. The first of a byte's two is in its low bits. */
static inline int assay_int4_at(const void* packed, size_t index) {
  return ((((const uint8_t*)packed)[index / 2] >> index % 2 * 4 & 15) ^ 8) - 8;
}

/* One run of one case. Outputs come with the right type and shape, ready to be filled.
 * A variadic input is as many inputs as it has tensors. In a valid case, a state is an input and an
 * output with the same `data`: it holds the old state, and the kernel must leave the new one. */
typedef struct assay_call {
  const char* op;
  size_t input_count;
  const assay_tensor* inputs;
  size_t output_count;
  const assay_tensor* outputs;
  void* user; /* from the assay_op */
} assay_call;

/* A case goes to the first entry that takes it, so an op may have several. Entries that name
 * different functions each get it. */
typedef struct assay_op {
  const char* name; /* "tfl.sub", or several ops with spaces between them */
  assay_status (*run)(assay_call* call);
  /* Of the first input: "i8 ui8". NULL is for all but the opt-in types, such as "i8xi4". */
  const char* types;
  /* On the features in `assay list ops`: "broadcast=0 rank<=4". NULL is for none. */
  const char* limits;
  bool prepared; /* a bare kernel: it gets prepared parameters, and only cases that have them */
  void* user;
  /* For a backend that works in batches: called on every case of a batch before `run` is called on
   * the first. Outputs have no data, and that of inputs may be misaligned. */
  void (*preview)(assay_call* call);
  /* If the hardware follows one, such as "flush-subnormals". The report says so. */
  const char* profile;
  /* The kernel is also right when its output lies on an input of the same size, and is run so too:
   * on any input of an elementwise op, else on the first, but never on a constant. */
  bool in_place;
  /* The C function under test, for the report. If `run` is NULL, the report lists it as absent. */
  const char* function;
  /* "tflite" or "circle", for an interpreter. It gets each case from assay_model. */
  const char* model;
} assay_op;

/* The results of one call of a kernel during a sweep. */
typedef struct assay_swept_row {
  void* lanes; /* may be changed */
  size_t count;
  size_t element_size; /* 1 or 2 */
  bool is_first;
  /* A lane whose bits under this mask exceed `greatest_number` counts as `canonical_nan`. */
  uint16_t magnitude_mask;
  uint16_t greatest_number;
  uint16_t canonical_nan;
} assay_swept_row;

typedef struct assay_backend {
  const char* name;
  const assay_op* ops;
  size_t op_count;
  size_t alignment; /* that the kernels need, a power of two to 64; 0 for the element's own */
  size_t over_read; /* bytes that they may read past the end of an input */
  /* Returns XXH3-64 of all rows since the first; assay/xxh3.h has one. Without it the host sends
   * every operand of a sweep, which is a hundred times slower. */
  uint64_t (*digest)(const assay_swept_row* row);
} assay_backend;

/* ---- Inside a kernel. Memory that these return lasts until it returns. ---- */

/* Every attribute is present, defaults filled in. Asking for one that the op lacks fails the case.
 * A boolean is 0 or 1. A list of words is one text, joined by commas. */
int64_t assay_attr_int(assay_call* call, const char* name);
float assay_attr_float(assay_call* call, const char* name);
const char* assay_attr_text(assay_call* call, const char* name);
/* Returns the length of the list, and stores as much of it as fits. */
size_t assay_attr_ints(assay_call* call, const char* name, int32_t* values, size_t capacity);

/* Exactly `size` bytes, guarded and poisoned. `alignment` is a power of two up to 64. At most 8 in
 * one call. If it gives NULL, just return: the case then counts as too large for a small target, or
 * fails if the size is absurd for it. The call itself adds nothing to the count of instructions;
 * filling the buffer does. */
void* assay_scratch(assay_call* call, size_t size, size_t alignment);

/* For an operator that computes its own shapes: sets an output's, and returns its data, or NULL as
 * assay_scratch does. The outputs of an invalid case have no elements until this is called. */
void* assay_shape_output(assay_call* call, size_t output, size_t rank, const int32_t* shape);

/* The case as a model, aligned to 16 bytes, or NULL as for assay_scratch. The model's outputs are
 * those of the call, and its inputs are the ones that assay_model_input gives until it is NULL. */
const void* assay_model(assay_call* call, size_t* size);
const assay_tensor* assay_model_input(const assay_call* call, size_t position);

/* For ops whose result is a text, or rows of integers, one call a row. */
void assay_return_text(assay_call* call, const char* text);
void assay_return_row(assay_call* call, const int64_t* values, size_t count);

/* `return assay_reject(call, "why")` for an invalid case; `assay_decline` for one you do not do. */
assay_status assay_reject(assay_call* call, const char* why);
assay_status assay_decline(assay_call* call, const char* why);
/* For a case that breaks a documented condition of the entry's function, where `limits` cannot say
 * so. The case counts as unsupported, and the report gives the condition. */
assay_status assay_exclude(assay_call* call, const char* condition);
/* For a backend that drives another program, when that one crashed on this case. */
assay_status assay_child_crashed(assay_call* call, const char* how);

/* ---- The link to the host. On a POSIX system, assay/host.h supplies all of it. ---- */

typedef struct assay_port {
  /* Waits for at least one byte and returns how many it stored; 0 when the host is gone. */
  size_t (*read)(void* context, uint8_t* bytes, size_t capacity);
  /* Sends all the bytes; false when the host is gone. */
  bool (*write)(void* context, const uint8_t* bytes, size_t count);
  void* context;
  void* arena; /* all the memory that the kit uses; at least 1 KiB */
  size_t arena_size;
  size_t frame_limit; /* largest payload of a frame, 16 to 65535; 0 for 1024 */
  size_t window;      /* requests that the link can hold unanswered; 0 for 1 */
  /* Optional, where memory can be protected. Returns a region of at least *size bytes, its start
   * and size multiples of 64, and stores its size; any access within `fence_size` bytes of it must
   * fault. The region is the slot's until that slot is asked for again. */
  uint8_t* (*fenced_region)(void* context, size_t slot, size_t* size);
  size_t fence_size;
  /* Optional. It is called after each call of a kernel and whenever `read` returns 0, which then
   * means only that nothing has come yet. */
  void (*yield)(void* context);
  /* Optional. Returns the instructions since it was last called, or UINT32_MAX if too many. */
  uint32_t (*lap)(void* context);
  /* Optional: the lowest address of the stack, aligned to 4. The kit then paints the unused part,
   * to report how much each kernel takes, and an overrun. */
  void* stack_limit;
  /* Optional, with `fenced_region`. Makes the slot's region read-only until it is asked for again.
   */
  void (*seal_region)(void* context, size_t slot);
  /* The slots that `fenced_region` has; 0 for any number. A case with more buffers is run several
   * times, so that each has its turn. */
  size_t fenced_slots;
  /* Optional, and left out of a freestanding build. Tells a sanitizer that the kernel may not touch
   * these bytes, or that the kit may again. */
  void (*forbid)(const void* start, size_t size, bool is_forbidden);
  /* Optional, and left out of a freestanding build. Returns a second address of the slot's region,
   * which is read-only and fenced, or NULL. Where there is one, the region is not sealed. */
  uint8_t* (*read_only_view)(void* context, size_t slot);
  /* Optional. Gives the numbers of the reply's trace, which docs/protocol.md describes, and returns
   * their count. */
  size_t (*take_trace)(void* context, const int64_t** numbers);
} assay_port;

/* Answers requests until the host is gone. False if the arena cannot even hold the greeting. */
bool assay_serve(const assay_backend* backend, const assay_port* port);

/* For a fault handler. If `address` lies in the fence of a buffer of the running case, or in a
 * read-only one, tells the host and returns true; the program must then end or reset. */
bool assay_report_access(const void* address);
bool assay_report_access_at(const void* address, uintptr_t pc);

/* For a fault handler. If a case is running, tells the host that it crashed and returns true; the
 * program must then end or reset. `pc` is 0 if it is not known. */
bool assay_report_crash(const char* cause, uintptr_t pc);

/* For a fault handler: whether a kernel is running, on buffers that are not all fully aligned. */
bool assay_runs_misaligned(void);

#ifdef __cplusplus
}
#endif

#endif
