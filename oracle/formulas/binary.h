// What ADD, SUB and MUL share: two broadcast inputs of one type, and a fused activation.
#pragma once

#include <string>
#include <string_view>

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

inline bool is_unquantized(std::string_view type) {
  return type == "f32" || type == "i32" || type == "i64";
}

enum class Arithmetic { add, subtract, multiply };

// On f32, i32 or i64. Integers wrap before they are clamped. The host must round to nearest and
// keep subnormals; NaN results have its bits.
Opinion unquantized(const Binary& operands, Arithmetic arithmetic);

// Calls `finish` once the operands have passed the rules that ADD and MUL share. SUB has its own.
Opinion answer_binary(const Question& question,
                      Opinion (*finish)(const Binary&, const AttributeLookup&));

}  // namespace assay::opinion
