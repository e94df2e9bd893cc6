#include "vectors/factors/variants.h"

#include "reference/core/error.h"
#include "reference/interpreter/interpreter.h"
#include "vectors/cases/generators.h"
#include "vectors/cases/recast.h"

namespace assay {

const Factors* factors_of(const Case& any) {
  const Factors* factors = generators_of(*any.op).factors.get();
  if (!factors || any.sweep || !any.op->has_answer(any)) return nullptr;
  const auto is_empty = [](const std::optional<Tensor>& one) { return one && one->size() == 0; };
  return std::ranges::any_of(any.inputs, is_empty) ? nullptr : factors;
}

std::optional<Case> with_factors(const Case& valid, const Settings& settings,
                                 std::int64_t most_work) {
  const Factors* factors = factors_of(valid);
  if (!factors) return std::nullopt;
  FactorValues values = factors->measure(valid);
  for (const auto& [name, value] : settings) values.set(name, value);
  if (factors->work(values) > most_work) return std::nullopt;
  try {
    Random random(0, valid.id);
    const frame::Form& form = *frame::find_form(valid);
    // Floats have no way back to the levels that a builder varies.
    Draw draw{Random(0, valid.id), drawn_type(valid, factors->typed_input), 0, valid.op};
    const bool is_drawn_anew = is_widened(frame::op_of(valid), form);
    Case test = recast(
        random, is_drawn_anew ? factors->build(draw, values) : factors->vary(valid, values), form);
    if (!factors_of(test)) return std::nullopt;
    test.id = valid.id;
    test.earlier.clear();
    for (const Case& earlier : valid.earlier)
      test.earlier.push_back(with_factors(earlier, settings, most_work).value_or(earlier));
    return test;
  } catch (const Error&) {
    return std::nullopt;  // past a limit
  }
}

std::optional<Case> with_new_data(Random& random, const Case& valid, const FactorValues& like) {
  const Factors* factors = factors_of(valid);
  if (!factors) return std::nullopt;
  if (!factors->tell_the_whole_shape) {
    Case test = valid;
    for (std::size_t i = 0; i < test.inputs.size(); ++i) {
      if (i != test.op->data && !test.op->is_variadic) continue;
      Tensor& data = *test.inputs[i];
      for (std::size_t lane = 0; lane < data.size(); ++lane) data.set_bits(lane, random.next());
    }
    frame::mend(test);
    return test;
  }
  FactorValues values = factors->measure(valid);
  for (std::size_t i = 0; i < factors->all.size(); ++i) {
    if (factors->all[i].kind == Factor::hidden) values.numbers[i] = like.numbers[i];
  }
  Draw draw{Random(random.next(), ""), drawn_type(valid, factors->typed_input), 0, valid.op};
  Case test = recast(random, factors->build(draw, values), *frame::find_form(valid));
  test.id = valid.id;
  if (!factors_of(test) || test.type_name() != valid.type_name()) return std::nullopt;
  return test;
}

}  // namespace assay
