// What the layers on f32 share.
#pragma once

#include "oracle/formulas/quantized.h"

namespace assay::opinion {

// Each operand that is there has the type f32.
Refusal check_floats(std::initializer_list<const Operand*> operands);
// Those of them that are f32 hold only finite numbers.
Refusal check_finite(std::initializer_list<const Operand*> operands);

std::vector<float> floats_of(const Operand& x);

// Adds the bias, if there is one, along the last axis, and applies the activation.
Opinion finish_floats(Shape shape, std::vector<float> lanes, const Operand* bias,
                      std::string_view activation);

}  // namespace assay::opinion
