#include <cstring>

#include "conformance/backends/simd/routines/filter.h"
#include "conformance/backends/simd/routines/sums/dense.h"

namespace assay::simd {
namespace {

// The windows lie on the result, and the output of each is a pixel of x.
adapter::Window windows_on_result(assay_call* call) {
  const assay_tensor& x = call->inputs[0];
  const assay_tensor& w = call->inputs[1];
  const assay_tensor* given = adapter::optional_input(call, 3);
  adapter::require(x.rank == 4 && w.rank == 4 && w.count > 0 && x.shape[3] == w.shape[3],
                   "x and w must have rank 4 and the same last extent, and w must not be empty");
  adapter::require(
      given && adapter::has_type(*given, "i32") && given->rank == 1 && given->count == 4,
      "output_shape must be four of i32");
  const auto* shape = static_cast<const std::int32_t*>(given->data);
  const auto axis = [&](int index, const char* stride) {
    const adapter::Axis along = adapter::with_outputs(
        {shape[index], w.shape[index], assay_attr_int(call, stride)}, adapter::pads_to_same(call));
    adapter::require(along.stride <= INT16_MAX, "a stride is too large");
    adapter::require(along.size > 0 && along.outputs == x.shape[index],
                     "output_shape does not fit x");
    return along;
  };
  adapter::require(shape[0] == x.shape[0] && shape[3] == w.shape[0], "output_shape does not fit");
  return {shape[0], axis(1, "stride_h"), axis(2, "stride_w"), shape[3]};
}

// From [O, kh, kw, I] to [kh, kw, O, I].
Weights taps_first(const Weights& weights, std::ptrdiff_t outputs, std::ptrdiff_t inputs) {
  const std::ptrdiff_t taps = std::ssize(weights) / outputs / inputs;
  Weights moved(weights.size());
  for (std::ptrdiff_t i = 0; i < outputs * taps; ++i)
    std::copy_n(&weights[i * inputs], inputs, &moved[(i % taps * outputs + i / taps) * inputs]);
  return moved;
}

// A matrix product gives the whole window of each pixel of x, which is then added to the totals.
struct Spreading {
  void add_window(const std::byte* sums, std::ptrdiff_t pixel) const {
    const auto& [batch, rows, columns, channels] = window;
    const std::ptrdiff_t top = pixel / columns.outputs * rows.stride - rows.padding;
    const std::ptrdiff_t left = pixel % columns.outputs * columns.stride - columns.padding;
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(left, 0);
    const std::ptrdiff_t count = (std::min(left + columns.taps, columns.size) - first) * channels;
    const std::ptrdiff_t size = channels * kernels.word_size;
    for (std::ptrdiff_t row = std::max<std::ptrdiff_t>(top, 0);
         row < std::min(top + rows.taps, rows.size); ++row) {
      kernels.add(sums + ((row - top) * columns.taps + first - left) * size, count,
                  totals.data() + (row * columns.size + first) * size);
    }
  }

  void operator()(const adapter::Buffers& at) const {
    const std::ptrdiff_t in_a_window = window.rows.taps * window.columns.taps * window.channels;
    const auto spread = [&](const std::byte* sums, std::ptrdiff_t first, std::ptrdiff_t count) {
      for (std::ptrdiff_t i = 0; i < count; i += in_a_window)
        add_window(sums + i * kernels.word_size, (first + i) / in_a_window);
    };
    for (std::ptrdiff_t image = 0; image < window.batch; ++image) {
      std::memset(totals.data(), 0, results * kernels.word_size);
      if (x_bytes > 0) products(static_cast<const std::byte*>(at.a) + image * x_bytes, spread);
      finish(totals.data(), results, static_cast<std::byte*>(at.y) + image * y_bytes);
    }
  }

  adapter::Window window;
  SumKernels kernels;
  DenseSums products;
  Finisher finish;
  std::ptrdiff_t results;  // this and the next two are of one image
  std::ptrdiff_t x_bytes;
  std::ptrdiff_t y_bytes;
  Aligned<std::byte> totals;
};

adapter::Kernel prepare_transpose_conv(assay_call* call) {
  adapter::require_operands(call, 2, 4);
  const adapter::Window window = windows_on_result(call);
  const auto& [batch, rows, columns, channels] = window;
  const Scaling scaling =
      filter_scaling(call, channels, assay_attr_text(call, "quantized_bias_type"));
  const auto* shape = static_cast<const std::int32_t*>(call->inputs[3].data);
  if (!adapter::shape_result(call, std::span(shape, 4))) return nullptr;

  const std::ptrdiff_t inputs = call->inputs[0].shape[3];
  const std::ptrdiff_t pixels = rows.outputs * columns.outputs;
  const std::ptrdiff_t results = rows.size * columns.size * channels;
  Terms terms = filter_terms(call, channels, Channels::one_after_another);
  terms.weights = taps_first(terms.weights, channels, inputs);
  const auto spreading = std::make_shared<Spreading>(Spreading{
      .window = window,
      .kernels = terms.kernels,
      .products = DenseSums(matrix_window(std::max<std::ptrdiff_t>(pixels, 1), inputs), 1, terms),
      .finish = finisher_of(scaling, terms.sum_type(), terms.greatest_sum),
      .results = results,
      .x_bytes = pixels * inputs * terms.element_size,
      .y_bytes = results * terms.element_size,
      .totals = Aligned<std::byte>((results + kFinisherSlack) * terms.kernels.word_size)});
  return [spreading](const adapter::Buffers& at) { (*spreading)(at); };
}

}  // namespace

assay_op tfl_transpose_conv() {
  return {.name = "tfl.transpose_conv",
          .run = adapter::run_in_steps<prepare_transpose_conv>,
          .types = "i8 i16 i16-b32 f32"};
}

}  // namespace assay::simd
