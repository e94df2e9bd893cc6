#include "oracle/formulas/binary.h"

#include <cstring>
#include <limits>
#include <utility>

#include "oracle/formulas/activation.h"
#include "oracle/formulas/by_eigen.h"

namespace assay::opinion {
namespace {

template <typename T>
T combined(T a, T b, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::add) return a + b;
  return arithmetic == Arithmetic::subtract ? a - b : a * b;
}

// The arithmetic is done in Wrapping, which for an integer is its unsigned type.
template <typename T, typename Wrapping>
Opinion lane_by_lane(const Binary& operands, Arithmetic arithmetic, const RealBounds& bounds) {
  const T low = bounds.low ? static_cast<T>(*bounds.low) : std::numeric_limits<T>::lowest();
  const T high = bounds.high ? static_cast<T>(*bounds.high) : std::numeric_limits<T>::max();
  const auto a = lanes_of<T>(operands.a);
  const auto b = lanes_of<T>(operands.b);
  const Integers in_a = broadcast_positions(operands.a.shape, operands.shape);
  const Integers in_b = broadcast_positions(operands.b.shape, operands.shape);
  Output result{operands.shape, std::vector<std::uint8_t>(in_a.size() * sizeof(T))};
  for (std::size_t i = 0; i < in_a.size(); ++i) {
    auto y = static_cast<T>(combined<Wrapping>(a[in_a[i]], b[in_b[i]], arithmetic));
    // Comparisons alone, so that NaN and -0 pass through.
    if (y < low) y = low;
    if (high < y) y = high;
    std::memcpy(&result.data[i * sizeof y], &y, sizeof y);
  }
  return computed(std::move(result));
}

}  // namespace

Integers Binary::stretched(const Operand& x) const {
  const Integers centred = less_zero_point(x);
  Integers lanes = broadcast_positions(x.shape, shape);
  for (std::int64_t& lane : lanes) lane = centred[lane];
  return lanes;
}

Opinion unquantized(const Binary& operands, Arithmetic arithmetic) {
  const std::optional<RealBounds> bounds = real_bounds(operands.activation);
  if (!bounds) return rejected("unknown activation " + operands.activation);
  if (operands.a.type == "f32") return lane_by_lane<float, float>(operands, arithmetic, *bounds);
  if (operands.a.type == "i32")
    return lane_by_lane<std::int32_t, std::uint32_t>(operands, arithmetic, *bounds);
  return lane_by_lane<std::int64_t, std::uint64_t>(operands, arithmetic, *bounds);
}

Opinion answer_binary(const Question& question,
                      Opinion (*finish)(const Binary&, const AttributeLookup&)) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  const Operand output = question.output_or({a.type});
  if (b.type != a.type || output.type != a.type) return undefined("the operands differ in type");
  if (is_quantized(a.type)) {
    if (const Refusal refusal = check_quantized(a.type, {&a, &b, &output})) return *refusal;
  } else if (!is_unquantized(a.type)) {
    return undefined("the operands are " + a.type);
  }
  const std::optional<Shape> shape = broadcast_shape(a.shape, b.shape);
  if (!shape) return rejected("the shapes do not broadcast");
  if (const Refusal refusal = check_size(*shape)) return *refusal;
  return finish({a, b, output, *shape, question.attributes.text("activation")},
                question.attributes);
}

}  // namespace assay::opinion
