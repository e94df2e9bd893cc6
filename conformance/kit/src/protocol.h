/* Internal: the numbers of the protocol, for both ends. docs/protocol.md specifies it.
 *
 * Frames are delimited and escaped rather than merely counted, because a board's console may log
 * between them, rewrite line ends or drop a byte, and a reader must find the next frame at once.
 * Messages are tagged fields rather than JSON or FlatBuffers, because the far end may have 16 KiB
 * of RAM and no heap, and rather than fixed structs, because old backends must keep working. */
#ifndef ASSAY_PROTOCOL_H
#define ASSAY_PROTOCOL_H

enum {
  ASSAY_PROTOCOL_VERSION = 1,
  ASSAY_MARKER = 0xf5, /* neither this nor the escape occurs in UTF-8 */
  ASSAY_ESCAPE = 0xf6,
  ASSAY_ESCAPE_FLIP = 0x20,
  ASSAY_HEADER_SIZE = 8, /* kind, flags, sequence, part, length */
  ASSAY_CRC_SIZE = 4,
  ASSAY_LEAST_FRAME_LIMIT = 16,
  ASSAY_GREATEST_FRAME_LIMIT = 65535,
  ASSAY_ESSENTIAL_TAGS = 0x80, /* an unknown tag below this is skipped */
  ASSAY_FULL_ALIGNMENT = 64,
  ASSAY_GUARD_SIZE = 64
};

/* Besides our two: line ends, XON and XOFF. */
#define ASSAY_NEEDS_ESCAPE(byte)                                                           \
  ((byte) == ASSAY_MARKER || (byte) == ASSAY_ESCAPE || (byte) == '\n' || (byte) == '\r' || \
   (byte) == 0x11 || (byte) == 0x13)

enum { ASSAY_GREET = 1, ASSAY_GREETING, ASSAY_REQUEST, ASSAY_REPLY, ASSAY_RESEND };

enum { ASSAY_MORE_PARTS = 1, ASSAY_MORE_REQUESTS = 2 };

enum {
  ASSAY_GREETING_VERSION = 1,
  ASSAY_GREETING_NAME,
  ASSAY_GREETING_FRAME_LIMIT,
  ASSAY_GREETING_WINDOW,
  ASSAY_GREETING_MEMORY,
  ASSAY_GREETING_ALIGNMENT,
  ASSAY_GREETING_OVER_READ,
  ASSAY_GREETING_FENCES,
  ASSAY_GREETING_BATCHES,
  ASSAY_GREETING_ENTRY,
  ASSAY_GREETING_SWEEPS,
  ASSAY_GREETING_FRESH,
  ASSAY_GREETING_GUARDS,
  ASSAY_GREETING_READ_ONLY,
  ASSAY_GREETING_UNCHECKED
};

enum {
  ASSAY_ENTRY_OP = 1,
  ASSAY_ENTRY_TYPES,
  ASSAY_ENTRY_LIMITS,
  ASSAY_ENTRY_PREPARED,
  ASSAY_ENTRY_PROFILE,
  ASSAY_ENTRY_MODEL,
  ASSAY_ENTRY_IN_PLACE
};

enum {
  ASSAY_REQUEST_OP = 1,
  ASSAY_REQUEST_ENTRY,
  ASSAY_REQUEST_ATTRIBUTE,
  ASSAY_REQUEST_INPUT,
  ASSAY_REQUEST_OUTPUT,
  ASSAY_REQUEST_PREPARED,
  ASSAY_REQUEST_RUN,
  ASSAY_REQUEST_MODEL
};
enum { ASSAY_REQUEST_SWEEP = ASSAY_ESSENTIAL_TAGS };

/* Positions in a sweep's list of numbers. */
enum {
  ASSAY_SWEEP_FIRST,
  ASSAY_SWEEP_COUNT,
  ASSAY_SWEEP_WIDTH,
  ASSAY_SWEEP_MAGNITUDE_MASK,
  ASSAY_SWEEP_GREATEST_NUMBER,
  ASSAY_SWEEP_CANONICAL_NAN,
  ASSAY_SWEEP_NUMBERS
};

enum {
  ASSAY_ATTRIBUTE_NAME = 1,
  ASSAY_ATTRIBUTE_INTEGERS,
  ASSAY_ATTRIBUTE_TEXT,
  ASSAY_ATTRIBUTE_FLOAT
};

enum {
  ASSAY_TENSOR_TYPE = 1,
  ASSAY_TENSOR_ELEMENT_SIZE,
  ASSAY_TENSOR_SHAPE,
  ASSAY_TENSOR_SCALES,
  ASSAY_TENSOR_ZERO_POINTS,
  ASSAY_TENSOR_AXIS,
  ASSAY_TENSOR_CONSTANT,
  ASSAY_TENSOR_DATA
};

/* The last has the number of the input added. */
enum { ASSAY_PLACE_AT_OFFSET, ASSAY_PLACE_AT_START, ASSAY_PLACE_AT_END, ASSAY_PLACE_ON_INPUT };

/* A case's share of scratch is 1 KiB for each byte of its tensors. A request is absurd if it is
 * over that by the first margin and cannot be met, or by the second at all. So is any of 2 GiB. */
enum { ASSAY_SCRATCH_MARGIN_KIB = 64, ASSAY_WIDE_SCRATCH_MARGIN_KIB = 64 << 10 };

enum {
  ASSAY_REPLY_STATUS = 1,
  ASSAY_REPLY_MESSAGE,
  ASSAY_REPLY_RUN,
  ASSAY_REPLY_OUTPUT,
  ASSAY_REPLY_TEXT,
  ASSAY_REPLY_ROW,
  ASSAY_REPLY_FAULT,
  ASSAY_REPLY_DIGEST,
  ASSAY_REPLY_PC,
  ASSAY_REPLY_COST,
  ASSAY_REPLY_LOG
};

enum { ASSAY_COST_INSTRUCTIONS, ASSAY_COST_STACK, ASSAY_COST_NUMBERS };

enum {
  ASSAY_STATUS_OK,
  ASSAY_STATUS_REJECTED,
  ASSAY_STATUS_UNSUPPORTED,
  ASSAY_STATUS_TOO_LARGE,
  ASSAY_STATUS_MEMORY_FAULT,
  ASSAY_STATUS_CRASH,
  ASSAY_STATUS_MISUSE,
  ASSAY_STATUS_CHILD_CRASHED
};

enum {
  ASSAY_FAULT_WROTE_OUTSIDE = 1,
  ASSAY_FAULT_CHANGED_INPUT,
  ASSAY_FAULT_TOUCHED_FENCE,
  ASSAY_FAULT_WROTE_READ_ONLY,
  ASSAY_FAULT_ABSURD_SIZE
};

enum { ASSAY_ROLE_INPUT, ASSAY_ROLE_OUTPUT, ASSAY_ROLE_SCRATCH, ASSAY_ROLE_PARAMETER };

#endif
