/* Element types as values, so that one inlined loop serves them all. */
#ifndef BARE_ELEMENT_H
#define BARE_ELEMENT_H

#include <stddef.h>
#include <stdint.h>

#include "inline.h"

typedef enum bare_element { BARE_I8, BARE_UI8, BARE_I16, BARE_I32 } bare_element;

BARE_INLINE size_t bare_size_of(bare_element type) {
  switch (type) {
    case BARE_I32: return 4;
    case BARE_I16: return 2;
    default: return 1;
  }
}

BARE_INLINE int32_t bare_load(bare_element type, const void* from) {
  switch (type) {
    case BARE_I8: return *(const int8_t*)from;
    case BARE_UI8: return *(const uint8_t*)from;
    case BARE_I16: return *(const int16_t*)from;
    default: return *(const int32_t*)from;
  }
}

BARE_INLINE void bare_store(bare_element type, void* to, int32_t value) {
  switch (type) {
    case BARE_I32: *(int32_t*)to = value; break;
    case BARE_I16: *(int16_t*)to = (int16_t)value; break;
    default: *(uint8_t*)to = (uint8_t)value;
  }
}

#endif
