#include "fields.h"

#include "bytes.h"

/* A length is not known until its field is closed, so it gets this many bytes in advance. */
enum { LENGTH_SIZE = 5 };

static bool next_varint(assay_span* bytes, uint64_t* value) {
  *value = 0;
  for (unsigned shift = 0; shift < 64 && bytes->begin != bytes->end; shift += 7) {
    const uint8_t byte = *bytes->begin++;
    *value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

bool assay_next_field(assay_span* fields, uint8_t* tag, assay_span* value) {
  if (assay_span_size(*fields) < 2) return false;
  const uint8_t* start = fields->begin + 2;
  size_t length = fields->begin[1];
  if (length >= 0x80) { /* rare, and 64 bits are slow on a small core */
    assay_span rest = {fields->begin + 1, fields->end};
    uint64_t long_length = 0;
    if (!next_varint(&rest, &long_length) || long_length > assay_span_size(rest)) return false;
    start = rest.begin;
    length = (size_t)long_length;
  }
  if (length > (size_t)(fields->end - start)) return false;
  *tag = *fields->begin;
  value->begin = start;
  value->end = start + length;
  fields->begin = value->end;
  return true;
}

bool assay_next_tagged(assay_span* fields, uint8_t tag, assay_span* value) {
  uint8_t found = 0;
  while (assay_next_field(fields, &found, value)) {
    if (found == tag) return true;
  }
  *value = (assay_span){NULL, NULL};
  return false;
}

bool assay_next_integer(assay_span* integers, int64_t* value) {
  uint64_t zigzag = 0;
  if (!next_varint(integers, &zigzag)) return false;
  *value = (int64_t)(zigzag >> 1) ^ -(int64_t)(zigzag & 1);
  return true;
}

size_t assay_next_size(assay_span* integers) {
  int64_t value = -1;
  assay_next_integer(integers, &value);
  return (size_t)value;
}

assay_span assay_field(assay_span fields, uint8_t tag) {
  assay_span value;
  assay_next_tagged(&fields, tag, &value);
  return value;
}

size_t assay_count_fields(assay_span fields, uint8_t tag) {
  size_t count = 0;
  assay_span value;
  while (assay_next_tagged(&fields, tag, &value)) ++count;
  return count;
}

int64_t assay_first_integer(assay_span integers, int64_t otherwise) {
  assay_next_integer(&integers, &otherwise);
  return otherwise;
}

int64_t assay_integer_field(assay_span fields, uint8_t tag, int32_t otherwise) {
  int64_t value = otherwise;
  assay_span integers;
  assay_next_tagged(&fields, tag, &integers);
  assay_next_integer(&integers, &value);
  return value;
}

size_t assay_read_int32s(assay_span integers, int32_t* values, size_t capacity) {
  size_t count = 0;
  for (int64_t value = 0; assay_next_integer(&integers, &value); ++count) {
    if (count < capacity) values[count] = (int32_t)value;
  }
  return count;
}

float assay_float_of(int64_t bits) {
  const union {
    uint32_t word;
    float value;
  } same = {(uint32_t)bits};
  return same.value;
}

const char* assay_copy_text(assay_arena* arena, assay_span text) {
  const size_t length = assay_span_size(text);
  char* copy = assay_take(arena, length + 1, 1);
  if (!copy) return "";
  if (length > 0) memcpy(copy, text.begin, length);
  copy[length] = '\0';
  return copy;
}

size_t assay_text_length(const char* text) {
  /* Volatile, or compilers turn the loop into a call to strlen, which a target may lack. */
  const volatile char* end = text;
  while (*end != '\0') ++end;
  return (size_t)(end - text);
}

static void put_bytes(assay_arena* arena, const void* bytes, size_t size) {
  if (size > assay_room(arena)) arena->exhausted = true;
  if (arena->exhausted || size == 0) return;
  memcpy(arena->low, bytes, size);
  arena->low += size;
}

uint8_t* assay_open_field(assay_arena* arena, uint8_t tag) {
  const uint8_t head[1 + LENGTH_SIZE] = {tag};
  put_bytes(arena, head, sizeof head);
  return arena->low;
}

void assay_close_field(assay_arena* arena, uint8_t* value) {
  if (arena->exhausted) return;
  size_t length = (size_t)(arena->low - value);
  uint8_t* digit = value - LENGTH_SIZE;
  if (length < 0x80) {
    *digit = (uint8_t)length;
    memmove(digit + 1, value, length);
    arena->low -= LENGTH_SIZE - 1;
    return;
  }
  for (; digit + 1 < value; length >>= 7) *digit++ = (uint8_t)(length | 0x80);
  *digit = (uint8_t)length;
}

void assay_put_integer(assay_arena* arena, int64_t value) {
  uint64_t zigzag = value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
  uint8_t digits[10];
  size_t count = 0;
  for (; zigzag >= 0x80; zigzag >>= 7) digits[count++] = (uint8_t)(zigzag | 0x80);
  digits[count++] = (uint8_t)zigzag;
  put_bytes(arena, digits, count);
}

void assay_put_bytes_field(assay_arena* arena, uint8_t tag, const void* bytes, size_t size) {
  uint8_t* value = assay_open_field(arena, tag);
  put_bytes(arena, bytes, size);
  assay_close_field(arena, value);
}

void assay_put_text_field(assay_arena* arena, uint8_t tag, const char* text) {
  if (text) assay_put_bytes_field(arena, tag, text, assay_text_length(text));
}

void assay_put_integers_field(assay_arena* arena, uint8_t tag, const int64_t* values,
                              size_t count) {
  uint8_t* value = assay_open_field(arena, tag);
  for (size_t i = 0; i < count; ++i) assay_put_integer(arena, values[i]);
  assay_close_field(arena, value);
}

void assay_put_size_field(assay_arena* arena, uint8_t tag, size_t value) {
  const int64_t integer = (int64_t)value;
  assay_put_integers_field(arena, tag, &integer, 1);
}
