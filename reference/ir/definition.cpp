#include "reference/ir/definition.h"

#include <algorithm>
#include <unordered_map>

#include "reference/core/concatenate.h"

namespace assay::ir {
namespace {

constexpr std::array<std::string_view, 4> kApproximatingFlags{"reassoc", "contract", "arcp", "afn"};

bool is_scaled(Form form) { return form == Form::scaled_wider || form == Form::scaled_narrower; }

void check_types(const OpDefinition& definition, const Step& s) {
  const Form form = definition.form;
  s.require(s.size() == operand_count(form), text(operand_count(form), " operands"));
  const Type& first = s.type_of(0);
  s.require(takes(form, first.element), "operands of another type");
  const Type& last = s.type_of(s.size() - 1);
  s.require(is_scaled(form) ? last.element.is_float() && last.with(first.element) == first
                            : last == first,
            "operands of one shape and type");
  std::vector<Scalar> results = results_of(form, first.element);
  if (results.empty()) {
    results = {s.result_type().element};
    s.require(converts(form, first.element, results[0]), "a result of another type");
  }
  const auto is_its_type = [&](Scalar element, const Value& result) {
    return first.with(element) == result.type;
  };
  s.require(std::ranges::equal(results, s.op.results, is_its_type), "results of other types");
  if (definition.name.starts_with("index."))
    s.require(first.is_scalar() && (first.element.is_index() || form == Form::index_cast), "index");
}

void apply_fastmath(Lane& l, Scalar second_type) {
  const std::array values{std::pair{l.a, l.in}, std::pair{l.b, second_type},
                          std::pair{l.result.bits, l.out}};
  for (const auto& [bits, type] : values) {
    if (l.has("nnan") && type.is_float()) l.poison_if(unpack(bits, *type.format).is_nan);
    if (l.has("ninf") && type.is_float()) l.poison_if(unpack(bits, *type.format).is_infinite);
  }
  if (l.has("nsz") && l.out.is_float() && has_two_zeros(*l.out.format))
    l.result.has_any_sign = unpack(l.result.bits, *l.out.format).is_zero();
}

// Whether a zero of either sign gives just that, so that no sign need be chosen.
bool passes_a_zero_on(const OpDefinition& definition, const Step& s) {
  const bool picks =
      definition.name.starts_with("arith.max") || definition.name.starts_with("arith.min");
  if (definition.form == Form::floats) return picks && &s[0] == &s[1];
  return definition.form == Form::one_float || definition.form == Form::wider_float ||
         definition.form == Form::narrower_float;
}

Results apply_to_each(const OpDefinition& definition, Step& s) {
  check_types(definition, s);
  const Scalar in = s.type_of(0).element;
  const Scalar second_type = s.type_of(s.size() - 1).element;
  const bool passes_zeros = passes_a_zero_on(definition, s);
  Results results(s.op.results.size());
  for (std::size_t i = 0; i < s[0].size(); ++i) {
    const auto operand = [&](std::size_t position, Scalar type) {
      const Element& given = s[position][i];
      if (passes_zeros) return given;
      return definition.form == Form::same_width ? s.with_its_bits(given, type)
                                                 : s.with_its_sign(given, type);
    };
    Lane l{s, in, s.result_type().element, operand(0, in), operand(s.size() - 1, second_type)};
    l.result.is_poison = l.first.is_poison || l.second.is_poison;
    l.result.is_loose = l.first.is_loose || l.second.is_loose;
    l.result.bits = definition.each(l).in(l.a.graph(), s.width_of(l.out));
    if (passes_zeros && has_two_zeros(*l.out.format)) l.result.has_any_sign = l.first.has_any_sign;
    if (l.out.width == 0) l.result.bits = l.result.bits.like(0);
    if (in.is_float()) apply_fastmath(l, second_type);
    results[0].push_back(l.result);
    if (results.size() > 1) results[1].emplace_back(l.result).bits = l.other_result;
  }
  return results;
}

}  // namespace

std::size_t operand_count(Form form) {
  using enum Form;
  switch (form) {
    case integers:
    case integers_to_two:
    case integers_to_carry:
    case integers_to_truth:
    case floats:
    case floats_to_truth:
    case scaled_wider:
    case scaled_narrower: return 2;
    default: return 1;
  }
}

bool takes(Form form, Scalar operand) {
  using enum Form;
  switch (form) {
    case own:
    case integers:
    case integers_to_two:
    case integers_to_carry:
    case integers_to_truth:
    case index_cast: return !operand.is_float();
    case wider_integer:
    case narrower_integer:
    case integer_to_float: return operand.is_integer();
    case one_float:
    case floats:
    case floats_to_truth:
    case wider_float:
    case narrower_float:
    case scaled_wider:
    case scaled_narrower:
    case float_to_integer: return operand.is_float();
    case same_width: break;
  }
  return !operand.is_index();
}

bool converts(Form form, Scalar from, Scalar to) {
  using enum Form;
  if (!takes(form, from)) return false;
  switch (form) {
    case wider_integer: return to.is_integer() && to.width > from.width;
    case narrower_integer: return to.is_integer() && to.width < from.width;
    case index_cast: return !to.is_float() && to.is_index() != from.is_index();
    case wider_float:
    case scaled_wider: return to.is_float() && to.width > from.width;
    case narrower_float:
    case scaled_narrower: return to.is_float() && to.width < from.width;
    case integer_to_float: return to.is_float();
    case float_to_integer: return to.is_integer();
    case same_width: return !to.is_index() && to.width == from.width;
    default: return false;
  }
}

std::vector<Scalar> results_of(Form form, Scalar operand) {
  using enum Form;
  switch (form) {
    case integers:
    case one_float:
    case floats: return {operand};
    case integers_to_two: return {operand, operand};
    case integers_to_carry: return {operand, Scalar::integer(1)};
    case integers_to_truth:
    case floats_to_truth: return {Scalar::integer(1)};
    default: return {};
  }
}

Term Lane::rounded(const terms::Real& x, Rounding rounding) {
  auto [code, has_no_code] = pack(x, *out.format, rounding);
  poison_if(step.open(OpenPoint::missing_code, has_no_code && !result.is_poison));
  // Any NaN is right. One that passes through is the likeliest to be what a rewrite gives.
  for (const Term operand : {b, a}) {
    if (in == out) code = select(unpack(operand, *in.format).is_nan, operand, code);
  }
  unsigned licence = 0;
  for (const std::string_view flag : kApproximatingFlags)
    licence = 2 * licence + (has(flag) ? 1 : 0);
  if (licence != 0) {
    code = step.approximated(code, licence);
    result.is_loose = 1;
  }
  result.is_any_nan = unpack(code, *out.format).is_nan;
  return code;
}

bool OpDefinition::has_property(std::string_view wanted) const {
  return std::ranges::count(properties, wanted) > 0;
}

const OpDefinitions& all_definitions() {
  static const OpDefinitions all =
      assay::concatenate(constant_ops(), integer_ops(), float_ops(), cast_ops(), indexing_ops(),
                         movement_ops(), reduction_ops());
  return all;
}

const OpDefinition* find_definition(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const OpDefinition*> table;
    for (const OpDefinition& one : all_definitions()) table.emplace(one.name, &one);
    return table;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

Results apply(const OpDefinition& definition, Step& step) {
  const Operation& op = step.op;
  for (const Property& property : op.properties) {
    if (!definition.has_property(property.name))
      throw Unmodelled{text(op.name, " has no property `", property.name, "` in MLIR 22")};
  }
  step.require(!op.results.empty() && op.regions.empty() && op.successors.empty(),
               "a result, and no region");
  for (const std::vector<Value>* values : {&op.operands, &op.results}) {
    for (const Value& value : *values) {
      const Type& type = value.type;
      if (type.container == Type::Container::other || (!type.is_fixed && !step.is_uniform()))
        throw Unmodelled{text(op.name, " on ", type.text)};
      step.require(type.count() > 0, "at least one element");
    }
  }
  Results results = definition.whole ? definition.whole(step) : apply_to_each(definition, step);
  const auto fills = [&](const Elements& elements, const Value& result) {
    return elements.size() == step.count_of(result.type) &&
           elements[0].bits.width() == step.width_of(result.type.element);
  };
  step.require(std::ranges::equal(results, op.results, fills), "results of other types");
  return results;
}

}  // namespace assay::ir
