// The ops that make a value from nothing, and the one that chooses between two.
#include "reference/ir/definition.h"

namespace assay::ir {
namespace {

Results constant(Step& s) {
  const Type& type = s.result_type();
  const std::string* value = s.op.property("value");
  const bool has_its_type = value && (value->ends_with(": " + type.text) ||
                                      (type.text == "i1" && !value->ends_with('1')));
  s.require(s.size() == 0 && has_its_type, "a `value` of its type, and no operand");
  s.require(s.op.name == "arith.constant" ||
                type.text == (s.op.name == "index.constant" ? "index" : "i1"),
            "a result of another type");
  auto numbers = read_constant(*value, type.element);
  s.require(numbers && value->starts_with("dense<") != type.is_scalar(),
            "a `value` that is written out");
  if (numbers->size() == 1) numbers->resize(s.count_of(type), terms::Number(numbers->front()));
  Elements elements;
  for (const terms::Number& number : *numbers)
    elements.push_back({s.constant(type.element, number)});
  return {elements};
}

Results poison(Step& s) {
  const std::string* value = s.op.property("value");
  s.require(s.size() == 0 && (!value || *value == "#ub.poison"), "plain poison, and no operand");
  return {Elements(s.count_of(s.result_type()), s.poison(s.result_type().element))};
}

Results size_of_index(Step& s) {
  s.require(s.size() == 0 && s.result_type().text == "index", "an index, and no operand");
  return {{{s.constant(Scalar::index(), s.width_of(Scalar::index()))}}};
}

Results choose(Step& s) {
  const Type& type = s.result_type();
  s.require(s.size() == 3 && s.type_of(1) == type && s.type_of(2) == type,
            "two values of the result's type");
  const bool has_one_condition = s.type_of(0).text == "i1";
  s.require(has_one_condition || s.type_of(0) == type.with(Scalar::integer(1)),
            "a condition of i1");
  Elements elements;
  for (std::size_t i = 0; i < s[1].size(); ++i) {
    const Element& condition = s[0][has_one_condition ? 0 : i];
    Element& chosen = elements.emplace_back(either(condition.bits, s[1][i], s[2][i]));
    chosen.cast_from = nullptr;
    chosen.is_poison = condition.is_poison || chosen.is_poison;
    chosen.is_loose = condition.is_loose || chosen.is_loose;
  }
  return {elements};
}

}  // namespace

OpDefinitions constant_ops() {
  return {
      own_op("arith.constant", "an integer or a float, or a vector of them", constant, {"value"}),
      own_op("arith.select", "x1 if x0 is true, and else x2; the other may be poison", choose),
      own_op("ub.poison", "poison in every element", poison, {"value"}),
      own_op("index.constant", "an index", constant, {"value"}),
      own_op("index.bool.constant", "true or false", constant, {"value"}),
      own_op("index.sizeof", "the width of index", size_of_index)};
}

}  // namespace assay::ir
