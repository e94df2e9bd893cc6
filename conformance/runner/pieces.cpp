#include "conformance/runner/pieces.h"

#include <algorithm>

#include "reference/core/op.h"
#include "reference/patterns/broadcast.h"

namespace assay {
namespace {

struct Cut {
  std::size_t axes_from_end;  // 1 is the last axis
  std::int64_t first;
  std::int64_t count;
};

// Every axis before the cut has extent 1, so a piece is one stretch of lanes.
std::size_t first_lane(const Tensor& whole, const Cut& cut) {
  return whole.size() / whole.shape()[whole.rank() - cut.axes_from_end] * cut.first;
}

std::optional<Quantization> quantization_of_piece(const Tensor& whole, const Cut& cut) {
  const std::optional<Quantization>& all = whole.quantization;
  const std::size_t axis = whole.rank() - cut.axes_from_end;
  if (!all || all->axis != static_cast<int>(axis) || std::ssize(all->scales) != whole.shape()[axis])
    return all;
  const auto part = [&](const auto& list) {
    return std::vector(list.begin() + cut.first, list.begin() + cut.first + cut.count);
  };
  return Quantization{part(all->scales), part(all->zero_points),
                      cut.count > 1 ? all->axis : std::nullopt};
}

Tensor piece_of(const Tensor& whole, const Cut& cut) {
  if (whole.rank() < cut.axes_from_end || whole.shape()[whole.rank() - cut.axes_from_end] == 1)
    return whole;
  Shape shape = whole.shape();
  shape[whole.rank() - cut.axes_from_end] = cut.count;
  Tensor piece(whole.type(), shape, quantization_of_piece(whole, cut));
  piece.constant = whole.constant;
  std::ranges::copy(
      whole.bytes().subspan(first_lane(whole, cut) * whole.type().bytes(), piece.bytes().size()),
      piece.bytes().begin());
  return piece;
}

Golden piece_of(const Golden& whole, const Cut& cut) {
  const ExpectedTensor& output = std::get<ExpectedOutputs>(whole.expected)[0];
  ExpectedTensor expected(piece_of(output.tensor(), cut));
  const std::size_t first = first_lane(output.tensor(), cut);
  for (Freedom freedom : output.freedoms()) {
    if (freedom.lane < first || freedom.lane - first >= expected.tensor().size()) continue;
    freedom.lane -= first;
    expected.allow(std::move(freedom));
  }
  Case test = whole.test;
  for (std::optional<Tensor>& input : test.inputs) input = piece_of(*input, cut);
  for (OutputDeclaration& declared : test.outputs) {
    declared.shape.reset();
    if (declared.quantization && declared.quantization->axis)
      declared.quantization = expected.tensor().quantization;
  }
  return {std::move(test), whole.level, expect(std::move(expected)), whole.profile};
}

}  // namespace

std::optional<std::pair<Golden, Golden>> halves_of(const Golden& golden) {
  const Case& test = golden.test;
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  if (!test.op->is_elementwise || test.sweep || !outputs || outputs->size() != 1 ||
      !test.op->has_answer(test))
    return std::nullopt;
  const Tensor& result = outputs->at(0).tensor();
  Shape shape;
  for (const std::optional<Tensor>& input : test.inputs)
    shape = frame::broadcast_shape(shape, input->shape()).value();
  if (shape != result.shape() || result.size() < 2) return std::nullopt;
  const auto axis = std::ranges::find_if(shape, [](std::int64_t extent) { return extent > 1; });
  const auto from_end = static_cast<std::size_t>(shape.end() - axis);
  const std::int64_t half = *axis / 2;
  return std::pair{piece_of(golden, {from_end, 0, half}),
                   piece_of(golden, {from_end, half, *axis - half})};
}

}  // namespace assay
