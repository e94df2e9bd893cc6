/* Internal. Freestanding C has no <string.h>, but compilers require these of any runtime. */
#ifndef ASSAY_BYTES_H
#define ASSAY_BYTES_H

#include <stddef.h>

#if __STDC_HOSTED__
#include <string.h>
#else
void* memcpy(void* to, const void* from, size_t size);
void* memmove(void* to, const void* from, size_t size);
void* memset(void* to, int byte, size_t size);
int memcmp(const void* a, const void* b, size_t size);
#endif

#endif
