#include "vectors/functions/rewrites.h"

#include <algorithm>
#include <set>

#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "reference/ops/mlir/function/descriptor.h"
#include "vectors/functions/draft.h"

namespace assay::ir {
namespace {

using terms::Number;

Block& body_of(Operation& function) { return function.regions[0][0]; }
const Block& body_of(const Operation& function) { return function.regions[0][0]; }

Operation constant_op(const std::string& name, const Type& type,
                      const std::vector<Number>& elements) {
  return {"arith.constant", {}, {{name, type}}, {{"value", constant_text(elements, type)}}};
}

Operation returning(Operation function, std::vector<Operation> more, const Value& result) {
  std::vector<Operation>& ops = body_of(function).operations;
  ops.back().operands = {result};
  ops.insert(ops.end() - 1, more.begin(), more.end());
  return function;
}

// The ops define the new value from new arguments alone.
Operation replacing(Operation function, const Value& old, const Value& fresh,
                    std::vector<Operation> ops = {}, const std::vector<Value>& arguments = {}) {
  Block& body = body_of(function);
  for (Operation& op : body.operations)
    std::ranges::replace_if(
        op.operands, [&](const Value& use) { return use.name == old.name; }, fresh);
  body.operations.insert(body.operations.begin(), ops.begin(), ops.end());
  body.arguments.insert(body.arguments.end(), arguments.begin(), arguments.end());
  return function;
}

std::vector<affine::Expr> simpler_expressions(const affine::Expr& expr) {
  if (expr.is_leaf()) return {};
  std::vector simpler{expr.lhs(), expr.rhs()};
  for (const affine::Expr& lhs : simpler_expressions(expr.lhs()))
    simpler.emplace_back(expr.kind(), lhs, expr.rhs());
  for (const affine::Expr& rhs : simpler_expressions(expr.rhs()))
    simpler.emplace_back(expr.kind(), expr.lhs(), rhs);
  return simpler;
}

class Simplifier {
 public:
  Simplifier(const Operation& function, const Observed& observed)
      : function_(function), observed_(observed) {}

  std::vector<Operation> all() && {
    const Block& body = body_of(function_);
    for (std::size_t position = 0; position + 1 < body.operations.size(); ++position) {
      const Operation& op = body.operations[position];
      for (const Value& result : op.operands.empty() ? std::vector<Value>{} : op.results) {
        found_.push_back(returning(function_, {}, result));
        do_without(op, result);
        observe(result);
      }
      simplify_properties(position);
    }
    for (std::size_t lane = 0; lane < 4; ++lane) take_one_element(lane);
    for (Operation& one : found_) one = tidied(std::move(one));
    return std::move(found_);
  }

 private:
  std::vector<Number> seen_in(const Value& value) const {
    const auto found = observed_.find(value.name);
    return found == observed_.end() ? std::vector<Number>{1} : found->second;
  }

  void do_without(const Operation& op, const Value& result) {
    const Type& type = result.type;
    const Value fresh{"%new", type};
    found_.push_back(replacing(function_, result, fresh, {}, {fresh}));
    const Operation same = constant_op("%seen", type, seen_in(result));
    found_.push_back(replacing(function_, result, same.results[0], {same}));
    for (const Value& operand : op.operands) {
      if (operand.type == type) found_.push_back(replacing(function_, result, operand));
    }
    if (!type.is_scalar() || type.element.is_float() || observed_.empty()) return;
    const Number mask = terms::all_ones(type.element.width);
    const Number seen = seen_in(result)[0];
    const Value condition{"%condition", Type::named("i1")};
    for (const Number& end :
         std::array<Number, 6>{0, seen + 1, seen - 1, mask, mask / 2, mask / 2 + 1}) {
      const Operation other = constant_op("%other", type, {end & mask});
      const Operation range{
          "arith.select", {condition, same.results[0], other.results[0]}, {fresh}};
      found_.push_back(replacing(function_, result, fresh, {same, other, range}, {condition}));
    }
  }

  // If a pass has a wrong range for it, a comparison shows that as well as any later op.
  void observe(const Value& value) {
    if (value.type.element.is_float() || observed_.empty()) return;
    const Value truth{"%truth", value.type.with(Scalar::integer(1))};
    for (const std::int64_t predicate : {0, 2, 4, 6, 8}) {
      const Operation bound = constant_op("%bound", value.type, seen_in(value));
      found_.push_back(returning(function_,
                                 {bound,
                                  {"arith.cmpi",
                                   {value, bound.results[0]},
                                   {truth},
                                   {{"predicate", text(predicate, " : i64")}}}},
                                 truth));
    }
  }

  void simplify_properties(std::size_t position) {
    const Operation& op = body_of(function_).operations[position];
    for (std::size_t i = 0; i < op.properties.size(); ++i) {
      const auto edited = [&]() -> Properties& {
        return body_of(found_.emplace_back(function_)).operations[position].properties;
      };
      const auto& [name, value] = op.properties[i];
      if (name == "overflowFlags" || name == "fastmath" || name == "isExact" ||
          name == "roundingmode" || name == "disjoint") {
        Properties& properties = edited();
        properties.erase(properties.begin() + static_cast<std::ptrdiff_t>(i));
      }
      for (const int plain : {0, 1}) {
        if (op.name == "arith.constant")
          edited()[i].value = constant_text({plain}, op.results[0].type);
      }
      if (name != "map") continue;
      const affine::Map map = std::get<affine::Parsed>(affine::parse(value)).map;
      const auto offer = [&](const std::vector<affine::Expr>& results) {
        edited()[i].value = text("affine_map<", to_text(map.with(results)), ">");
      };
      for (std::size_t result = 0; result < map.results.size(); ++result) {
        std::vector results = map.results;
        for (const affine::Expr& simpler : simpler_expressions(map.results[result])) {
          results[result] = simpler;
          offer(results);
        }
        results.erase(results.begin() + static_cast<std::ptrdiff_t>(result));
        if (!results.empty()) offer(results);
      }
    }
  }

  void take_one_element(std::size_t lane) {
    Operation scalar = function_;
    bool has_the_lane = false;
    const auto flatten = [&](std::vector<Value>& values) {
      for (Value& one : values) {
        has_the_lane = has_the_lane || (!one.type.is_scalar() && lane < one.type.count());
        one.type = Type::of(one.type.element);
      }
    };
    flatten(body_of(scalar).arguments);
    for (Operation& op : body_of(scalar).operations) {
      if (op.name.starts_with("vector.")) return;
      flatten(op.operands);
      flatten(op.results);
      if (op.name != "arith.constant") continue;
      const std::vector<Number> elements =
          read_constant(*op.property("value"), op.results[0].type.element).value();
      op = constant_op(op.results[0].name, op.results[0].type, {elements[lane % elements.size()]});
    }
    if (has_the_lane) found_.push_back(std::move(scalar));
  }

  const Operation& function_;
  const Observed& observed_;
  std::vector<Operation> found_;
};

void mutate_in_place(Draft& draft, Operation& op, const std::vector<Value>& earlier) {
  Random& random = draft.random;
  const OpDefinition* definition = find_definition(op.name);
  if (op.name == "arith.constant") {
    op = constant_op(op.results[0].name, op.results[0].type,
                     {edge_value(random, op.results[0].type.element)});
  } else if (definition->form != Form::own && !random.one_in(3)) {
    for (const bool changes = random.one_in(2); changes;) {
      const OpDefinition& other = all_definitions()[random.below(all_definitions().size())];
      if (other.form != definition->form || other.name[0] != op.name[0]) continue;
      definition = &other;
      break;
    }
    op.name = definition->name;
    op.properties = draft.properties_for(*definition, op.operands[0].type.element);
  } else if (!op.operands.empty() && !earlier.empty()) {
    Value& use = op.operands[random.below(op.operands.size())];
    for (int tries = 0; tries < 8; ++tries) {
      if (const Value other = random.pick(earlier); other.type == use.type) use = other;
    }
  }
}

}  // namespace

Operation tidied(Operation function) {
  Block& body = body_of(function);
  std::set<std::string> used;
  const auto is_used = [&](const Value& value) { return used.contains(value.name); };
  std::vector<Operation> kept;
  std::ranges::reverse(body.operations);
  for (Operation& op : body.operations) {
    if (!kept.empty() && std::ranges::none_of(op.results, is_used)) continue;
    for (const Value& operand : op.operands) used.insert(operand.name);
    kept.push_back(std::move(op));
  }
  std::ranges::reverse(kept);
  std::erase_if(body.arguments, std::not_fn(is_used));
  std::map<std::string, std::string> names;
  for (std::size_t i = 0; i < body.arguments.size(); ++i)
    body.arguments[i].name = names[body.arguments[i].name] = text("%arg", i);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    std::vector<Value>& results = kept[i].results;
    for (Value& operand : kept[i].operands) operand.name = names.at(operand.name);
    for (std::size_t k = 0; k < results.size(); ++k)
      results[k].name = names[results[k].name] =
          text("%", i, results.size() > 1 ? text("#", k) : "");
    kept[i].attributes.clear();
  }
  std::vector<Value> results = std::move(kept.back().operands);
  kept.pop_back();
  return function_of(std::move(body.arguments), std::move(kept), std::move(results));
}

std::vector<Operation> simpler_functions(const Operation& function, const Observed& observed) {
  return Simplifier(function, observed).all();
}

Words telling_ops(const Operation& function) {
  const std::vector<Operation>& ops = body_of(function).operations;
  std::set<std::string> constants;
  Words telling;
  for (std::size_t i = 0; i + 1 < ops.size(); ++i) {
    const Operation& op = ops[i];
    const auto is_constant = [&](std::size_t operand) {
      return constants.contains(op.operands[operand].name);
    };
    if (op.name == "arith.constant") {
      constants.insert(op.results[0].name);
      continue;
    }
    const bool clamps = (op.name.starts_with("arith.max") || op.name.starts_with("arith.min")) &&
                        op.name.ends_with('i') && is_constant(1);
    const bool is_a_range =
        clamps || (op.name == "arith.select" && is_constant(1) && is_constant(2));
    const bool is_returned =
        std::ranges::count(ops.back().operands, op.results[0].name, &Value::name) > 0;
    const bool shows_one = op.name == "arith.cmpi" && is_constant(1);
    if (is_returned ? !shows_one : !is_a_range) telling.push_back(op.name);
  }
  return telling;
}

Case with_function_mutated(Random& random, const Case& valid) {
  constexpr std::size_t kMostGrown = 40;
  Operation function = tidied(mlir::function::function_in(valid));
  Block& body = body_of(function);
  Draft draft(random, Mood::drawn(random), function);
  std::vector<Value> results = body.operations.back().operands;
  if (results.empty()) return valid;
  if (body.operations.size() > kMostGrown || (body.operations.size() > 1 && !random.one_in(3))) {
    const std::size_t position = random.below(body.operations.size() - 1);
    std::vector<Value> earlier = body.arguments;
    for (const Operation& op : std::span(body.operations).first(position))
      earlier.insert(earlier.end(), op.results.begin(), op.results.end());
    mutate_in_place(draft, body.operations[position], earlier);
    return mlir::function::case_of(tidied(std::move(function)));
  }
  Value& last = results[random.below(results.size())];
  for (int tries = 0; tries < 32 && last.type.container != Type::Container::other &&
                      last.type.element.width > 0 && last.type.count() <= 64;
       ++tries) {
    const std::optional<Value> next =
        draft.apply(all_definitions()[random.below(all_definitions().size())], last);
    if (!next) continue;
    last = *next;
    break;
  }
  return mlir::function::case_of(tidied(std::move(draft).finish(results)));
}

}  // namespace assay::ir
