#include <string.h>

#include "arithmetic.h"
#include "bugs.h"
#include "kernels.h"

/* Copies NHWC images whose height and width alone are padded. */
static void copy_images(const assay_pad_params* p, const int32_t* shape, const int8_t* x,
                        int8_t* y) {
  const int32_t top = -p->starts[1];
  const int32_t bottom = p->lengths[1] - shape[1] - top;
  const int32_t gap = top + (bug(pad_between_images_twice_top) ? top : bottom);
  const int32_t run = shape[2] * shape[3];
  int32_t row = top;
  for (int32_t n = 0; n < shape[0]; ++n, row += gap) {
    for (int32_t i = 0; i < shape[1]; ++i, ++row, x += run)
      memcpy(y + at(row, p->lengths[2], -p->starts[2]) * shape[3], x, (size_t)run);
  }
}

static void copy_rows(const assay_pad_params* p, const assay_tensor* x, int8_t* y) {
  const size_t run = x->rank > 0 ? (size_t)x->shape[x->rank - 1] : 1;
  for (size_t source = 0; source < x->count; source += run) {
    size_t rest = source;
    size_t target = 0;
    size_t pitch = 1;
    for (size_t axis = x->rank; axis-- > 0; pitch *= (size_t)p->lengths[axis]) {
      target += (rest % (size_t)x->shape[axis] + (size_t)-p->starts[axis]) * pitch;
      rest /= (size_t)x->shape[axis];
    }
    memcpy(y + target, (const int8_t*)x->data + source, run);
  }
}

static bool is_spatial(const assay_pad_params* p, const assay_tensor* x) {
  if (x->rank != 4 || p->lengths[0] != x->shape[0]) return false;
  if (p->lengths[1] == x->shape[1] && p->lengths[2] == x->shape[2]) return false;
  return bug(pad_trailing_channels_ignored) ? p->starts[3] == 0 : p->lengths[3] == x->shape[3];
}

void pad_s8(const assay_pad_params* p, const assay_tensor* x, const assay_tensor* y) {
  memset(y->data, p->output_offset, y->count);
  if (x->count == 0) return;
  if (is_spatial(p, x))
    copy_images(p, x->shape, x->data, y->data);
  else
    copy_rows(p, x, y->data);
}
