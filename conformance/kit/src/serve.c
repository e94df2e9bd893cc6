/* The backend's main loop: greet, then answer each request. */
#include "bytes.h"
#include "job.h"
#include "link.h"
#include "protocol.h"

enum { LEAST_ARENA = 1024 };

typedef struct server {
  const assay_backend* backend;
  assay_link link;
  assay_arena whole; /* the arena when it is empty */
  assay_arena arena;
  assay_job job;
  uint16_t sequence;
  uint8_t* reply;
  bool reply_is_kept;
  bool was_asked_to_greet;
} server;

/* A fault handler has no other way to find it. */
static server* serving;

static bool batches(const assay_backend* backend) {
  for (size_t i = 0; i < backend->op_count; ++i) {
    if (backend->ops[i].preview) return true;
  }
  return false;
}

static bool greet(server* self) {
  const assay_backend* backend = self->backend;
  const assay_port* port = self->link.port;
  assay_arena arena = self->whole;
  assay_put_size_field(&arena, ASSAY_GREETING_VERSION, ASSAY_PROTOCOL_VERSION);
  assay_put_text_field(&arena, ASSAY_GREETING_NAME, backend->name);
  assay_put_size_field(&arena, ASSAY_GREETING_FRAME_LIMIT, self->link.frame_limit);
  assay_put_size_field(&arena, ASSAY_GREETING_WINDOW, port->window ? port->window : 1);
  assay_put_size_field(&arena, ASSAY_GREETING_MEMORY, assay_room(&self->whole));
  assay_put_size_field(&arena, ASSAY_GREETING_ALIGNMENT, backend->alignment);
  assay_put_size_field(&arena, ASSAY_GREETING_OVER_READ, backend->over_read);
  assay_put_size_field(&arena, ASSAY_GREETING_FENCES, port->fenced_region != NULL);
  assay_put_size_field(&arena, ASSAY_GREETING_BATCHES, batches(backend));
  assay_put_size_field(&arena, ASSAY_GREETING_SWEEPS, backend->digest != NULL);
  assay_put_size_field(&arena, ASSAY_GREETING_FRESH, !self->was_asked_to_greet);
  assay_put_size_field(&arena, ASSAY_GREETING_GUARDS, true);
  assay_put_size_field(&arena, ASSAY_GREETING_READ_ONLY, port->seal_region != NULL);
  for (size_t i = 0; i < backend->op_count; ++i) {
    const assay_op* op = &backend->ops[i];
    uint8_t* entry = assay_open_field(&arena, ASSAY_GREETING_ENTRY);
    assay_put_text_field(&arena, ASSAY_ENTRY_OP, op->name);
    assay_put_text_field(&arena, ASSAY_ENTRY_TYPES, op->types);
    assay_put_text_field(&arena, ASSAY_ENTRY_LIMITS, op->limits);
    assay_put_size_field(&arena, ASSAY_ENTRY_PREPARED, op->prepared);
    assay_put_text_field(&arena, ASSAY_ENTRY_PROFILE, op->profile);
    if (op->in_place) assay_put_size_field(&arena, ASSAY_ENTRY_IN_PLACE, true);
    assay_put_text_field(&arena, ASSAY_ENTRY_MODEL, op->model);
    assay_put_text_field(&arena, ASSAY_ENTRY_FUNCTION, op->function);
    if (!op->run) assay_put_size_field(&arena, ASSAY_ENTRY_ABSENT, true);
    assay_close_field(&arena, entry);
  }
  self->reply_is_kept = false;
  if (arena.exhausted) return false;
  assay_link_send(&self->link, ASSAY_GREETING, 0, (assay_span){self->whole.low, arena.low});
  return true;
}

static void send_reply(server* self) {
  assay_link_send(&self->link, ASSAY_REPLY, self->sequence,
                  (assay_span){self->reply, self->arena.low});
}

/* A job has the arena from `spare` up. */
static void open_job(server* self, assay_span request, uint8_t* spare) {
  self->arena = (assay_arena){spare, self->whole.high, false};
  self->reply = spare;
  self->job = (assay_job){
      .backend = self->backend, .port = self->link.port, .arena = &self->arena, .request = request};
}

static void refuse_as_too_large(server* self, uint16_t sequence) {
  static const uint8_t reply[] = {ASSAY_REPLY_STATUS, 1, 2 * ASSAY_STATUS_TOO_LARGE /* zigzag */};
  assay_link_send(&self->link, ASSAY_REPLY, sequence, (assay_span){reply, reply + sizeof reply});
}

static void answer(server* self, uint16_t sequence, assay_span request, uint8_t* spare) {
  self->sequence = sequence;
  open_job(self, request, spare);
  assay_run_job(&self->job);
  assay_finish_reply(&self->job, self->reply);
  self->reply_is_kept = !self->arena.exhausted;
  if (self->reply_is_kept) {
    send_reply(self);
  } else {
    refuse_as_too_large(self, sequence);
  }
}

/* Requests wait at the start of the arena, each after its own header. */
static assay_span next_waiting(const uint8_t** next, assay_message* header) {
  memcpy(header, *next, sizeof *header);
  const uint8_t* request = *next + sizeof *header;
  *next = request + header->size;
  return (assay_span){request, *next};
}

static void answer_waiting(server* self, uint8_t* end) {
  assay_message header;
  for (const uint8_t* next = self->whole.low; batches(self->backend) && next != end;) {
    open_job(self, next_waiting(&next, &header), end);
    assay_preview_job(&self->job);
  }
  for (const uint8_t* next = self->whole.low; next != end;) {
    const assay_span request = next_waiting(&next, &header);
    answer(self, header.sequence, request, end);
  }
}

/* Takes in one message, after the requests that wait before `end`. Returns their new end, or NULL
 * when the host is gone. */
static uint8_t* receive(server* self, uint8_t* end) {
  assay_message message;
  uint8_t* const payload = end + sizeof message;
  const size_t room = (size_t)(self->whole.high - payload);
  if (!assay_link_receive(&self->link, payload, room, &message)) return NULL;
  if (self->reply_is_kept &&
      (self->reply < payload || message.touched > (size_t)(self->reply - payload))) {
    self->reply_is_kept = false;
  }
  if (message.kind == ASSAY_GREET) {
    greet(self);
    self->was_asked_to_greet = true;
    return self->whole.low;
  }
  if (message.kind != ASSAY_REQUEST) return end;
  if (self->reply_is_kept && message.sequence == self->sequence) {
    send_reply(self);
  } else if (message.size > room) {
    refuse_as_too_large(self, message.sequence);
  } else {
    memcpy(end, &message, sizeof message);
    end = payload + message.size;
  }
  const bool has_room = end < self->whole.low + assay_room(&self->whole) / 4;
  if (message.more_requests && has_room && batches(self->backend)) return end;
  answer_waiting(self, end);
  return self->whole.low;
}

bool assay_serve(const assay_backend* backend, const assay_port* port) {
  if (port->arena_size < LEAST_ARENA) return false;
  uint8_t* const memory = port->arena;
  server self = {.backend = backend, .whole = {memory, memory + port->arena_size, false}};
  assay_link_open(&self.link, port, &self.whole);
  if (!greet(&self)) return false;
  serving = &self;
  for (uint8_t* end = memory; end;) end = receive(&self, end);
  serving = NULL;
  return true;
}

static bool report_last_words(uintptr_t pc) {
  serving->job.in_kernel = false; /* a second fault must not come here again */
  serving->job.pc = pc;
  assay_finish_reply(&serving->job, serving->reply);
  send_reply(serving);
  return true;
}

bool assay_report_access_at(const void* address, uintptr_t pc) {
  return serving && serving->job.in_kernel && assay_blame_fence(&serving->job, address) &&
         report_last_words(pc);
}

bool assay_report_access(const void* address) { return assay_report_access_at(address, 0); }

bool assay_report_crash(const char* cause, uintptr_t pc) {
  if (!serving || !serving->job.in_kernel) return false;
  /* A kernel that was refused its scratch may well crash of that. */
  if (serving->job.status != ASSAY_STATUS_MEMORY_FAULT) {
    serving->job.status = ASSAY_STATUS_CRASH;
    serving->job.message = cause;
  }
  return report_last_words(pc);
}

bool assay_runs_misaligned(void) {
  for (size_t slot = 0; serving && serving->job.in_kernel && slot < serving->job.buffer_count;
       ++slot) {
    if ((uintptr_t)serving->job.buffers[slot].data % ASSAY_FULL_ALIGNMENT != 0) return true;
  }
  return false;
}
