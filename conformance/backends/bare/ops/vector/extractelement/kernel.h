#ifndef BARE_VECTOR_EXTRACTELEMENT_KERNEL_H
#define BARE_VECTOR_EXTRACTELEMENT_KERNEL_H

#include <stddef.h>
#include <stdint.h>

/* Copies one of `count` lanes of `size` bytes. The position is unsigned and little-endian, and has
 * no bytes for a 0-D vector. One that is out of range gives poison: here, lane 0. */
void bare_extractelement(const uint8_t* lanes, size_t count, size_t size, const uint8_t* position,
                         size_t position_size, uint8_t* y);

#endif
