#include "reference/frame/op.h"

#include <algorithm>

namespace assay::frame {

Output Op::output(std::size_t position) const {
  Output own = outputs[std::min(position, outputs.size() - 1)];
  own.position = position;
  return own;
}

const Slot& Op::slot_of(const Form& form, const Output& output) const {
  return form.slots[inputs.size() + std::min(output.position, outputs.size() - 1)];
}

const Slot& Op::slot_of(const Form& form, const Input& input) const {
  return form.slots[std::min(input.position, inputs.size() - 1)];
}

std::vector<Input> inputs_of(const Case& any) {
  std::vector<Input> all = op_of(any).inputs;
  while (op_of(any).is_variadic() && all.size() < any.inputs.size())
    all.push_back({all.size(), all.back().name, Input::variadic});
  return all;
}

std::size_t count_outputs(const Case& any) {
  const std::vector<Output>& outputs = op_of(any).outputs;
  if (outputs.back().counted_by.empty()) return outputs.size();
  const auto count = any.attributes.get<std::int64_t>(outputs.back().counted_by);
  return outputs.size() - 1 + std::clamp<std::int64_t>(count, 1, kMostOutputs);
}

std::string Op::label_of(const Form& form) const {
  if (!form.opt_in_label.empty()) return std::string(form.opt_in_label);
  return form.slots[data].type ? form.slots[data].type->name() : "";
}

const Form* find_form(const Case& any, std::string_view skipped) {
  const Op& op = op_of(any);
  const Form* by_inputs = nullptr;
  for (const Form& form : op.forms) {
    bool fits = true;
    for (const Input& input : op.inputs) {
      fits = fits && (any.has(input) ? form.slots[input.position].takes(any[input].type())
                                     : input.presence == Input::optional);
    }
    // The tensors of a variadic input have one type.
    for (std::size_t i = op.inputs.size(); fits && op.is_variadic() && i < any.inputs.size(); ++i)
      fits = any.input(i) && any.inputs[i]->type() == any.inputs[i - 1]->type();
    if (fits && form.is_for) fits = form.is_for(any);
    if (!fits || (form.path.is_taken && (form.path.name == skipped || !form.path.is_taken(any))))
      continue;
    for (const Output& output : op.outputs) {
      fits = fits && (output.position >= any.outputs.size() ||
                      op.slot_of(form, output).takes(any.outputs[output.position].type));
    }
    if (fits) return &form;
    if (!by_inputs) by_inputs = &form;
  }
  return by_inputs;
}

ElementType type_of(const Case& typed, const Form& form, const Output& output) {
  const Op& op = op_of(typed);
  return op.slot_of(form, output).type.value_or(typed.inputs[op.data]->type());
}

}  // namespace assay::frame
