/* Internal. The request and then the reply grow from the low end; everything that is placed or
 * decoded comes from the high end. */
#ifndef ASSAY_ARENA_H
#define ASSAY_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct assay_arena {
  uint8_t* low;
  uint8_t* high;
  bool exhausted; /* stays set, so that a caller can check once at the end */
} assay_arena;

static inline size_t assay_room(const assay_arena* arena) {
  return (size_t)(arena->high - arena->low);
}

void* assay_take(assay_arena* arena, size_t size, size_t alignment);

#endif
