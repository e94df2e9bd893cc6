/* Bare kernels for both ops, each with the one slip that the argument names, or none. */
#include <assay/host.h>
#include <assay/tfl_strided_slice.h>
#include <assay/tfl_sub.h>
#include <float.h>
#include <string.h>

static const char* mode = "";
static volatile float one = 1;

static bool is(const char* name) { return mode[0] == name[0] && strcmp(mode, name) == 0; }

/* The mode "a-product-even", say, makes ties in the first operand's product go to even. */
static int64_t divide(int64_t x, int shift, const char* step, const char* usual) {
  const size_t length = strlen(step);
  const char* rule = strncmp(mode, step, length) == 0 ? mode + length + 1 : usual;
  const int64_t below = x >> shift;
  const int64_t twice_rest = 2 * (x - below * ((int64_t)1 << shift));
  if (twice_rest != (int64_t)1 << shift) return below + (twice_rest > (int64_t)1 << shift);
  if (strcmp(rule, "away") == 0) return below + (x > 0);
  if (strcmp(rule, "zero") == 0) return below + (x < 0);
  if (strcmp(rule, "even") == 0) return below + (below & 1);
  return below + (strcmp(rule, "up") == 0);
}

static int64_t rescale(int64_t x, int32_t multiplier, int32_t shift, const char* product_step,
                       const char* shift_step) {
  if (is("single-rounding")) return divide(x * multiplier, 31 - shift, product_step, "up");
  if (is("short-multipliers")) multiplier &= ~1;
  return divide(divide(x * multiplier, 31, product_step, "up"), -shift, shift_step, "away");
}

static assay_status sub_i8(assay_call* call) {
  const assay_sub_params p = assay_sub_prepared(call);
  const int8_t* a = call->inputs[0].data;
  const int8_t* b = call->inputs[1].data;
  const int64_t low = is("symmetric-clamp") && p.activation_min == -128 ? -127 : p.activation_min;
  const int64_t unit = (int64_t)1 << p.left_shift;
  for (size_t i = 0; i < call->outputs[0].count; ++i) {
    const int64_t u = rescale((a[i] + p.input1_offset) * unit, p.input1_multiplier, p.input1_shift,
                              "a-product", "a-shift");
    const int64_t v = rescale((b[i] + p.input2_offset) * unit, p.input2_multiplier, p.input2_shift,
                              "b-product", "b-shift");
    int64_t y = rescale(u - v, p.output_multiplier, p.output_shift, "y-product", "y-shift");
    if (is("narrow-intermediate")) y = (int16_t)y;
    y += p.output_offset + (is("one-pair") && a[i] == -77 && b[i] == 101);
    if (y < low) y = low;
    ((int8_t*)call->outputs[0].data)[i] = (int8_t)(y > p.activation_max ? p.activation_max : y);
  }
  return ASSAY_OK;
}

static assay_status sub_f32(assay_call* call) {
  const assay_sub_params p = assay_sub_prepared(call);
  const float* a = call->inputs[0].data;
  const float* b = call->inputs[1].data;
  const size_t count = call->outputs[0].count;
  for (size_t i = 0; i < count; ++i) {
    const bool in_tail = count > 16 && i >= count / 16 * 16;
    float y = a[i] - b[i];
    const bool kept = is("infinity-kept") && p.float_activation_max == FLT_MAX;
    if (is("tail-flushes") && in_tail && y > -FLT_MIN && y < FLT_MIN) y *= 0;
    if (is("nan-clamped") && !(y >= p.float_activation_min)) y = p.float_activation_min;
    if (is("zero-sign-lost") && y <= p.float_activation_min) y = p.float_activation_min;
    if (y < p.float_activation_min) y = p.float_activation_min;
    ((float*)call->outputs[0].data)[i] =
        y > p.float_activation_max && !kept ? p.float_activation_max : y;
  }
  return ASSAY_OK;
}

static int64_t first_index(const assay_strided_slice_params* p, size_t axis, int64_t extent) {
  const bool backward = p->strides[axis] < 0;
  const bool shrinks = p->shrink_axis_mask >> axis & 1;
  const size_t bit = is("reversed-mask-bits") ? (size_t)p->strides_count - 1 - axis : axis;
  int64_t index = is("short-indices") ? (int16_t)p->start_indices[axis] : p->start_indices[axis];
  if ((p->begin_mask >> bit & 1) && (!shrinks || is("masked-shrink")))
    index = backward ? extent : 0;
  if (index < 0) index += extent;
  if (index < 0 && is("wrapped-twice")) index += extent;
  if (index < 0) return 0;
  return index < extent ? index : extent - 1;
}

/* It trusts the declared output shape, as microcontroller kernels do. */
static assay_status slice(assay_call* call) {
  const assay_strided_slice_params p = assay_strided_slice_prepared(call);
  const assay_tensor* x = &call->inputs[0];
  const assay_tensor* y = &call->outputs[0];
  for (size_t lane = 0; lane < y->count; ++lane) {
    size_t rest = lane;
    size_t y_axis = y->rank;
    int64_t source = 0;
    for (int64_t axis = (int64_t)x->rank - 1, step = 1; axis >= 0; step *= x->shape[axis--]) {
      const size_t length = (p.shrink_axis_mask >> axis & 1) ? 1 : (size_t)y->shape[--y_axis];
      source += step * (first_index(&p, axis, x->shape[axis]) +
                        (int64_t)(rest % length) * p.strides[axis]);
      rest /= length;
    }
    if (is("short-offsets")) source &= 0xffff;
    uint8_t* to = (uint8_t*)y->data + lane * y->element_size;
    memcpy(to, (const uint8_t*)x->data + source * x->element_size, x->element_size);
    if (is("quieted-nan") && y->element_size == 4) ((float*)y->data)[lane] *= one;
  }
  return ASSAY_OK;
}

int main(int argc, char** argv) {
  if (argc > 1) mode = argv[1];
  const assay_op ops[] = {
      {.name = "tfl.sub", .run = sub_i8, .types = "i8", .limits = "broadcast=0", .prepared = true},
      {.name = "tfl.sub",
       .run = sub_f32,
       .types = "f32",
       .limits = "broadcast=0",
       .prepared = true},
      {.name = "tfl.strided_slice",
       .run = slice,
       .types = "i8 f32",
       .limits = "ellipsis=0 new_axes=0 whole_axes=0",
       .prepared = true}};
  const assay_backend backend = {.ops = ops, .op_count = sizeof ops / sizeof *ops};
  return assay_serve_stdio(&backend);
}
