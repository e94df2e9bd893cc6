// What both traits and faults ask about an op's operands.
#pragma once

#include <algorithm>

#include "reference/frame/op.h"

namespace assay::derived {

// The input that is i4 in some form. Null if there is none.
inline const Input* packed_input(const frame::Op& op) {
  for (const frame::Form& form : op.forms) {
    for (const Input& input : op.inputs) {
      if (op.slot_of(form, input).type == kI4) return &input;
    }
  }
  return nullptr;
}

inline bool has_negative_axis(const Case& test) {
  return std::ranges::count(test.attributes.schema(), "axis", &AttributeSpec::name) > 0 &&
         test.attributes.get<std::int64_t>("axis") < 0;
}

}  // namespace assay::derived
