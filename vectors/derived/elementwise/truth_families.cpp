// Families for operands of i1. There are so few values that each loop of a kernel can meet all.
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"

namespace assay::elementwise {
namespace {

Operands truth_pair(std::size_t number) { return {number & 1U, number >> 1U & 1U}; }

// A column against a row, so that the result is the op's table.
Case truth_table(Draw& draw) {
  Recipe recipe{draw.op, draw.type};
  const auto [a_shape, b_shape] =
      draw.each(std::array<std::pair<Shape, Shape>, 3>{{{{4}, {4}}, {{2, 1}, {2}}, {{2}, {2, 1}}}});
  recipe.a_shape = a_shape;
  recipe.b_shape = b_shape;
  return recipe.make_from(
      [&](std::size_t lane) { return truth_pair(a_shape == b_shape ? lane : 3 * lane); });
}

// A kernel may answer a scalar operand with a fill or a copy, and test a whole word at once.
Case uniform_truths(Draw& draw) {
  Recipe recipe{draw.op, draw.type};
  const Operands pair = truth_pair(draw.digit(4));
  const std::size_t scalar = draw.digit(3);
  recipe.set_length(draw.each(std::array{1, 3, 19, 67}));
  if (scalar > 0) (scalar == 1 ? recipe.a_shape : recipe.b_shape).clear();
  return recipe.make_from([&](std::size_t) { return pair; });
}

Case lone_truth(Draw& draw) {
  constexpr std::size_t kLength = 35;
  Recipe recipe{draw.op, draw.type};
  recipe.set_length(kLength);
  const std::size_t position = draw.digit(kLength);
  const std::size_t usual = draw.digit(4);
  return recipe.make_from(
      [&](std::size_t lane) { return truth_pair(lane == position ? 3 - usual : usual); });
}

}  // namespace

Families truth_families(const OpDescriptor& op) {
  const auto takes_truths = [](const Form& form) {
    return form.slots[0].type == kI1 && form.opt_in_label.empty();
  };
  if (std::ranges::none_of(op.declared->forms, takes_truths)) return {};
  return {{"truth-table", "another function of the operands", truth_table, {{kI1, 3, 2}}},
          {"value-pairs",
           "a wrong shortcut for an operand that is all true or all false",
           uniform_truths,
           {{kI1, 48, 0}}},
          {"lone-truth",
           "a test of a whole word that overlooks one element",
           lone_truth,
           {{kI1, 140, 0}}}};
}

}  // namespace assay::elementwise
