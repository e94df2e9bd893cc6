#include <algorithm>
#include <cstring>

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/operator.h"

namespace assay::simd {
namespace {

using Shape = std::vector<std::int32_t>;

Shape requested_shape(assay_call* call) {
  const assay_tensor* given = adapter::optional_input(call, 1);
  if (given && adapter::has_type(*given, "i32") && given->rank == 1) {
    const auto* extents = static_cast<const std::int32_t*>(given->data);
    return {extents, extents + given->count};
  }
  const Shape listed = adapter::attribute_list(call, "new_shape");
  return listed == Shape{0} ? Shape() : listed;
}

constexpr std::int64_t kTooMany = std::int64_t{1} << 31;

std::int64_t without_zeros(std::span<const std::int32_t> shape) {
  std::int64_t product = 1;
  for (const std::int32_t extent : shape)
    product = std::min(product * std::max(extent, 1), kTooMany);
  return product;
}

Shape with_lanes_of(Shape shape, const assay_tensor& x) {
  const auto lanes = static_cast<std::int64_t>(x.count);
  const auto inferred = std::ranges::find(shape, -1);
  if (inferred != shape.end()) *inferred = 1;
  std::int64_t known = 1;
  for (const std::int32_t extent : shape) {
    adapter::require(extent >= 0, "only one extent may be negative, and it must be -1");
    known = std::min(known * extent, kTooMany);
  }
  if (inferred != shape.end() && known > 0) {
    *inferred = static_cast<std::int32_t>(lanes / known);
    known *= *inferred;
  } else if (inferred != shape.end()) {
    *inferred = static_cast<std::int32_t>(without_zeros({x.shape, x.rank}) / without_zeros(shape));
  }
  adapter::require(known == lanes, "the result must have as many elements as x");
  return shape;
}

adapter::Kernel prepare_reshape(assay_call* call) {
  adapter::require_operands(call, 1, 2);
  const assay_tensor& x = call->inputs[0];
  adapter::require(adapter::has_type(call->outputs[0], x.type), "the result must have x's type");
  const Shape shape = with_lanes_of(requested_shape(call), x);
  if (!adapter::shape_result(call, shape)) return nullptr;
  return [bytes = x.count * x.element_size](const adapter::Buffers& at) {
    std::memcpy(at.y, at.a, bytes);
  };
}

}  // namespace

assay_op tfl_reshape() {
  return {.name = "tfl.reshape", .run = adapter::run_in_steps<prepare_reshape>};
}

}  // namespace assay::simd
