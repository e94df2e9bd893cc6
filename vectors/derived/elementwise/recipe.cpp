#include "vectors/derived/elementwise/recipe.h"

#include <bit>
#include <map>

#include "reference/interpreter/example.h"
#include "reference/patterns/broadcast.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"

namespace assay::elementwise {
namespace {

// What is found out about an op's form by trying it.
struct Habits {
  bool multiplies = false;
  bool divides_integers = false;
  bool has_one_scale = false;
  bool compares = false;
  MaybeQuantized fixed_output;
};

Habits find_habits(const OpDescriptor& op, const Form& form) {
  Habits own;
  Case test = example_of(op, form);
  const std::vector<double> ratios = recorded_ratios(test);
  own.divides_integers = test.inputs.size() == 2 && !form.slots[0].is_quantized() &&
                         std::ranges::count(Computation(test).program().nodes,
                                            Operation::round_divide, &Node::operation) > 0;
  own.compares = form.slots.back().type == kI1 && form.slots[0].type != kI1;
  if (test.inputs.size() == 2 && form.slots[1].is_quantized() && ratios.size() <= 2) {
    test.inputs[1]->quantization->scales[0] *= 2;
    own.has_one_scale = !op.has_answer(test);
    own.multiplies = recorded_ratios(test).back() == 2 * ratios.back();
  }
  const MaybeQuantized usual = quantization_of(test, op.declared->outputs[0]);
  test.outputs[0].quantization = Quantization::per_tensor(5, 0);
  if (!op.has_answer(test)) own.fixed_output = usual;
  return own;
}

const Habits& habits_of(const OpDescriptor& op, const Form& form) {
  thread_local std::map<const Form*, Habits> known;
  const auto [entry, is_new] = known.try_emplace(&form);
  if (is_new) entry->second = find_habits(op, form);
  return entry->second;
}

bool quantizes_floats(const Recipe& recipe) {
  return recipe.type.is_float() && usual_form(*recipe.op, recipe.type).slots.back().is_quantized();
}

}  // namespace

const Form& usual_form(const OpDescriptor& op, ElementType type) {
  return *std::ranges::find_if(op.declared->forms, [&](const Form& form) {
    return form.slots[0].type == type && !form.path.is_taken;
  });
}

bool has_a_fixed_output(const OpDescriptor& op, ElementType type) {
  return habits_of(op, usual_form(op, type)).fixed_output.has_value();
}

bool has_one_scale_for_all(const OpDescriptor& op, ElementType type) {
  return habits_of(op, usual_form(op, type)).has_one_scale;
}

Case Recipe::blank() const {
  const Form& form = usual_form(*op, type);
  const Habits& habits = habits_of(*op, form);
  const auto quantized = [](const Slot& slot, QuantParams own) {
    return slot.is_quantized() ? MaybeQuantized(Quantization::per_tensor(own.scale, own.zero_point))
                               : std::nullopt;
  };
  QuantParams of_b = scales.b;
  if (habits.multiplies)
    of_b.scale = of_b.scale / std::max(scales.a.scale, of_b.scale) *
                 two_to_the(2 - form.slots[1].type->width());
  Case test(*op);
  set_if_any(test, "activation", std::string(activation));
  set_if_any(test, "pot_scale_int16", pot_scale_int16);
  const bool has_b = op->declared->inputs.size() == 2;
  test.inputs.emplace_back(Tensor(type, has_b ? a_shape : *broadcast_shape(a_shape, b_shape),
                                  quantized(form.slots[0], scales.a)));
  if (has_b)
    test.inputs.emplace_back(Tensor(*form.slots[1].type, b_shape, quantized(form.slots[1], of_b)));
  const Slot& y = form.slots.back();
  if (y.is_quantized() || y.type != type)
    test.outputs.push_back(
        {*y.type, habits.fixed_output ? habits.fixed_output : quantized(y, scales.y)});
  return test;
}

std::int64_t near_a_limit(Random& random, ElementType type) {
  const std::int64_t inward = random.pick({0, 0, 0, 1, 2});
  return random.one_in(2) ? type.min() + inward : type.max() - inward;
}

Case Recipe::make(Random& random) const {
  const Habits& habits = habits_of(*op, usual_form(*op, type));
  const bool divides = habits.divides_integers;
  // Values that are drawn apart would hardly ever be equal. At any scales, real zeros are.
  Operands equal{static_cast<Bits>(scales.a.zero_point), static_cast<Bits>(scales.b.zero_point)};
  if (habits.compares && !is_quantized(type)) equal.a = equal.b = ordinary_value(random, *this);
  return make_from([&](std::size_t) {
    Operands both{ordinary_value(random, *this), ordinary_value(random, *this)};
    if (habits.compares && random.one_in(2)) both.a = equal.a;
    if (habits.compares && random.one_in(2)) both.b = equal.b;
    // The quotient of two numbers of one size would always be near 0.
    if (divides) both.b = type.integer(both.b) >> random.below(type.width() - 1);
    return both;
  });
}

Recipe ordinary_recipe(Draw& draw) {
  Random& random = draw.random;
  const ElementType type = draw.type;
  Recipe recipe{draw.op, type};
  recipe.set_length(ordinary_length(random));
  if (is_quantized(type) || quantizes_floats(recipe)) recipe.scales = model_scales(random, type);
  if (random.one_in(3)) recipe.activation = kActivations[1 + random.below(3)];
  return recipe;
}

std::int64_t ordinary_length(Random& random) {
  return random.between(1, random.pick({4, 20, 40, 80}));
}

void sometimes_scalar(Random& random, Recipe& recipe) {
  if (!random.one_in(3)) return;
  Shape& scalar = random.one_in(2) ? recipe.a_shape : recipe.b_shape;
  scalar.assign(random.below(2), 1);
}

Bits ordinary_value(Random& random, const Recipe& recipe) {
  const bool bounded = recipe.activation != "NONE";
  if (quantizes_floats(recipe)) {
    const auto [scale, zero_point] = recipe.scales.y;
    const auto thousandths =
        static_cast<float>(random.between(-135000, 134000) - 1000 * std::int64_t{zero_point});
    return std::bit_cast<std::uint32_t>(thousandths / 1000 * scale);
  }
  if (recipe.type == kF32) {
    const float magnitude = bounded ? random_scale(random, -3, 1) : random_scale(random, -8, 8);
    return std::bit_cast<std::uint32_t>(random.one_in(2) ? magnitude : -magnitude);
  }
  if (is_quantized(recipe.type) || recipe.type == kI1) return random_bits(random, recipe.type);
  if (bounded && !random.one_in(8)) return random.between(-4, 4);
  // Halved, so that only the family meant for it overflows.
  return random.between(recipe.type.min() / 2, recipe.type.max() / 2);
}

Scales with_zero_points(Random& random, ElementType type, std::array<float, 3> scales) {
  const auto params = [&](float scale, std::int64_t spread) {
    if (type == kI16) return QuantParams{scale, 0};
    const std::int64_t middle = type == kUI8 ? 128 : 0;
    return QuantParams{scale,
                       static_cast<std::int32_t>(middle + random.between(-spread, spread - 1))};
  };
  // Far from the middle, half of the results would saturate and show nothing.
  const std::int64_t spread = random.one_in(4) ? 128 : 32;
  return {params(scales[0], spread), params(scales[1], spread), params(scales[2], spread)};
}

Scales model_scales(Random& random, ElementType type) {
  const auto base = static_cast<int>(random.between(-8, -4)) - (type == kI16 ? 8 : 0);
  return with_zero_points(
      random, type,
      {random_scale(random, base - 1, base), random_scale(random, base - 1, base),
       random_scale(random, base, base + 1)});
}

Scales power_of_two_scales(Random& random, ElementType type) {
  const std::int64_t output = random.between(-8, 1);
  return with_zero_points(random, type,
                          {two_to_the(output - random.between(0, 3)),
                           two_to_the(output - random.between(1, 3)), two_to_the(output)});
}

Scales decimal_scales(Random& random, ElementType type) {
  const float denominator = random.pick({10.0F, 100.0F, 1000.0F});
  const auto decimal = [&](std::int64_t numerator) {
    return static_cast<float>(numerator) / denominator;
  };
  // An even output numerator makes exact halves common.
  const std::int64_t output = 2 * random.between(1, 6);
  return with_zero_points(
      random, type,
      {decimal(random.between(1, output)), decimal(random.between(1, output)), decimal(output)});
}

Scales shifted_scales(Random& random, std::int64_t shift) {
  const std::int64_t output = random.between(-15, -2);
  Scales scales{{two_to_the(output - shift)}, {two_to_the(output)}, {two_to_the(output)}};
  if (random.one_in(2)) std::swap(scales.a, scales.b);
  return scales;
}

}  // namespace assay::elementwise
