// What the ops on two broadcast inputs share.
#pragma once

#include <string>
#include <variant>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/quantized.h"

namespace assay::opinion {

struct Binary {
  const Operand& a;
  const Operand& b;
  Operand output;
  Shape shape;  // of the result
  std::string activation;

  // x - zx for each lane of the result, where x is a or b and is quantized.
  Integers stretched(const Operand& x) const;
};

enum class Arithmetic { add, subtract, multiply, divide };

// On f32, i32 or i64. Integers wrap before they are clamped. The host must round to nearest and
// keep subnormals; NaN results have its bits.
Opinion unquantized(const Binary& operands, Arithmetic arithmetic);

// `rule` makes each element of the result from those of a and b, which have the type T.
template <typename T, typename Rule>
Opinion for_each_pair(const Operand& a, const Operand& b, const Shape& shape, Rule rule) {
  const Integers in_a = broadcast_positions(a.shape, shape);
  const Integers in_b = broadcast_positions(b.shape, shape);
  const auto of_a = lanes_of<T>(a);
  const auto of_b = lanes_of<T>(b);
  std::vector<T> lanes(in_a.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = rule(of_a[in_a[i]], of_b[in_b[i]]);
  return computed(output_of(shape, lanes));
}

// The shape of the result, or why there is none.
std::variant<Shape, Opinion> checked_broadcast(const Operand& a, const Operand& b);

// Calls `finish` once the operands have passed the rules that ADD and MUL share. SUB has its own.
Opinion answer_binary(const Question& question,
                      Opinion (*finish)(const Binary&, const AttributeLookup&));

}  // namespace assay::opinion
