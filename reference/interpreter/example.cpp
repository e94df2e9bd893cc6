#include "reference/interpreter/example.h"

#include <array>
#include <stdexcept>

#include "reference/interpreter/interpreter.h"

namespace assay::frame {
namespace {

MaybeQuantized unit_scale(const Slot& slot) {
  return slot.is_quantized() ? MaybeQuantized(Quantization::per_tensor(1, 0)) : std::nullopt;
}

// The output's scale may be left to the op, or be one that is no power of two.
std::optional<Case> with_a_fitting_output(Case test, const Form& form) {
  for (const float scale : {1.0F, 3.0F, 0.0F}) {
    for (OutputDeclaration& output : test.outputs) {
      if (output.quantization && scale != 0) output.quantization->scales = {scale};
      if (scale == 0) output.quantization.reset();
    }
    const Op& op = op_of(test);
    if (test.op->has_answer(test) && find_form(test) == &form &&
        (!op.can_be_prepared || op.can_be_prepared(test)))
      return test;
  }
  return std::nullopt;
}

}  // namespace

Case blank_case(const OpDescriptor& op, const Form& form, const std::vector<Shape>& shapes,
                ElementType type) {
  Case test(op);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Slot& slot = form.slots[i];
    test.inputs.emplace_back(Tensor(slot.type.value_or(type), shapes[i], unit_scale(slot)));
  }
  for (const Output& output : op.declared->outputs) {
    const Slot& slot = op.declared->slot_of(form, output);
    test.outputs.push_back({slot.type.value_or(type), unit_scale(slot)});
  }
  return test;
}

Case example_of(const OpDescriptor& op, const Form& form) {
  const std::size_t inputs = op.declared->inputs.size();
  Random random(0, op.name);
  const bool moves_data =
      op.declared->builtin || op.declared->pattern->kind() == Pattern::Kind::gather;
  constexpr std::size_t kDraws = 60;
  for (std::size_t draw = 0; draw < kDraws; ++draw) {
    const std::vector shapes(inputs, Shape(std::size_t{1} << draw % 3, 1));
    Case test = blank_case(op, form, shapes, moves_data ? kI8 : kF32);
    if (const Arrange arrange = op.declared->pattern->arrange) arrange(random, test);
    mend(test);
    if (auto fitting = with_a_fitting_output(std::move(test), form)) return *fitting;
  }
  throw std::logic_error(text("no example of a form of ", op.name));
}

}  // namespace assay::frame
