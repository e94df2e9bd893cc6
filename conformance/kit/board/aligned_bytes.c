/* For ASSAY_TRAP_UNALIGNED. These take the place of picolibc's, which make unaligned accesses.
 * Their own are volatile, or the compiler would turn the loops into calls of these very functions.
 */
#include <stddef.h>
#include <stdint.h>

void* memmove(void* to, const void* from, size_t size) {
  volatile uint8_t* target = to;
  const uint8_t* source = from;
  if ((uintptr_t)to < (uintptr_t)from) {
    for (size_t i = 0; i < size; ++i) target[i] = source[i];
  } else {
    while (size-- > 0) target[size] = source[size];
  }
  return to;
}

void* memcpy(void* to, const void* from, size_t size) {
  volatile uint8_t* target = to;
  for (size_t i = 0; i < size; ++i) target[i] = ((const uint8_t*)from)[i];
  return to;
}

void* memset(void* to, int byte, size_t size) {
  volatile uint8_t* target = to;
  for (size_t i = 0; i < size; ++i) target[i] = (uint8_t)byte;
  return to;
}

int memcmp(const void* a, const void* b, size_t size) {
  const volatile uint8_t* left = a;
  const uint8_t* right = b;
  for (size_t i = 0; i < size; ++i) {
    if (left[i] != right[i]) return left[i] - right[i];
  }
  return 0;
}
