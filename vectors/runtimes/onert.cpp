#include "vectors/runtimes/onert.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/patterns/broadcast.h"
#include "reference/patterns/slice_axis.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/runtimes/slice_loops.h"

namespace assay::runtimes::onert {
using namespace frame;
namespace {

constexpr std::size_t kMostAxes = 6;

// The start is clamped to an element of the axis, and end_mask overrules a shrink.
SliceLoop clamped_loop(const SliceAxis& axis) {
  namespace rules = slicing;
  const std::int64_t last = axis.extent - 1;
  const std::int64_t masked_begin = axis.stride > 0 ? INT32_MIN : INT32_MAX;
  const std::int64_t begin =
      rules::wrap(axis.begin_masked ? masked_begin : axis.begin, axis.extent);
  const std::int64_t start = begin > last ? last : std::max<std::int64_t>(begin, 0);
  const std::int64_t end = axis.is_shrunk ? start + 1 : axis.end;
  return {axis, start,
          axis.end_masked ? rules::last_position(axis.extent, axis.stride)
                          : rules::range_position(end, axis.extent, axis.stride)};
}

// gemmlowp's two steps, with a right shift that may pass 31. Its mask is built in 64 bits and cut
// to 32, and x86 takes the count of each shift modulo the width.
std::int64_t unflushed_rescale(std::int64_t a, double ratio, int sign = 1) {
  int exponent = 0;
  const double fraction = std::frexp(ratio, &exponent);
  if (fraction == 0) return 0;
  const Multiplier<std::int64_t> multiplier = encode_multiplier(fraction);
  const std::int64_t left = std::max<std::int64_t>(exponent + multiplier.exponent, 0);
  const std::int64_t right = left - exponent - multiplier.exponent;
  const std::int64_t shifted = static_cast<std::int32_t>(static_cast<std::uint64_t>(a) << left);
  const auto high = shift_half_up<std::int64_t>(shifted * sign * multiplier.significand, 31);
  const auto mask = static_cast<std::int32_t>((std::uint64_t{1} << right % 64) - 1);
  const std::int64_t threshold = (mask >> 1) + (high < 0 ? 1 : 0);
  return (high >> right % 32) + ((high & mask) > threshold ? 1 : 0);
}

bool unflushed_sum(const Case& valid, const Computed& got, int sign) {
  if (valid.inputs[0]->type().width() != 8) return false;
  const frame::IntegerRange range = int8::OutputStage(valid).range;
  constexpr std::int64_t kWidened = 1 << 20;
  const Tensor& a = *valid.inputs[0];
  const Tensor& b = *valid.inputs[1];
  const Tensor* y = only_output(valid, got);
  if (!y || y->shape() != broadcast_shape(a.shape(), b.shape())) return false;
  const QuantParams output = int8::output_of(valid);
  const double common =
      2.0 * std::max(int8::input_of(valid, 0).scale, int8::input_of(valid, 1).scale);
  const auto term = [&](const Tensor& x, Bits bits, int own_sign) {
    const QuantParams own = per_tensor(x.quantization);
    return unflushed_rescale((x.type().integer(bits) - own.zero_point) * kWidened,
                             own.scale / common, own_sign);
  };
  bool is_same = true;
  for_each_index(y->shape(), [&](std::size_t lane, const Index& at) {
    const auto of = [&](const Tensor& x) { return x.bits(frame::broadcast_lane(at, x.shape())); };
    const std::int64_t rescaled = unflushed_rescale(term(a, of(a), 1) + term(b, of(b), sign),
                                                    common / (double{output.scale} * kWidened));
    is_same = is_same &&
              y->integer(lane) == std::clamp(rescaled + output.zero_point, range.low, range.high);
  });
  return is_same;
}

// Each tap takes every channel of x, and runs on into the weights that follow its own. Nothing if
// that passes the end of w.
std::optional<std::int64_t> sum_without_groups(const Case& valid, const int8::Layer& layer,
                                               const Index& at) {
  const Tensor& x = *valid.inputs[0];
  const Tensor& w = *valid.inputs[1];
  const std::int64_t zero_point = int8::input_of(valid).zero_point;
  std::int64_t sum = valid.input(2) ? valid.input(2)->integer(at[3]) : 0;
  for (const auto& [tap, pixel] : layer.window.taps(at[1], at[2])) {
    for (std::int64_t i = 0; i < layer.input_channels; ++i) {
      const std::int64_t factor = x.integer(layer.input_lane(at[0], pixel, 0) + i) - zero_point;
      const std::size_t of_w = layer.weight_lane(tap, at[3]) + i;
      if (factor == 0) continue;
      if (of_w >= w.size()) return std::nullopt;
      sum += factor * w.integer(of_w);
    }
  }
  return sum;
}

std::int64_t room_for_windows(const int8::WindowAxis& axis) {
  return axis.is_same ? 0 : axis.size + axis.stride - axis.dilated_filter();
}

}  // namespace

bool slice(const Case& valid, const Computed& got) {
  const Tensor* y = only_output(valid, got);
  return y && slices_axis_by_axis(valid, *y, clamped_loop);
}

bool reshape(const Case& valid, const Computed& got) {
  const Tensor* y = only_output(valid, got);
  const std::optional<ExpectedTensor> right = result_under(valid, kDefaultProfile.name);
  if (!y || !right) return false;
  Shape shape = right->tensor().shape();
  shape.resize(std::min(shape.size(), kMostAxes));
  const std::size_t copied = std::min(y->bytes().size(), right->tensor().bytes().size());
  return y->shape() == shape &&
         std::ranges::equal(y->bytes().first(copied), right->tensor().bytes().first(copied));
}

// Each lane needs one of the empty operand, and so is made from stray memory or never written.
bool empty_broadcast(const Case& valid, const Computed& got) {
  Shape shape = valid.inputs[0]->shape();
  Shape other = valid.inputs[1]->shape();
  if (shape.size() < other.size()) std::swap(shape, other);
  other.insert(other.begin(), shape.size() - other.size(), 1);
  for (std::size_t i = 0; i < shape.size(); ++i) shape[i] = std::max(shape[i], other[i]);
  if (got.outputs.size() != 1 || got.outputs[0].shape() != shape) return false;
  const bool compares = result_under(valid, "tflite").value().tensor().type() == kI1;
  return compares ? got.outputs[0].type() == kI1 : only_output(valid, got) != nullptr;
}

bool unsigned_position(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  Tensor& x = *mistaken.inputs[0];
  for (std::size_t lane = 0; lane < x.size(); ++lane) x.set_bits(lane, x.bits(lane) ^ 0x80);
  return got.outputs == std::vector{result_under(mistaken, "tflite").value().tensor()};
}

bool gather_without_batches(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  mistaken.attributes.set("batch_dims", std::int64_t{0});
  forget_output_shapes(mistaken);
  return answers_instead(mistaken, "tflite", got);
}

bool broadcast_to_halves(const Case& valid, const Computed& got) {
  const Tensor& extents = *valid.inputs[1];
  Shape shape(extents.size());
  for (std::size_t axis = 0; axis < shape.size(); axis += 2)
    shape[axis] = extents.integer(axis / 2);
  const Tensor* y = only_output(valid, got);
  return y && y->size() == 0 && y->shape() == shape;
}

bool add(const Case& valid, const Computed& got) { return unflushed_sum(valid, got, 1); }

bool sub(const Case& valid, const Computed& got) { return unflushed_sum(valid, got, -1); }

bool convolution(const Case& valid, const Computed& got) {
  const int8::Layer layer = int8::layer_of(valid);
  const Tensor* y = only_output(valid, got);
  if (!y || y->shape() != layer.result) return false;
  const bool is_depthwise = layer.channel_axis != 0;
  const Integers right_sums = is_depthwise ? int8::accumulators(valid, layer) : Integers{};
  const std::vector<int8::Requantizer> channels = int8::requantizers(valid);
  const int8::OutputStage stage(valid);
  for (std::size_t lane = 0; lane < y->size(); ++lane) {
    const Index at = index_of(lane, layer.images());
    const std::optional<std::int64_t> sum =
        is_depthwise ? right_sums[lane] : sum_without_groups(valid, layer, at);
    if (!sum) continue;
    const auto unclamped = static_cast<std::int32_t>(
        unflushed_rescale(*sum, channels[at[3]].ratio) + stage.zero_point);
    if (y->integer(lane) != stage.activate(unclamped)) return false;
  }
  return true;
}

bool has_wide_padding(const Case& valid) {
  const auto [rows, columns] = window_of(valid);
  return std::max(rows.padding(), columns.padding()) > INT8_MAX;
}

bool average_pool(const Case& valid, const Computed& got) {
  const Tensor* y = only_output(valid, got);
  if (!y || y->shape() != result_shape(valid)) return false;
  const Tensor& x = *valid.inputs[0];
  const Window window = window_of(valid);
  const auto span_of = [](const WindowAxis& axis, std::int64_t output) {
    const std::int64_t origin = output * axis.stride - static_cast<std::int8_t>(axis.padding());
    return std::pair(std::max<std::int64_t>(origin, 0), std::min(origin + axis.filter, axis.size));
  };
  const int8::OutputStage stage(valid);
  bool gives_all = true;
  for_each_index(y->shape(), [&](std::size_t lane, const Index& at) {
    const auto [top, bottom] = span_of(window.rows, at[1]);
    const auto [left, right] = span_of(window.columns, at[2]);
    std::int64_t sum = 0;
    for (std::int64_t row = top; row < bottom; ++row) {
      for (std::int64_t column = left; column < right; ++column)
        sum += x.integer(lane_of({at[0], row, column, at[3]}, x.shape()));
    }
    const std::int64_t count = (bottom - top) * (right - left);
    const std::int64_t mean = sum == 0 ? 0 : (sum + (sum > 0 ? count : -count) / 2) / count;
    gives_all &= y->integer(lane) == stage.activate(mean);
  });
  return gives_all;
}

bool has_oversized_filter(const int8::Window& window) {
  return std::min(room_for_windows(window.rows), room_for_windows(window.columns)) < 0;
}

bool wrapped_shape(const int8::Window& window, Shape right, const Case& valid,
                   const Computed& got) {
  for (const auto& [of_y, axis] : {std::pair{1, window.rows}, {2, window.columns}}) {
    if (const std::int64_t room = room_for_windows(axis); room < 0)
      right[of_y] = static_cast<std::uint32_t>(room) / axis.stride;
  }
  const Tensor* y = only_output(valid, got);
  return y && y->shape() == right;
}

}  // namespace assay::runtimes::onert
