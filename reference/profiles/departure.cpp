#include "reference/profiles/departure.h"

#include <algorithm>

#include "reference/numeric/scale_exponent.h"

namespace assay::frame {

bool is_in_floats(const Case& typed) {
  const Op& op = op_of(typed);
  return typed.inputs[op.data]->type().is_float() &&
         type_of(typed, *find_form(typed), op.outputs[0]).is_float();
}

bool computes_in_floats(const Op& op) {
  const auto may_be_float = [](const Slot& slot) { return !slot.type || slot.type->is_float(); };
  return op.pattern->kind() != Pattern::Kind::gather &&
         std::ranges::any_of(op.forms, [&](const Form& form) {
           return may_be_float(form.slots[op.data]) && may_be_float(form.slots.back()) &&
                  (form.slots[op.data].type || !op.builtin);
         });
}

bool is_i8(const Case& valid) { return valid.data()->type() == kI8; }
bool is_i16(const Case& valid) { return valid.data()->type() == kI16; }
bool has_8_bits(const Case& valid) { return valid.data()->type().width() == 8; }

bool has_12_fraction_bits(const Case& valid) {
  return valid.data()->type() == kI16 && scale_exponent(input_of(valid).scale) == -12;
}

// No runtime has a faster kernel for several scales.
bool quantizes_floats(const Case& valid) {
  return valid.inputs[0]->type() == kF32 && !is_per_axis(valid.outputs[0].quantization);
}

}  // namespace assay::frame
