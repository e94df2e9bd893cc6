#include "vectors/cases/recast.h"

#include <algorithm>

#include "reference/interpreter/interpreter.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/weighted_sum.h"
#include "vectors/cases/in_floats.h"
#include "vectors/cases/values.h"

namespace assay {
using namespace frame;
namespace {

// How a quantized value moves to another type: (q - zero point) * 2^shift + the new zero point.
struct Recoding {
  std::int64_t shift;
  std::int64_t zero_point;
};

// Without a shift, a wider type keeps every tie. With the longest, it is filled.
Recoding draw_recoding(Random& random, ElementType from, std::int64_t zero_point, const Slot& to) {
  constexpr std::int64_t kLongestWidening = 20;
  const std::int64_t wider = to.type->width() - from.width();
  if (wider == 0) return {0, zero_point + to.type->min() - from.min()};
  if (wider < 0) return {wider, random.one_in(2) ? 0 : random.between(-40, 40)};
  const std::int64_t longest = std::min(wider, kLongestWidening);
  const auto shift = random.pick<std::int64_t>({0, random.between(0, longest), longest});
  const std::int64_t centred = zero_point + INT8_MIN - from.min();
  return {shift, to.has_zero_point() && random.one_in(2) ? centred * (1 << shift) : 0};
}

Quantization recoded(const Quantization& own, const Recoding& by) {
  std::vector<float> scales = own.scales;
  std::ranges::sort(scales);
  return Quantization::per_tensor(scales[scales.size() / 2] * two_to_the(-by.shift),
                                  static_cast<std::int32_t>(by.zero_point));
}

// The new low bits are drawn, or are all 0.
Tensor recoded(Random& random, const Tensor& x, ElementType type, const Recoding& by) {
  const std::int64_t zero_point = x.quantization->zero_points[0];
  const std::uint64_t low_bits = by.shift > 0 && random.one_in(2) ? 1 << by.shift : 0;
  Tensor y(type, x.shape(), recoded(*x.quantization, by));
  y.constant = x.constant;
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const std::int64_t centred = x.integer(lane) - zero_point;
    const auto noise = static_cast<std::int64_t>(low_bits > 0 ? random.below(low_bits) : 0);
    const std::int64_t moved =
        by.shift < 0 ? rounding_shift(centred, -by.shift) : centred * (1 << by.shift) + noise;
    y.set_integer(lane, std::clamp(moved + by.zero_point, type.min(), type.max()));
  }
  return y;
}

// Weights lose only the bits that they must. Unsigned ones get a zero point of their own, which
// leaves them as they were if they are small.
Recoding fit_to_weights(Random& random, const Tensor& w, ElementType type) {
  std::int64_t reach = 0;
  for (const std::int64_t weight : w.integers())
    reach = std::max(reach, std::abs(weight - w.quantization->zero_points[0]));
  if (type.is_signed()) return {std::min(type.width() - 1 - bit_length(reach), 0), 0};
  if (reach < 100) return {0, random.between(reach, type.max() - reach)};
  return {0, random.one_in(12) ? random.pick({type.min(), type.max()}) : random.between(100, 156)};
}

// A narrower type keeps the low bits, and a wider one gets new ones.
Tensor converted(Random& random, const Tensor& x, ElementType type) {
  Tensor y(type, x.shape());
  y.constant = x.constant;
  const int wider = std::max(type.width() - x.type().width(), 0);
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const Bits shifted = static_cast<Bits>(x.integer(lane)) << random.between(0, wider);
    y.set_bits(lane, random.one_in(16) ? 0 : shifted);
  }
  return y;
}

bool is_a_bias(const Input& input) { return input.name.ends_with(kBias.name); }

// A bias is in steps of a product, which has gained that many bits.
void recast_bias(Tensor& bias, ElementType type, std::int64_t gained_bits) {
  Tensor own(type, bias.shape());
  own.constant = bias.constant;
  for (std::size_t lane = 0; lane < own.size(); ++lane) {
    const std::int64_t moved = gained_bits < 0 ? rounding_shift(bias.integer(lane), -gained_bits)
                                               : bias.integer(lane) * (1 << gained_bits);
    own.set_integer(lane, std::clamp(moved, type.min(), type.max()));
  }
  bias = std::move(own);
}

void recast_inputs(Random& random, Case& test, const Form& form) {
  const Op& op = op_of(test);
  std::int64_t of_data = 0;
  std::int64_t of_weights = 0;
  for (const Input& input : op.inputs) {
    const Slot& slot = op.slot_of(form, input);
    if (!test.has(input) || is_a_bias(input) || slot.takes(test[input].type())) continue;
    Tensor& x = *test.inputs[input.position];
    if (!x.quantization) {
      x = converted(random, x, *slot.type);
      continue;
    }
    const bool is_weights = input.position != op.data &&
                            std::ranges::count(test.op->states, input.position, &State::input) == 0;
    const Recoding by = is_weights
                            ? fit_to_weights(random, x, *slot.type)
                            : draw_recoding(random, x.type(), x.quantization->zero_points[0], slot);
    x = recoded(random, x, *slot.type, by);
    if (input.position == op.data)
      of_data = by.shift;
    else
      of_weights += std::min<std::int64_t>(by.shift, 0);
  }
  for (const Input& input : op.inputs) {
    if (!is_a_bias(input)) continue;
    const ElementType type = *op.slot_of(form, input).type;
    if (test.has(input))
      recast_bias(*test.inputs[input.position], type, of_data + of_weights);
    else if (type == kI32 && test.data()->type() == kI16 && names_its_bias_type(test))
      test.attributes.set("quantized_bias_type", std::string("INT32"));
  }
  if (std::ranges::any_of(op.inputs, is_a_bias)) op.builtin->complete(test);
}

void recast_outputs(Random& random, Case& test, const Form& form) {
  const Op& op = op_of(test);
  for (std::size_t position = 0; position < test.outputs.size(); ++position) {
    const Output output = op.output(position);
    const Slot& slot = op.slot_of(form, output);
    OutputDeclaration& declared = test.outputs[position];
    if (slot.takes(declared.type)) continue;
    const ElementType from = std::exchange(declared.type, *slot.type);
    if (!slot.is_quantized()) declared.quantization.reset();
    if (!declared.quantization) continue;
    if (output.derive_quantization && from.width() != declared.type.width()) {
      declared.quantization = output.derive_quantization(test, std::nullopt);
    } else {
      const std::int64_t zero_point = declared.quantization->zero_points[0];
      declared.quantization =
          recoded(*declared.quantization, draw_recoding(random, from, zero_point, slot));
    }
  }
}

}  // namespace

const Form* drawn_form(const Op& op, const Form& form) {
  const bool is_drawn =
      form.opt_in_label.empty() ||
      (form.slots[op.data].type == kI8 && std::ranges::count(form.slots, kI4, &Slot::type) > 0);
  if (is_drawn) return &form;
  const auto usual = std::ranges::find_if(op.forms, [&](const Form& other) {
    return other.opt_in_label.empty() &&
           other.slots[op.data].type->is_float() == form.slots[op.data].type->is_float();
  });
  return usual == op.forms.end() ? op.forms.data() : &*usual;
}

bool is_widened(const Op& op, const Form& form) {
  return !form.opt_in_label.empty() && form.slots[op.data].type->is_float() &&
         !drawn_form(op, form)->slots[op.data].type->is_float();
}

ElementType drawn_type(const Case& typed, std::size_t input) {
  const Form& form = *drawn_form(op_of(typed), *find_form(typed));
  return form.slots[input].type.value_or(typed.inputs[input]->type());
}

Case recast(Random& random, Case test, const Form& form) {
  if (!is_recast(op_of(test), form) || find_form(test) == &form) return test;
  // An earlier call has the same draws, so that it keeps what it has in common with the case.
  for (Case& earlier : test.earlier) {
    Random same = random;
    earlier = recast(same, std::move(earlier), form);
  }
  if (is_widened(op_of(test), form)) return in_floats(random, std::move(test), form);
  recast_inputs(random, test, form);
  recast_outputs(random, test, form);
  mend(test);
  return test;
}

}  // namespace assay
