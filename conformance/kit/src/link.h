/* Internal: messages over frames. Payloads stream straight to and from the arena, so a frame needs
 * no buffer of its own size. */
#ifndef ASSAY_LINK_H
#define ASSAY_LINK_H

#include "assay/kit.h"
#include "fields.h"

typedef struct assay_link {
  const assay_port* port;
  size_t frame_limit;
  size_t buffer_size;
  uint8_t* in;
  const uint8_t* in_next;
  const uint8_t* in_end;
  uint8_t* out;
  size_t out_count;
  bool closed;
} assay_link;

typedef struct assay_message {
  uint8_t kind;
  bool more_requests;
  uint16_t sequence;
  size_t size;    /* above the capacity if it did not fit */
  size_t touched; /* bytes of the destination that were written, damaged frames included */
} assay_message;

void assay_link_open(assay_link* link, const assay_port* port, assay_arena* arena);

/* Waits for a whole message, and asks for a damaged one again. False when the host is gone. */
bool assay_link_receive(assay_link* link, uint8_t* to, size_t capacity, assay_message* message);

void assay_link_send(assay_link* link, uint8_t kind, uint16_t sequence, assay_span payload);

#endif
