#include "reference/ir/custom_form.h"

#include "reference/ir/definition.h"
#include "reference/ir/print.h"

namespace assay::ir {
namespace {

using Uses = std::span<const Value>;

std::string name_of_use(const Value& use) { return use.name; }

Integers integers_in(const Operation& op, std::string_view property) {
  const std::string* value = op.property(property);
  return value ? read_integers(*value).value_or(Integers{}) : Integers{};
}

// With the operands in the places that are left for them.
std::string mixed_list(const Integers& numbers, Uses operands) {
  std::size_t next = 0;
  return listed(numbers, [&](std::int64_t number) {
    return number == kDynamic && next < operands.size() ? operands[next++].name : text(number);
  });
}

std::string flags_text(const Operation& op) {
  std::string out;
  for (const std::int64_t mode : integers_in(op, "roundingmode"))
    out += text(" ", kRoundingNames.at(mode));
  if (op.property("isExact")) out += " exact";
  for (const auto& [name, word] :
       {std::pair{"overflowFlags", "overflow"}, {"fastmath", "fastmath"}}) {
    const Words flags = op.property(name) ? read_words(*op.property(name)) : Words{};
    if (!flags.empty()) out += text(" ", word, "<", listed(flags, std::identity()), ">");
  }
  return out;
}

std::string elementwise_rest(const Operation& op, Form form) {
  std::string operands = names_text(op.operands);
  const Type& first = op.operands[0].type;
  if (const std::string* predicate = op.property("pred"))
    return text(read_words(*predicate).back(), "(", operands, ")");
  if (op.name.starts_with("index.") && form != Form::index_cast) return operands;
  for (const std::int64_t predicate : integers_in(op, "predicate")) {
    operands.insert(0, text(first.element.is_float() ? kFloatPredicates.at(predicate)
                                                     : kIntegerPredicates.at(predicate),
                            ", "));
  }
  operands += flags_text(op) + " : ";
  if (results_of(form, first.element).empty())
    return text(operands, types_text(op.operands), " to ", op.results[0].type.text);
  return operands + (form == Form::integers_to_carry ? types_text(op.results) : first.text);
}

std::optional<std::string> affine_rest(const Operation& op) {
  const Uses all = op.operands;
  if (const std::string* map = op.property("map")) {
    const std::string_view dims = std::string_view(*map).substr(0, map->find(')'));
    const std::size_t count = dims.ends_with('(') ? 0 : std::ranges::count(dims, ',') + 1;
    const std::string symbols = listed(all.subspan(count), name_of_use);
    return text(*map, "(", listed(all.first(count), name_of_use), ")",
                symbols.empty() ? "" : text("[", symbols, "]"));
  }
  if (!op.property("static_basis")) return std::nullopt;
  const Integers basis = integers_in(op, "static_basis");
  const std::size_t count = all.size() - std::ranges::count(basis, kDynamic);
  const std::string indices = listed(all.first(count), name_of_use);
  const std::string rest =
      text("(", mixed_list(basis, all.subspan(count)), ") : ", types_text(op.results));
  if (op.name == "affine.delinearize_index") return text(indices, " into ", rest);
  const std::string* disjoint = op.property("disjoint");
  return text(disjoint && *disjoint != "false" ? "disjoint [" : "[", indices, "] by ", rest);
}

std::optional<std::string> vector_rest(const Operation& op) {
  const Uses all = op.operands;
  const std::string names = names_text(op.operands);
  const std::string types = types_text(op.operands);
  const std::string& result = op.results[0].type.text;
  const std::string_view name = std::string_view(op.name).substr(op.name.find('.') + 1);
  const Integers position = integers_in(op, "static_position");
  if (name == "extract")
    return text(all[0].name, "[", mixed_list(position, all.subspan(1)), "] : ", result, " from ",
                all[0].type.text);
  if (name == "insert")
    return text(listed(all.first(2), name_of_use), " [", mixed_list(position, all.subspan(2)),
                "] : ", all[0].type.text, " into ", result);
  if (name.ends_with("strided_slice"))
    return text(names, " {", properties_text(op.properties), "} : ", all[0].type.text,
                all.size() == 1 ? " to " : " into ", result);
  if (name == "shuffle") return text(names, " ", integers_in(op, "mask"), " : ", types);
  if (name == "transpose")
    return text(names, ", ", integers_in(op, "permutation"), " : ", types, " to ", result);
  if (name == "interleave") return text(names, " : ", all[0].type.text, " -> ", result);
  if (name == "from_elements") return text(names, " : ", result);
  if (name == "to_elements") return text(names, " : ", types);
  if (name == "broadcast" || name == "shape_cast" || name == "bitcast")
    return text(names, " : ", types, " to ", result);
  if (!name.ends_with("reduction")) return std::nullopt;
  const std::string lead = text("<", read_words(*op.property("kind")).at(0), ">, ", names);
  if (name == "reduction") return text(lead, " : ", all[0].type.text, " into ", result);
  return text(lead, " ", integers_in(op, "reduction_dims"), " : ", all[0].type.text, " to ",
              result);
}

std::optional<std::string> rest_of(const Operation& op) {
  const OpDefinition* definition = find_definition(op.name);
  if (!definition) return std::nullopt;
  if (definition->form != Form::own) return elementwise_rest(op, definition->form);
  const std::string& result = op.results[0].type.text;
  if (op.name == "ub.poison") return ": " + result;
  if (op.name == "arith.select") {
    const Type& condition = op.operands[0].type;
    return text(names_text(op.operands), " : ", condition.is_scalar() ? "" : condition.text + ", ",
                result);
  }
  if (const std::string* value = op.property("value"))
    return op.name == "index.constant" ? value->substr(0, value->find(" :")) : *value;
  if (op.name.starts_with("affine.")) return affine_rest(op);
  return op.name.starts_with("vector.") ? vector_rest(op) : std::nullopt;
}

}  // namespace

std::string custom_line(const Operation& valid) {
  if (valid.name == "func.return")
    return valid.operands.empty()
               ? "return"
               : text("return ", names_text(valid.operands), " : ", types_text(valid.operands));
  if (const std::optional<std::string> rest = rest_of(valid))
    return text(results_text(valid), valid.name, " ", *rest);
  const std::string line =
      generic_text({valid.name, valid.operands, valid.results, valid.properties});
  return line.substr(0, line.size() - 1);
}

std::string custom_text(const Operation& function) {
  const Block& body = function.regions[0][0];
  const std::vector<Value>& results = body.operations.back().operands;
  std::string out =
      text("func.func @", symbol_of(function), "(", declarations_text(body.arguments), ")");
  if (!results.empty())
    out += results.size() == 1 ? " -> " + types_text(results)
                               : text(" -> (", types_text(results), ")");
  out += " {\n";
  for (const Operation& op : body.operations) out += text("  ", custom_line(op), "\n");
  return out + "}\n";
}

}  // namespace assay::ir
