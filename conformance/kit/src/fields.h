/* Internal: the tagged, length-prefixed fields that messages are made of. */
#ifndef ASSAY_FIELDS_H
#define ASSAY_FIELDS_H

#include "arena.h"

typedef struct assay_span {
  const uint8_t* begin;
  const uint8_t* end;
} assay_span;

static inline size_t assay_span_size(assay_span span) {
  return span.begin ? (size_t)(span.end - span.begin) : 0;
}

/* Each takes one item off the front, or returns false if no whole one is left. */
bool assay_next_field(assay_span* fields, uint8_t* tag, assay_span* value);
bool assay_next_tagged(assay_span* fields, uint8_t tag, assay_span* value);
bool assay_next_integer(assay_span* integers, int64_t* value);
/* The same for a number that fits size_t. It returns SIZE_MAX if none is left. */
size_t assay_next_size(assay_span* integers);

/* The first field with the tag; its `begin` is NULL if there is none. */
assay_span assay_field(assay_span fields, uint8_t tag);
size_t assay_count_fields(assay_span fields, uint8_t tag);
int64_t assay_first_integer(assay_span integers, int64_t otherwise);
int64_t assay_integer_field(assay_span fields, uint8_t tag, int32_t otherwise);
/* Returns how many there are, and stores those that fit. */
size_t assay_read_int32s(assay_span integers, int32_t* values, size_t capacity);
float assay_float_of(int64_t bits);
const char* assay_copy_text(assay_arena* arena, assay_span text);
size_t assay_text_length(const char* text);

/* These append at the low end. What comes between open and close is the field's value. */
uint8_t* assay_open_field(assay_arena* arena, uint8_t tag);
void assay_close_field(assay_arena* arena, uint8_t* value);
void assay_put_integer(assay_arena* arena, int64_t value);
void assay_put_bytes_field(assay_arena* arena, uint8_t tag, const void* bytes, size_t size);
void assay_put_text_field(assay_arena* arena, uint8_t tag, const char* text); /* none for NULL */
void assay_put_integers_field(assay_arena* arena, uint8_t tag, const int64_t* values, size_t count);
void assay_put_size_field(assay_arena* arena, uint8_t tag, size_t value);

#endif
