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
  if (arithmetic == Arithmetic::divide) return a / b;
  return arithmetic == Arithmetic::subtract ? a - b : a * b;
}

// The arithmetic is done in Wrapping, which for an integer is its unsigned type.
template <typename T, typename Wrapping>
Opinion lane_by_lane(const Binary& operands, Arithmetic arithmetic, const RealBounds& bounds) {
  const T low = bounds.low ? static_cast<T>(*bounds.low) : std::numeric_limits<T>::lowest();
  const T high = bounds.high ? static_cast<T>(*bounds.high) : std::numeric_limits<T>::max();
  return for_each_pair<T>(operands.a, operands.b, operands.shape, [&](T a, T b) {
    auto y = static_cast<T>(combined<Wrapping>(a, b, arithmetic));
    // Comparisons alone, so that NaN and -0 pass through.
    if (y < low) y = low;
    if (high < y) y = high;
    return y;
  });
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

std::variant<Shape, Opinion> checked_broadcast(const Operand& a, const Operand& b) {
  const std::optional<Shape> shape = broadcast_shape(a.shape, b.shape);
  if (!shape) return rejected("the shapes do not broadcast");
  if (const Refusal refusal = check_size(*shape)) return *refusal;
  return *shape;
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
  const auto shape = checked_broadcast(a, b);
  if (const auto* refusal = std::get_if<Opinion>(&shape)) return *refusal;
  return finish({a, b, output, std::get<Shape>(shape), question.attributes.text("activation")},
                question.attributes);
}

}  // namespace assay::opinion
