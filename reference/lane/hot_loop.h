// Marks a function whose loops take the time of a large case. GCC compiles it for each level of
// x86-64, and the program picks one when it starts. Such loops hold only exact arithmetic, so the
// choice cannot change a result.
#pragma once

#include <cstddef>  // defines __GLIBC__, whose loader makes the choice

#if defined(__x86_64__) && defined(__GLIBC__) && defined(__OPTIMIZE__) && __GNUC__ >= 12
#define ASSAY_HOT_LOOP \
  __attribute__((flatten, target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define ASSAY_HOT_LOOP
#endif
