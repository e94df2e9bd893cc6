#include "kernels.h"

/* Left to the toolchain on purpose: where its routine misrounds, the suite must say so. */
void bare_subf_f64(const double* a, const double* b, double* y, size_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = a[i] - b[i];
}
