#include "reference/frame/rules.h"

#include <algorithm>

#include "reference/core/concatenate.h"
#include "reference/frame/activation.h"
#include "reference/frame/lane.h"
#include "reference/lane/evaluator.h"

namespace assay::frame {
namespace {

constexpr std::size_t kHighestUsualRank = 6;
constexpr int kAllOnesField = 0xff;

int exponent_field(Bits single) { return static_cast<int>(single >> 23) & kAllOnesField; }

std::string output_name(const Case& test, std::size_t position) {
  return count_outputs(test) == 1 ? "the output" : text("output ", position);
}

Breach check_scale(std::string_view operand, const Slot& slot, QuantParams own) {
  if (own.scale == 0) return text(operand, " needs one scale, and has none, several or 0");
  if (!is_positive_normal(own.scale)) return text(operand, " has the scale ", own.scale);
  const bool is_allowed = slot.has_zero_point() ? own.zero_point >= slot.type->min() &&
                                                      own.zero_point <= slot.type->max()
                                                : own.zero_point == 0;
  return unless(is_allowed, operand, " has the zero point ", own.zero_point);
}

Breach check_slot(std::string_view operand, const Slot& slot, const MaybeQuantized& quantization,
                  const Shape& shape) {
  if (slot.coding == Slot::plain || slot.coding == Slot::weights) return std::nullopt;
  if (slot.coding != Slot::axis_scales || !is_per_axis(quantization))
    return check_scale(operand, slot, per_tensor(quantization));
  const auto& [scales, zero_points, axis] = *quantization;
  if (!axis || *axis < 0 || *axis >= std::ssize(shape) || shape[*axis] != std::ssize(scales))
    return text("the ", scales.size(), " scales of ", operand, " do not fit their axis of ", shape);
  for (std::size_t i = 0; i < scales.size(); ++i) {
    if (Breach found = check_scale(operand, slot, {scales[i], zero_points[i]})) return found;
  }
  return std::nullopt;
}

bool has_a_foreign_zero_point(const Case& valid) {
  const Tensor& data = *valid.data();
  if (!data.quantization || data.type().is_float() || data.type().width() >= 32) return false;
  return std::ranges::any_of(data.quantization->zero_points, [&](std::int32_t zero_point) {
    return zero_point < data.type().min() || zero_point > data.type().max();
  });
}

std::int64_t zero_of_divisor(const Case& typed) {
  return find_form(typed)->slots[1].is_quantized() ? input_of(typed, 1).zero_point : 0;
}

bool stands_for_zero(const Tensor& x, std::size_t lane, std::int64_t zero) {
  return x.type().is_float() ? (x.bits(lane) & kSingle.magnitude_mask()) == 0
                             : x.integer(lane) == zero;
}

bool has_high_input(const Case& typed) {
  return std::ranges::any_of(typed.inputs, [](const std::optional<Tensor>& x) {
    return x && x->rank() > kHighestUsualRank;
  });
}

bool ignores_its_activation(const Case& typed) {
  return has_activation(typed) && activation_is_ignored(typed.attributes);
}

bool has_empty_result(const Case& valid) {
  for (std::size_t output = 0; output < count_outputs(valid) && !valid.sweep; ++output) {
    if (layout_of(valid, output)->lanes() == 0) return true;
  }
  return false;
}

}  // namespace

Breach check_operands(const Case& test) {
  const Op& op = op_of(test);
  for (const Input& input : inputs_of(test)) {
    if (input.presence != Input::optional && !test.has(input))
      return text("the input ", test.op->input_name(input.position), " is missing");
  }
  if (!op.is_variadic() && test.inputs.size() > op.inputs.size())
    return text("there are ", test.inputs.size(), " inputs, and the op takes ", op.inputs.size());
  return unless(test.outputs.size() <= count_outputs(test), "there are ", test.outputs.size(),
                " outputs, and the op has ", count_outputs(test));
}

Breach check_types(const Case& test) {
  const Op& op = op_of(test);
  const Form* form = find_form(test);
  bool fits = form != nullptr;
  for (std::size_t i = 0; fits && i < test.outputs.size(); ++i)
    fits = test.outputs[i].type == type_of(test, *form, op.output(i));
  if (fits) return std::nullopt;
  Words types;
  for (const Input& input : inputs_of(test)) {
    if (test.has(input))
      types.push_back(text(test.op->input_name(input.position), " is ", test[input].type().name()));
  }
  for (std::size_t i = 0; i < test.outputs.size(); ++i)
    types.push_back(text(output_name(test, i), " is ", test.outputs[i].type.name()));
  return text(enumerated(types), ", which is not among the op's types");
}

Breach check_scales(const Case& test) {
  const Op& op = op_of(test);
  const Form& form = *find_form(test);
  for (const Input& input : inputs_of(test)) {
    if (!test.has(input)) continue;
    const Tensor& x = test[input];
    if (Breach found = check_slot(test.op->input_name(input.position), op.slot_of(form, input),
                                  x.quantization, x.shape()))
      return found;
  }
  for (std::size_t position = 0; position < count_outputs(test); ++position) {
    const Output output = op.output(position);
    if (Breach found = check_slot(output_name(test, position), op.slot_of(form, output),
                                  quantization_of(test, output), test.inputs[op.data]->shape()))
      return found;
  }
  return std::nullopt;
}

Breach check_bounds(const Case& test) {
  const Op& op = op_of(test);
  const Slot& slot = op.slot_of(*find_form(test), op.outputs[0]);
  if (!slot.is_quantized()) return std::nullopt;
  const QuantParams y = output_of(test);
  return unless(quantized_range(activation_of(test.attributes), *slot.type, y).status ==
                    QuantizedRange::Status::fits,
                "at output scale ", y.scale, ", a bound of ",
                test.attributes.get<std::string>("activation"), " leaves int32");
}

Breach check_finite(const Case& test) {
  for (const Input& input : inputs_of(test)) {
    if (!test.has(input) || test[input].type() != kF32) continue;
    const Tensor& x = test[input];
    for (std::size_t lane = 0; lane < x.size(); ++lane) {
      if (exponent_field(x.bits(lane)) == kAllOnesField)
        return text("element ", lane, " of ", input.name, " is ", x.describe_lane(lane));
    }
  }
  return std::nullopt;
}

void give_an_infinity(Case& valid) {
  const Op& op = op_of(valid);
  const Form& real =
      *std::ranges::find(op.forms, kF32, [&](const Form& one) { return one.slots[op.data].type; });
  for (const Input& input : inputs_of(valid)) {
    if (!valid.has(input) || op.slot_of(real, input).type != kF32) continue;
    std::optional<Tensor>& x = valid.inputs[input.position];
    x = Tensor(kF32, x->shape());
    if (x->size() > 0) x->set_bits(0, kSingle.infinity().value());
  }
  valid.outputs.clear();
}

void make_finite(Case& any) {
  constexpr int kFarthestExponent = 40;
  for (std::optional<Tensor>& x : any.inputs) {
    for (std::size_t lane = 0; x && x->type() == kF32 && lane < x->size(); ++lane) {
      const int exponent = exponent_field(x->bits(lane)) - kSingle.bias;
      if (std::abs(exponent) <= kFarthestExponent) continue;
      const Bits size = exponent < 0 ? 0 : std::bit_cast<std::uint32_t>(8.0F);
      x->set_bits(lane, (x->bits(lane) & kSingle.sign_mask()) | size);
    }
  }
}

Breach check_one_quantization(const Case& test) {
  const Op& op = op_of(test);
  const Form& form = *find_form(test);
  if (!form.slots[op.data].is_quantized()) return std::nullopt;
  const auto differs = [data = input_of(test, op.data)](QuantParams own) {
    return own.scale != data.scale || own.zero_point != data.zero_point;
  };
  for (const Input& input : op.inputs) {
    if (op.slot_of(form, input).is_quantized() && differs(input_of(test, input.position)))
      return text(input.name, " differs from ", op.inputs[op.data].name);
  }
  return unless(!differs(output_of(test)), "the output differs from ", op.inputs[op.data].name);
}

void give_one_quantization(Case& any) {
  const MaybeQuantized own = any.data()->quantization;
  for (std::optional<Tensor>& x : any.inputs) {
    if (x->quantization) x->quantization = own;
  }
  for (OutputDeclaration& output : any.outputs) output.quantization = own;
}

Breach check_not_below_zero(const Case& test) {
  const Tensor& x = *test.data();
  const std::int64_t zero = input_of(test).zero_point;
  for (std::size_t lane = 0; !x.type().is_float() && lane < x.size(); ++lane) {
    if (x.integer(lane) < zero)
      return text("element ", lane, " is ", x.integer(lane), ", and the zero point is ", zero);
  }
  return std::nullopt;
}

void give_unscaled_levels(Case& valid) {
  valid.inputs = {Tensor(kI8, {1})};
  valid.outputs = {{kI8}};
}

void go_below_zero(Case& valid) {
  valid.inputs = {Tensor(kI8, {2}, Quantization::per_tensor(1, 1))};
  valid.outputs = {{kI8, Quantization::per_tensor(1, 0)}};
}

void mirror_at_zero(Case& any) {
  Tensor& x = *any.inputs[0];
  const std::int64_t zero = input_of(any).zero_point;
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, zero + std::abs(x.integer(lane) - zero) % (x.type().max() - zero + 1));
}

Breach check_divisors(const Case& test) {
  const Tensor& b = *test.inputs[1];
  const std::int64_t zero = zero_of_divisor(test);
  for (std::size_t lane = 0; lane < b.size(); ++lane) {
    if (stands_for_zero(b, lane, zero))
      return text("element ", lane, " of b is ", b.describe_lane(lane));
  }
  return std::nullopt;
}

void replace_zero_divisors(Case& any) {
  Tensor& b = *any.inputs[1];
  const std::int64_t zero = zero_of_divisor(any);
  const std::int64_t three = zero > 0 ? zero - 3 : zero + 3;
  for (std::size_t lane = 0; lane < b.size(); ++lane) {
    if (stands_for_zero(b, lane, zero))
      b.set_bits(lane, b.type().is_float() ? std::bit_cast<std::uint32_t>(3.0F) : three);
  }
}

bool needs_more_than_32_bits(const Case& valid) {
  return std::ranges::any_of(op_of(valid).outputs, [&](const Output& output) {
    const std::unique_ptr<Layout> layout = layout_of(valid, output.position);
    return overflows(record(*layout, output.position).program, *layout);
  });
}

std::vector<Caveat> caveats_of(const Op& op) {
  std::vector<Caveat> all{{Level::disputed, "the result is empty", has_empty_result}};
  if (op.builtin) {
    all.push_back({Level::extended, "a rank is above 6", [](const Case& valid) {
                     return has_high_input(valid) || result_shape(valid).size() > kHighestUsualRank;
                   }});
  }
  // An op that moves any type has no rule for its scales.
  if (op.builtin && !op.forms[0].slots[op.data].type) {
    all.push_back(
        {Level::extended, "a zero point is no value of its type", has_a_foreign_zero_point});
  }
  if (std::ranges::count(op.attributes, "activation", &AttributeSpec::name) > 0) {
    all.push_back({Level::extended, "the activation is `TANH` or `SIGN_BIT`, which kernels ignore",
                   ignores_its_activation});
  }
  return concatenate(std::move(all), op.caveats);
}

bool is_usual(const Case& typed) {
  return !has_high_input(typed) && !ignores_its_activation(typed);
}

}  // namespace assay::frame
