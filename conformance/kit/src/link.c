#include "link.h"

#include "protocol.h"

/* CRC-32 is linear, so an entry of its table is the sum of the entries of the byte's bits. */
#define CRC_BIT(byte, bit, entry) ((((byte) >> (bit)) & 1) * UINT32_C(entry))
#define CRC_1(b)                                                                       \
  (CRC_BIT(b, 0, 0x77073096) ^ CRC_BIT(b, 1, 0xee0e612c) ^ CRC_BIT(b, 2, 0x076dc419) ^ \
   CRC_BIT(b, 3, 0x0edb8832) ^ CRC_BIT(b, 4, 0x1db71064) ^ CRC_BIT(b, 5, 0x3b6e20c8) ^ \
   CRC_BIT(b, 6, 0x76dc4190) ^ CRC_BIT(b, 7, 0xedb88320))
#define CRC_4(b, step) \
  CRC_1(b), CRC_1((b) + (step)), CRC_1((b) + 2 * (step)), CRC_1((b) + 3 * (step))
#define CRC_16(b, step)                                                         \
  CRC_4(b, step), CRC_4((b) + 4 * (step), step), CRC_4((b) + 8 * (step), step), \
      CRC_4((b) + 12 * (step), step)
#define CRC_64(b) CRC_16(b, 1), CRC_16((b) + 16, 1), CRC_16((b) + 32, 1), CRC_16((b) + 48, 1)

#define CRC_START UINT32_C(0xffffffff)
/* What the register holds after any bytes followed by their own CRC. */
#define CRC_RESIDUE UINT32_C(0xdebb20e3)

#if SIZE_MAX > UINT32_MAX
static uint32_t crc_step(uint32_t crc, uint8_t byte) {
  static const uint32_t table[256] = {CRC_64(0), CRC_64(64), CRC_64(128), CRC_64(192)};
  return table[(crc ^ byte) & 0xff] ^ crc >> 8;
}
#else
/* Four bits at a time, which spares a small chip 1 KiB of flash. */
static uint32_t crc_step(uint32_t crc, uint8_t byte) {
  static const uint32_t table[16] = {CRC_16(0, 16)};
  crc ^= byte;
  crc = table[crc & 0xf] ^ crc >> 4;
  return table[crc & 0xf] ^ crc >> 4;
}
#endif

void assay_link_open(assay_link* link, const assay_port* port, assay_arena* arena) {
  enum { LARGEST_BUFFER = 65536, DEFAULT_FRAME_LIMIT = 1024 };
  const size_t share = assay_room(arena) / 32;
  *link = (assay_link){.port = port};
  link->frame_limit = port->frame_limit ? port->frame_limit : DEFAULT_FRAME_LIMIT;
  link->buffer_size = share < LARGEST_BUFFER ? share : LARGEST_BUFFER;
  link->in = assay_take(arena, link->buffer_size, 1);
  link->out = assay_take(arena, link->buffer_size, 1);
}

static bool has_input(assay_link* link) {
  const assay_port* port = link->port;
  while (link->in_next == link->in_end && !link->closed) {
    const size_t count = port->read(port->context, link->in, link->buffer_size);
    link->in_next = link->in;
    link->in_end = link->in + count;
    if (count == 0 && port->yield) port->yield(port->context);
    link->closed = count == 0 && !port->yield;
  }
  return !link->closed;
}

/* Reads `count` bytes of a frame and keeps the first `capacity`. Stops short, with false, at the
 * start of another frame or the end of input. */
static bool read_escaped(assay_link* link, uint8_t* to, size_t capacity, size_t count,
                         uint32_t* crc) {
  uint8_t flip = 0;
  for (size_t done = 0; done < count;) {
    if (!has_input(link) || *link->in_next == ASSAY_MARKER) return false;
    const uint8_t* next = link->in_next;
    const uint8_t* const end = link->in_end;
    uint32_t sum = *crc;
    for (; done < count && next != end && *next != ASSAY_MARKER; ++next) {
      if (*next == ASSAY_ESCAPE) {
        flip = ASSAY_ESCAPE_FLIP;
        continue;
      }
      const uint8_t byte = *next ^ flip;
      flip = 0;
      sum = crc_step(sum, byte);
      if (done < capacity) to[done] = byte;
      ++done;
    }
    link->in_next = next;
    *crc = sum;
  }
  return true;
}

static uint16_t load16(const uint8_t* bytes) { return (uint16_t)(bytes[0] | bytes[1] << 8); }

typedef enum frame_result { FRAME_DAMAGED, FRAME_STRAY, FRAME_PART, FRAME_LAST } frame_result;

/* Adds a frame to the message, of which `parts` have come. Part 0 always starts it afresh. */
static frame_result read_frame(assay_link* link, uint8_t* to, size_t capacity,
                               assay_message* message, size_t* parts) {
  uint8_t header[ASSAY_HEADER_SIZE];
  uint32_t crc = CRC_START;
  if (!read_escaped(link, header, sizeof header, sizeof header, &crc)) return FRAME_DAMAGED;
  const uint16_t sequence = load16(header + 2);
  const uint16_t part = load16(header + 4);
  const size_t length = load16(header + 6);
  if (part == 0) {
    message->kind = header[0];
    message->more_requests = (header[1] & ASSAY_MORE_REQUESTS) != 0;
    message->sequence = sequence;
    message->size = 0;
  } else if (*parts == 0) {
    return FRAME_STRAY;
  } else if (sequence != message->sequence || part != (*parts - 1) % 0xffff + 1) {
    return FRAME_DAMAGED;
  }
  const size_t start = message->size < capacity ? message->size : capacity;
  message->size += length;
  if (message->size > message->touched) message->touched = message->size;
  if (!read_escaped(link, to + start, capacity - start, length, &crc) ||
      !read_escaped(link, NULL, 0, ASSAY_CRC_SIZE, &crc) || crc != CRC_RESIDUE) {
    return FRAME_DAMAGED;
  }
  *parts = part == 0 ? 1 : *parts + 1;
  return (header[1] & ASSAY_MORE_PARTS) ? FRAME_PART : FRAME_LAST;
}

bool assay_link_receive(assay_link* link, uint8_t* to, size_t capacity, assay_message* message) {
  size_t parts = 0;
  bool has_asked = false;
  *message = (assay_message){0};
  while (has_input(link)) {
    if (*link->in_next++ != ASSAY_MARKER) continue;
    const frame_result result = read_frame(link, to, capacity, message, &parts);
    if (result == FRAME_LAST) return true;
    /* Stray parts follow a damaged frame, or else mean that a first part was lost. */
    if (result == FRAME_DAMAGED || (result == FRAME_STRAY && !has_asked)) {
      has_asked = true;
      parts = 0;
      assay_link_send(link, ASSAY_RESEND, 0, (assay_span){to, to});
    }
  }
  return false;
}

static void flush(assay_link* link) {
  if (!link->closed && link->out_count > 0) {
    link->closed = !link->port->write(link->port->context, link->out, link->out_count);
  }
  link->out_count = 0;
}

static uint32_t write_escaped(assay_link* link, const uint8_t* next, size_t count, uint32_t crc) {
  const uint8_t* const end = next + count;
  while (next != end) {
    if (link->buffer_size - link->out_count < 2) flush(link);
    uint8_t* out = link->out + link->out_count;
    const uint8_t* const out_last = link->out + link->buffer_size - 1;
    while (next != end && out < out_last) {
      uint8_t byte = *next++;
      crc = crc_step(crc, byte);
      if (ASSAY_NEEDS_ESCAPE(byte)) {
        *out++ = ASSAY_ESCAPE;
        byte ^= ASSAY_ESCAPE_FLIP;
      }
      *out++ = byte;
    }
    link->out_count = (size_t)(out - link->out);
  }
  return crc;
}

void assay_link_send(assay_link* link, uint8_t kind, uint16_t sequence, assay_span payload) {
  size_t part = 0;
  do {
    const bool more = assay_span_size(payload) > link->frame_limit;
    const size_t length = more ? link->frame_limit : assay_span_size(payload);
    const uint8_t header[ASSAY_HEADER_SIZE] = {
        kind,          more ? ASSAY_MORE_PARTS : 0, (uint8_t)sequence, (uint8_t)(sequence >> 8),
        (uint8_t)part, (uint8_t)(part >> 8),        (uint8_t)length,   (uint8_t)(length >> 8)};
    if (link->out_count == link->buffer_size) flush(link);
    link->out[link->out_count++] = ASSAY_MARKER;
    uint32_t crc = write_escaped(link, header, sizeof header, CRC_START);
    crc = ~write_escaped(link, payload.begin, length, crc);
    const uint8_t trailer[ASSAY_CRC_SIZE] = {(uint8_t)crc, (uint8_t)(crc >> 8),
                                             (uint8_t)(crc >> 16), (uint8_t)(crc >> 24)};
    write_escaped(link, trailer, sizeof trailer, 0);
    payload.begin += length;
    part = part % 0xffff + 1;
  } while (payload.begin != payload.end);
  flush(link);
}
