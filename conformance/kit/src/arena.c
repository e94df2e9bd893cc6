#include "arena.h"

void* assay_take(assay_arena* arena, size_t size, size_t alignment) {
  if (size > assay_room(arena) || alignment > assay_room(arena) - size) {
    arena->exhausted = true;
    return NULL;
  }
  arena->high -= size;
  arena->high -= (uintptr_t)arena->high & (alignment - 1);
  return arena->high;
}
