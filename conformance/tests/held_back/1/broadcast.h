#ifndef BROADCAST_H
#define BROADCAST_H

#include <assay/kit.h>

/* Axes count from the last, and those that a tensor lacks have extent 1. */
static inline size_t extent_from_end(const assay_tensor* tensor, size_t axis) {
  return axis < tensor->rank ? (size_t)tensor->shape[tensor->rank - 1 - axis] : 1;
}

/* The element of x that element `index` of y reads. */
static inline size_t broadcast_source(const assay_tensor* x, const assay_tensor* y, size_t index) {
  size_t source = 0;
  size_t pitch = 1;
  for (size_t axis = 0; axis < x->rank; ++axis) {
    const size_t extent = extent_from_end(y, axis);
    if (extent_from_end(x, axis) > 1) {
      source += index % extent * pitch;
      pitch *= extent;
    }
    index /= extent;
  }
  return source;
}

#endif
