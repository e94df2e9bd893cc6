/* Addition and multiplication, with broadcasting. */
#include "bugs.h"
#include "kernels.h"
#include "quant.h"

enum { LANES = 16, MIN_TABLE_RUN = 1024 };

/* The output's axes, innermost first, with neighbours merged where both operands allow it. */
typedef struct layout {
  size_t rank;
  size_t extents[MAX_RANK];
  size_t a_steps[MAX_RANK];
  size_t b_steps[MAX_RANK];
} layout;

static size_t extent_from_end(const assay_tensor* tensor, size_t axis) {
  return axis < tensor->rank ? (size_t)tensor->shape[tensor->rank - 1 - axis] : 1;
}

static layout flat_layout(size_t count) { return (layout){1, {count}, {1}, {1}}; }

static layout layout_of(const assay_tensor* a, const assay_tensor* b, const assay_tensor* y) {
  layout l = {0};
  size_t a_pitch = 1;
  size_t b_pitch = 1;
  for (size_t axis = 0; axis < y->rank; ++axis) {
    const size_t extent = extent_from_end(y, axis);
    if (extent == 1) continue;
    const bool a_moves = extent_from_end(a, axis) > 1;
    const bool b_moves = extent_from_end(b, axis) > 1;
    if (l.rank > 0 && a_moves == (l.a_steps[l.rank - 1] > 0) &&
        b_moves == (l.b_steps[l.rank - 1] > 0)) {
      l.extents[l.rank - 1] *= extent;
    } else {
      l.extents[l.rank] = extent;
      l.a_steps[l.rank] = a_moves ? a_pitch : 0;
      l.b_steps[l.rank++] = b_moves ? b_pitch : 0;
    }
    a_pitch *= extent_from_end(a, axis);
    b_pitch *= extent_from_end(b, axis);
  }
  return l.rank > 0 ? l : flat_layout(1);
}

static const int8_t* run_start(const layout* l, const size_t* steps, const assay_tensor* tensor,
                               size_t run) {
  const int8_t* start = tensor->data;
  for (size_t axis = 1; axis < l->rank; run /= l->extents[axis++])
    start += run % l->extents[axis] * steps[axis];
  return start;
}

static void swap(int32_t* a, int32_t* b) {
  const int32_t old = *a;
  *a = *b;
  *b = old;
}

static int8_t finish_add(const assay_add_params* p, int32_t sum) {
  return requantize((uint32_t)sum, p->output_multiplier, p->output_shift, p->output_offset,
                    p->activation_min, p->activation_max);
}

/* `b_step` is 1, or 0 if b is one value. */
static void add_run(const assay_add_params* p, const int8_t* a, const int8_t* b, size_t b_step,
                    int8_t* y, size_t count) {
  const int32_t unit = 1 << p->left_shift;
  const bool same_scales =
      p->input1_multiplier == 1 << 30 && p->input2_multiplier == 1 << 30 &&
      ((p->input1_shift == 0 && p->input2_shift == 0) || BUG(add_same_scale_ignores_shifts));
  size_t i = 0;
  if (same_scales && b_step == 1) {
    for (; i < count / LANES * LANES; ++i)
      y[i] = finish_add(p, (a[i] + b[i] + p->input1_offset + p->input2_offset) * (unit / 2));
  }
  for (; i < count; ++i) {
    const int32_t u = (a[i] + p->input1_offset) * unit;
    const int32_t v = (b[i * b_step] + p->input2_offset) * unit;
    y[i] = finish_add(p, rescale(u, p->input1_multiplier, p->input1_shift) +
                             rescale(v, p->input2_multiplier, p->input2_shift));
  }
}

void add_s8(const assay_add_params* p, const assay_tensor* a, const assay_tensor* b,
            const assay_tensor* y) {
  const bool looks_flat = a->count == b->count && a->rank == b->rank && a->count >= LANES &&
                          BUG(add_equal_counts_taken_as_flat);
  const layout l = looks_flat ? flat_layout(y->count) : layout_of(a, b, y);
  const size_t length = l.extents[0];
  assay_add_params swapped = *p;
  swap(&swapped.input1_offset, &swapped.input2_offset);
  swap(&swapped.input1_multiplier, &swapped.input2_multiplier);
  if (length < LANES || !BUG(add_swap_keeps_shifts))
    swap(&swapped.input1_shift, &swapped.input2_shift);
  const size_t runs =
      BUG(add_run_count_16_bits) ? (uint16_t)(y->count / length) : y->count / length;
  for (size_t run = 0; run < runs; ++run) {
    const int8_t* first = run_start(&l, l.a_steps, a, run);
    const int8_t* second = run_start(&l, l.b_steps, b, run);
    int8_t* out = (int8_t*)y->data + run * length;
    if (l.a_steps[0] == 0) {
      add_run(&swapped, second, first, 0, out, length);
    } else {
      add_run(p, first, second, l.b_steps[0], out, length);
    }
  }
}

static int8_t finish_mul(const assay_mul_params* p, int32_t product) {
  return requantize((uint32_t)product, p->output_multiplier, p->output_shift, p->output_offset,
                    p->activation_min, p->activation_max);
}

static void mul_vectors(const assay_mul_params* p, const int8_t* a, const int8_t* b, int8_t* y,
                        size_t count) {
  const size_t blocked = count / LANES * LANES;
  for (size_t i = 0; i < count; ++i) {
    const int32_t product = (a[i] + p->input1_offset) * (b[i] + p->input2_offset);
    y[i] = finish_mul(p, i < blocked && BUG(mul_lane_product_16_bits) ? (int16_t)product : product);
  }
}

static void mul_scalar(const assay_mul_params* p, const int8_t* x, int32_t offset, int32_t factor,
                       int8_t* y, size_t count) {
  if (count < MIN_TABLE_RUN) {
    for (size_t i = 0; i < count; ++i) y[i] = finish_mul(p, (x[i] + offset) * factor);
    return;
  }
  int8_t table[256] = {0};
  const int32_t end = BUG(mul_table_lacks_last_entry) ? INT8_MAX : INT8_MAX + 1;
  for (int32_t v = INT8_MIN; v < end; ++v) table[(uint8_t)v] = finish_mul(p, (v + offset) * factor);
  for (size_t i = 0; i < count; ++i) y[i] = table[(uint8_t)x[i]];
}

/* Squeeze and excitation: a feature map times a gate for each image and channel. */
static void mul_gate(const assay_mul_params* p, const layout* l, const int8_t* map,
                     const int8_t* gate, const assay_tensor* y) {
  const size_t channels = l->extents[0];
  for (size_t pixel = 0; pixel < y->count / channels; ++pixel) {
    const size_t image = BUG(mul_gate_stays_on_first_image) ? 0 : pixel / l->extents[1];
    mul_vectors(p, map + pixel * channels, gate + image * channels,
                (int8_t*)y->data + pixel * channels, channels);
  }
}

static bool is_gate(const layout* l, const size_t* steps) {
  return l->extents[0] >= LANES && steps[0] == 1 &&
         (l->rank == 2 || (l->rank == 3 && steps[2] > 0)) && steps[1] == 0;
}

void mul_s8(const assay_mul_params* p, const assay_tensor* a, const assay_tensor* b,
            const assay_tensor* y) {
  const layout l = layout_of(a, b, y);
  const size_t length = l.extents[0];
  if (a->count == y->count && is_gate(&l, l.b_steps)) {
    mul_gate(p, &l, a->data, b->data, y);
    return;
  }
  if (b->count == y->count && is_gate(&l, l.a_steps)) {
    assay_mul_params swapped = *p;
    if (!BUG(mul_gate_first_keeps_offsets)) swap(&swapped.input1_offset, &swapped.input2_offset);
    mul_gate(&swapped, &l, b->data, a->data, y);
    return;
  }
  for (size_t run = 0; run < y->count / length; ++run) {
    const int8_t* first = run_start(&l, l.a_steps, a, run);
    const int8_t* second = run_start(&l, l.b_steps, b, run);
    int8_t* out = (int8_t*)y->data + run * length;
    if (l.a_steps[0] == 0) {
      mul_scalar(p, second, p->input2_offset, *first + p->input1_offset, out, length);
    } else if (l.b_steps[0] == 0) {
      mul_scalar(p, first, p->input1_offset, *second + p->input2_offset, out, length);
    } else {
      mul_vectors(p, first, second, out, length);
    }
  }
}
