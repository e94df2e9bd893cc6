// For a function of one operand whose output scale is fixed, such as LOGISTIC. Only the scale of
// the input can bring an element to a tie, or take the function past its range.
#include "reference/interpreter/interpreter.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/elementwise/recipe.h"

namespace assay::derived {
namespace {

// Each value of an 8-bit type. A wider one gets values of every size.
Case spanning_the_type(Draw& draw) {
  elementwise::Recipe recipe = elementwise::ordinary_recipe(draw);
  recipe.set_length(256);
  return recipe.make_from([&](std::size_t lane) {
    const std::int64_t wide = draw.random.between(draw.type.min(), draw.type.max()) >> lane % 14;
    return elementwise::Operands{draw.type.width() == 8 ? Bits{lane} : static_cast<Bits>(wide), 0};
  });
}

// A power of two, a scale next to one, or any.
Case at_each_exponent(Draw& draw) {
  const int exponent = 5 - static_cast<int>(draw.digit(36));
  const std::array scales{two_to_the(exponent), random_scale(draw.random, exponent, exponent),
                          step_float(two_to_the(exponent), draw.random.pick({-3000, 3000}))};
  Case test = spanning_the_type(draw);
  float& scale = test.inputs[0]->quantization->scales[0];
  scale = draw.each(scales);
  while (!test.op->has_answer(test)) scale /= 2;
  return test;
}

// Bisects the scale to the first at which one element of the result changes.
Case at_a_border(Draw& draw) {
  Case test = spanning_the_type(draw);
  Case probe = test;
  const std::size_t lane = draw.random.below(test.inputs[0]->size());
  probe.inputs[0] = Tensor(draw.type, {}, test.inputs[0]->quantization);
  probe.inputs[0]->set_bits(0, test.inputs[0]->bits(lane));
  // The smaller the real value, the finer the steps by which the scale moves the result.
  const float start = random_scale(draw.random, -4 - draw.type.width(), -draw.type.width());
  const auto result_at = [&](std::int64_t places) {
    probe.inputs[0]->quantization->scales[0] = step_float(start, places);
    const frame::Computation own(probe);
    return own.result(own.program()).bits(0);
  };
  const Bits first = result_at(0);
  const std::int64_t other = border_between(
      0, 3 << 23, [&](std::int64_t places) { return result_at(places) == first; })[1];
  test.inputs[0]->quantization->scales[0] = step_float(start, other);
  return test;
}

}  // namespace

Families fixed_output_families(const OpDescriptor& op) {
  std::vector<ElementType> types;
  for (const frame::Form& form : op.declared->forms) {
    if (op.declared->inputs.size() == 1 && form.slots[0].is_quantized() &&
        elementwise::has_a_fixed_output(op, *form.slots[0].type))
      types.push_back(*form.slots[0].type);
  }
  if (types.empty()) return {};
  return {{"input-scales", "a shift or a cutoff that is wrong at some size of the scale",
           at_each_exponent, for_each_type(types, 108, 2)},
          {"borders", "any other arithmetic, at a scale where one result only just changes",
           at_a_border, for_each_type(types, 160, 2)}};
}

}  // namespace assay::derived
