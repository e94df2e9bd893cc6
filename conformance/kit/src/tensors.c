/* Tensors to and from fields. */
#include "bytes.h"
#include "job.h"
#include "protocol.h"

static const int32_t* take_int32s(assay_arena* arena, assay_span integers, size_t* count) {
  *count = assay_read_int32s(integers, NULL, 0);
  int32_t* values = assay_take(arena, *count * sizeof *values, sizeof *values);
  if (values) assay_read_int32s(integers, values, *count);
  return values;
}

static const float* take_floats(assay_arena* arena, assay_span integers, size_t count) {
  float* values = assay_take(arena, count * sizeof *values, sizeof *values);
  for (size_t i = 0; values && i < count; ++i)
    values[i] = assay_float_of((int64_t)assay_next_size(&integers));
  return values;
}

/* False if an extent is negative. A count that overflows becomes one that no arena can hold. */
bool assay_count_elements(assay_tensor* tensor) {
  const size_t most = SIZE_MAX / 2 / tensor->element_size;
  tensor->count = 1;
  for (size_t axis = 0; axis < tensor->rank; ++axis) {
    if (tensor->shape[axis] < 0) return false;
    const size_t extent = (size_t)tensor->shape[axis];
    tensor->count = extent > 0 && tensor->count > most / extent ? most : tensor->count * extent;
  }
  return true;
}

static bool decode_tensor(assay_arena* arena, assay_span fields, assay_tensor* tensor) {
  const assay_span shape = assay_field(fields, ASSAY_TENSOR_SHAPE);
  const int64_t size = assay_integer_field(fields, ASSAY_TENSOR_ELEMENT_SIZE, 0);
  if (size < 1 || size > ASSAY_FULL_ALIGNMENT || (size & (size - 1)) != 0) return false;
  tensor->type = assay_copy_text(arena, assay_field(fields, ASSAY_TENSOR_TYPE));
  tensor->element_size = (size_t)size;
  tensor->shape = take_int32s(arena, shape, &tensor->rank);
  tensor->zero_points =
      take_int32s(arena, assay_field(fields, ASSAY_TENSOR_ZERO_POINTS), &tensor->scale_count);
  tensor->scales =
      take_floats(arena, assay_field(fields, ASSAY_TENSOR_SCALES), tensor->scale_count);
  tensor->axis = (int32_t)assay_integer_field(fields, ASSAY_TENSOR_AXIS, -1);
  tensor->constant = assay_integer_field(fields, ASSAY_TENSOR_CONSTANT, 0) != 0;
  if (!tensor->shape || !tensor->zero_points || !tensor->scales) return false;
  if (tensor->scale_count == 1) {
    tensor->scale = tensor->scales[0];
    tensor->zero_point = tensor->zero_points[0];
  }
  return !shape.begin || assay_count_elements(tensor);
}

static bool mark_packed(assay_job* job) {
  assay_span inputs = assay_field(job->request, ASSAY_REQUEST_PACKED);
  while (inputs.begin != inputs.end) {
    const size_t input = assay_next_size(&inputs);
    if (input >= job->call.input_count) return false;
    job->tensors[input].packed = true;
  }
  return true;
}

bool assay_decode_tensors(assay_job* job) {
  const size_t inputs = assay_count_fields(job->request, ASSAY_REQUEST_INPUT);
  const size_t outputs = assay_count_fields(job->request, ASSAY_REQUEST_OUTPUT);
  const size_t size = (inputs + outputs) * (sizeof(assay_tensor) + sizeof(assay_buffer)) +
                      (ASSAY_MAX_SCRATCH + ASSAY_MAX_PARAMETER_ARRAYS) * sizeof(assay_buffer);
  job->tensors = assay_take(job->arena, size, sizeof(void*));
  if (!job->tensors) return false;
  memset(job->tensors, 0, size);
  job->buffers = (void*)(job->tensors + inputs + outputs);
  job->buffer_count = inputs + outputs;
  job->run.scratch_count = 0;
  const char* op = assay_copy_text(job->arena, assay_field(job->request, ASSAY_REQUEST_OP));
  job->call = (assay_call){op, inputs, job->tensors, outputs, job->tensors + inputs, job->op->user};
  if (!mark_packed(job)) return false;

  size_t slot = 0;
  assay_span fields;
  for (assay_span rest = job->request; assay_next_tagged(&rest, ASSAY_REQUEST_INPUT, &fields);
       ++slot) {
    assay_tensor* input = &job->tensors[slot];
    const assay_span data = assay_field(fields, ASSAY_TENSOR_DATA);
    job->buffers[slot].index = (uint16_t)slot;
    if (assay_span_size(fields) == 0) continue;
    if (!decode_tensor(job->arena, fields, input)) return false;
    if (job->stored_inputs) job->buffers[slot].original = job->stored_inputs[slot];
    if (job->stored_inputs || job->sweep.begin) continue;
    if (assay_span_size(data) != assay_data_size(input)) return false;
    job->buffers[slot].original = data.begin;
  }
  for (assay_span rest = job->request; assay_next_tagged(&rest, ASSAY_REQUEST_OUTPUT, &fields);
       ++slot) {
    job->buffers[slot].index = (uint16_t)(slot - inputs);
    job->buffers[slot].role = ASSAY_ROLE_OUTPUT;
    if (!decode_tensor(job->arena, fields, &job->tensors[slot])) return false;
  }
  return true;
}

void assay_put_output(assay_arena* arena, const assay_tensor* output) {
  uint8_t* tensor = assay_open_field(arena, ASSAY_REPLY_OUTPUT);
  assay_put_text_field(arena, ASSAY_TENSOR_TYPE, output->type);
  uint8_t* shape = assay_open_field(arena, ASSAY_TENSOR_SHAPE);
  for (size_t axis = 0; axis < output->rank; ++axis) assay_put_integer(arena, output->shape[axis]);
  /* It was never given a shape, and rank 0 would promise one element. */
  if (output->rank == 0 && output->count == 0) assay_put_integer(arena, 0);
  assay_close_field(arena, shape);
  assay_put_bytes_field(arena, ASSAY_TENSOR_DATA, output->data,
                        output->count * output->element_size);
  assay_close_field(arena, tensor);
}
