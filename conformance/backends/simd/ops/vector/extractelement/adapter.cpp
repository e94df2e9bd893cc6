#include <cstring>
#include <string_view>

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/ops/vector/extractelement/kernels.h"

namespace assay::simd {
namespace {

// Only the signless integers and `index` start so.
bool is_position(const assay_tensor& tensor) { return tensor.rank == 0 && tensor.type[0] == 'i'; }

// The bits above a type's width come as zeros, so this reads it as unsigned.
unsigned __int128 value_of(const assay_tensor* position) {
  unsigned __int128 value = 0;
  if (position) std::memcpy(&value, position->data, position->element_size);
  return value;
}

assay_status run_extractelement(assay_call* call) {
  const assay_tensor* x = adapter::optional_input(call, 0);
  const assay_tensor* position = adapter::optional_input(call, 1);
  if (!x || call->input_count > 2 || call->output_count != 1)
    return assay_reject(call, "it takes a vector and perhaps a position");
  if (x->rank != (position ? 1U : 0U))
    return assay_reject(call, "it takes rank 1 with a position, or rank 0 without");
  if (x->count == 0) return assay_reject(call, "the vector has no elements");
  if (position && !is_position(*position))
    return assay_reject(call, "the position is not one signless integer");
  if (std::string_view(x->type) != call->outputs[0].type)
    return assay_reject(call, "the output has another type");
  void* y = assay_shape_output(call, 0, 0, nullptr);
  if (!y) return ASSAY_OK;
  if (const auto lane = value_of(position); lane < x->count) {
    extract_lane(x->data, x->count, x->element_size, static_cast<std::size_t>(lane), y);
  } else {
    std::memset(y, 0, x->element_size);
  }
  return ASSAY_OK;
}

}  // namespace

// A position out of range gives zero bits.
assay_op vector_extractelement() {
  return {.name = "vector.extractelement", .run = run_extractelement};
}

}  // namespace assay::simd
