#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/simd/routines/binary/operands.h"
#include "conformance/backends/simd/routines/copy/permutation.h"
#include "conformance/backends/simd/routines/filter.h"
#include "conformance/backends/simd/routines/sums/dense.h"

namespace assay::simd {
namespace {

// The tensor without its last two axes.
assay_tensor stack_of(assay_tensor tensor) {
  tensor.rank -= 2;
  return tensor;
}

Scaling product_scaling(const assay_call* call, std::ptrdiff_t columns) {
  const assay_tensor& y = call->outputs[0];
  Scaling scaling{element_of(y), std::vector<double>(columns)};
  if (scaling.result == Element::f32) return scaling;
  const float scale = affine_of(call->inputs[0]).scale * affine_of(call->inputs[1]).scale;
  scaling.range = range_of(y);
  scaling.multipliers.assign(columns, multiplier_for(scaling.result, double{scale} / y.scale));
  scaling.is_wide = scaling.result == Element::i16;
  return scaling;
}

// Each matrix of b is packed as the weights of a layer, and serves until the next is needed.
struct Products {
  adapter::Kernel layer_of(const void* b_data, std::ptrdiff_t matrix) const {
    assay_tensor from = b;
    from.data = const_cast<void*>(b_data);
    const Terms terms(scaling.result, a_zero,
                      weights_of(from, matrix * depth * columns, depth * columns, b.zero_point),
                      columns, order);
    return layer_kernel(DenseSums(matrix_window(rows, depth), 1, terms, order), terms, scaling);
  }

  void operator()(const adapter::Buffers& at) {
    const auto size = static_cast<std::ptrdiff_t>(b.element_size);
    auto* y = static_cast<std::byte*>(at.y);
    stacks.for_each_from(0, [&](const Loops<2>::Offsets& matrix) {
      if (std::exchange(packed, matrix[1]) != matrix[1]) layer = layer_of(at.b, packed);
      const std::byte* a = static_cast<const std::byte*>(at.a) + matrix[0] * rows * depth * size;
      if (!turned.empty()) copy_bytes(turning, a, turned.data());
      layer({turned.empty() ? a : turned.data(), nullptr, y});
      y += rows * columns * size;
    });
    if (!b.constant) packed = -1;
  }

  std::ptrdiff_t rows;
  std::ptrdiff_t depth;
  std::ptrdiff_t columns;
  std::int32_t a_zero;
  assay_tensor b;
  Channels order;
  Scaling scaling;
  Loops<2> stacks;
  CopyLoops turning = {};
  std::vector<std::byte> turned = {};  // a matrix of a, if it is to be transposed
  std::ptrdiff_t packed = -1;
  adapter::Kernel layer = nullptr;
};

adapter::Kernel prepare_batch_matmul(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  const assay_tensor& a = call->inputs[0];
  const assay_tensor& b = call->inputs[1];
  const assay_tensor& y = call->outputs[0];
  adapter::require(std::min(a.rank, b.rank) >= 2 && std::max(a.rank, b.rank) <= 5,
                   "a and b must have ranks from 2 to 5");
  adapter::require(adapter::has_type(a, y.type) && adapter::has_type(b, y.type),
                   "the types differ");
  const bool turns_a = assay_attr_int(call, "adj_x") != 0;
  const bool turns_b = assay_attr_int(call, "adj_y") != 0;
  const std::int32_t rows = adapter::extent_from_end(a, turns_a ? 0 : 1);
  const std::int32_t depth = adapter::extent_from_end(a, turns_a ? 1 : 0);
  const std::int32_t columns = adapter::extent_from_end(b, turns_b ? 1 : 0);
  adapter::require(depth == adapter::extent_from_end(b, turns_b ? 0 : 1), "the depths differ");
  std::vector<std::int32_t> shape = adapter::broadcast_shape(stack_of(a), stack_of(b));
  shape.insert(shape.end(), {rows, columns});
  if (!adapter::shape_result(call, shape)) return nullptr;
  adapter::require(depth > 0, "a matrix of a has no column");

  Products products{.rows = rows,
                    .depth = depth,
                    .columns = columns,
                    .a_zero = a.zero_point,
                    .b = b,
                    .order = turns_b ? Channels::one_after_another : Channels::in_turns,
                    .scaling = product_scaling(call, columns),
                    .stacks = broadcast_loops(stack_of(a), stack_of(b), stack_of(y))};
  if (turns_a) {
    products.turning = permuting_loops(std::array{depth, rows}, {1, 0}, a.element_size);
    products.turned.resize(a.element_size * depth * rows);
  }
  return products;
}

}  // namespace

assay_op tfl_batch_matmul() {
  return {.name = "tfl.batch_matmul", .run = adapter::run_in_steps<prepare_batch_matmul>};
}

}  // namespace assay::simd
