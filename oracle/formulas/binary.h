// What ADD and MUL share: two broadcast int8 inputs.
#pragma once

#include "oracle/formulas/int8.h"

namespace assay::opinion {

struct Binary {
  const Operand& a;
  const Operand& b;
  Operand output;
  Shape shape;  // of the result

  // x - zx for each lane of the result, where x is a or b.
  Integers stretched(const Operand& x) const;
};

// Calls `finish` once the operands have passed the rules that the two ops share.
Opinion answer_binary(const Question& question,
                      Opinion (*finish)(const Binary&, std::string_view activation));

}  // namespace assay::opinion
