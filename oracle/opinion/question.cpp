#include "oracle/opinion/question.h"

namespace assay::opinion {

bool Question::has_inputs(std::size_t required, std::size_t optional) const {
  for (std::size_t i = 0; i < required; ++i) {
    if (optional_input(i) == nullptr) return false;
  }
  return inputs.size() <= required + optional;
}

bool Question::has_operands(std::size_t required, std::size_t optional) const {
  return has_inputs(required, optional) && declared_outputs.size() <= 1;
}

const Operand* Question::optional_input(std::size_t i) const {
  return i < inputs.size() && inputs[i] ? &*inputs[i] : nullptr;
}

Operand Question::output_or(const Operand& undeclared) const {
  return declared_outputs.empty() ? undeclared : declared_outputs.front();
}

bool Question::keeps_its_type() const {
  return declared_outputs.empty() || declared_outputs.front().type == input(0).type;
}

}  // namespace assay::opinion
