// Small cases of a declared op, from its declaration alone.
#pragma once

#include <optional>
#include <vector>

#include "reference/frame/op.h"

namespace assay::frame {

// A case of the form with inputs of these shapes and elements of 0. Each quantized operand has the
// scale 1 and the zero point 0. `type` fills the slots that take any. It may break a rule.
Case blank_case(const OpDescriptor& op, const Form& form, const std::vector<Shape>& shapes,
                ElementType type = kF32);

// A case that takes the form, has an answer and can be prepared. Its program has the operations of
// any ordinary case of the form, so proofs, starters and the manual read it.
Case example_of(const OpDescriptor& op, const Form& form);

}  // namespace assay::frame
