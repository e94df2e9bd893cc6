// Most opt-in forms have no families of their own. Their cases are drawn in a usual form of the op,
// and are then given the form's types, in a way that keeps what the family aimed at.
#pragma once

#include "reference/frame/op.h"
#include "reference/random/random.h"

namespace assay {

// The form that this one's cases are drawn in. That is the form itself, unless it is recast.
const frame::Form* drawn_form(const frame::Op& op, const frame::Form& form);
inline bool is_recast(const frame::Op& op, const frame::Form& form) {
  return drawn_form(op, form) != &form;
}
// Whether it takes floats, and is drawn in integers.
bool is_widened(const frame::Op& op, const frame::Form& form);

// For a case that has the types of a form: the type in which this input of it was drawn.
ElementType drawn_type(const Case& typed, std::size_t input);

// The case has the types of this form, or of the one that it is drawn in. The result may have no
// answer.
Case recast(Random& random, Case test, const frame::Form& form);

}  // namespace assay
