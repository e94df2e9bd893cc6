/* The backend's main loop: greet, then answer each request. */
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
} server;

/* A fault handler has no other way to find it. */
static server* serving;

static bool greet(server* self) {
  const assay_backend* backend = self->backend;
  const assay_port* port = self->link.port;
  assay_arena arena = self->whole;
  assay_put_integer_field(&arena, ASSAY_GREETING_VERSION, ASSAY_PROTOCOL_VERSION);
  assay_put_text_field(&arena, ASSAY_GREETING_NAME, backend->name);
  assay_put_integer_field(&arena, ASSAY_GREETING_FRAME_LIMIT, (int64_t)self->link.frame_limit);
  assay_put_integer_field(&arena, ASSAY_GREETING_WINDOW, port->window ? (int64_t)port->window : 1);
  assay_put_integer_field(&arena, ASSAY_GREETING_MEMORY, (int64_t)assay_room(&self->whole));
  assay_put_integer_field(&arena, ASSAY_GREETING_ALIGNMENT, (int64_t)backend->alignment);
  assay_put_integer_field(&arena, ASSAY_GREETING_OVER_READ, (int64_t)backend->over_read);
  assay_put_integer_field(&arena, ASSAY_GREETING_FENCES, port->fenced_region != NULL);
  for (size_t i = 0; i < backend->op_count; ++i) {
    const assay_op* op = &backend->ops[i];
    uint8_t* entry = assay_open_field(&arena, ASSAY_GREETING_ENTRY);
    assay_put_text_field(&arena, ASSAY_ENTRY_OP, op->name);
    assay_put_text_field(&arena, ASSAY_ENTRY_TYPES, op->types);
    assay_put_text_field(&arena, ASSAY_ENTRY_LIMITS, op->limits);
    assay_put_integer_field(&arena, ASSAY_ENTRY_PREPARED, op->prepared);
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

static void answer(server* self, const assay_message* request) {
  self->sequence = request->sequence;
  self->arena = self->whole;
  self->arena.exhausted = request->size > assay_room(&self->whole);
  if (!self->arena.exhausted) {
    self->reply = self->arena.low += request->size;
    self->job = (assay_job){.backend = self->backend,
                            .port = self->link.port,
                            .arena = &self->arena,
                            .request = {self->whole.low, self->reply}};
    assay_run_job(&self->job);
    assay_finish_reply(&self->job, self->reply);
  }
  if (self->arena.exhausted) {
    self->arena = self->whole;
    self->reply = self->arena.low;
    assay_put_integer_field(&self->arena, ASSAY_REPLY_STATUS, ASSAY_STATUS_TOO_LARGE);
  }
  self->reply_is_kept = true;
}

bool assay_serve(const assay_backend* backend, const assay_port* port) {
  if (port->arena_size < LEAST_ARENA) return false;
  uint8_t* const memory = port->arena;
  server self = {.backend = backend, .whole = {memory, memory + port->arena_size, false}};
  assay_link_open(&self.link, port, &self.whole);
  if (!greet(&self)) return false;
  serving = &self;
  assay_message message;
  while (assay_link_receive(&self.link, memory, assay_room(&self.whole), &message)) {
    if (self.reply_is_kept && message.touched > (size_t)(self.reply - memory)) {
      self.reply_is_kept = false;
    }
    if (message.kind == ASSAY_GREET) greet(&self);
    if (message.kind != ASSAY_REQUEST) continue;
    if (!self.reply_is_kept || message.sequence != self.sequence) answer(&self, &message);
    send_reply(&self);
  }
  serving = NULL;
  return true;
}

bool assay_report_access(const void* address) {
  if (!serving || !serving->job.in_kernel || !assay_blame_fence(&serving->job, address)) {
    return false;
  }
  assay_finish_reply(&serving->job, serving->reply);
  send_reply(serving);
  return true;
}

bool assay_runs_misaligned(void) {
  for (size_t slot = 0; serving && serving->job.in_kernel && slot < serving->job.buffer_count;
       ++slot) {
    if ((uintptr_t)serving->job.buffers[slot].data % ASSAY_FULL_ALIGNMENT != 0) return true;
  }
  return false;
}
