#include "reference/ir/execution.h"

#include <algorithm>

namespace assay::ir {
namespace {

bool has_elements(const Type& type, bool is_uniform) {
  return type.container != Type::Container::other && (type.is_fixed || is_uniform);
}

bool is_empty(const Value& value) { return std::ranges::count(value.type.shape, 0) > 0; }

bool is_a_dynamic_tensor(const Value& value) {
  return value.type.container == Type::Container::tensor && !value.type.is_fixed;
}

bool treats_elements_alike(const Operation& op) {
  if (std::ranges::any_of(op.operands, is_empty)) return false;
  const OpDefinition* definition = find_definition(op.name);
  if (!definition || definition->form != Form::own) return true;
  if (op.name == "arith.constant") {
    const std::string* value = op.property("value");
    return !value || !value->starts_with("dense<[");
  }
  if (op.name == "vector.broadcast")
    return op.operands.size() == 1 && op.operands[0].type.is_scalar();
  return !op.name.starts_with("vector.");
}

class Executor {
 public:
  Executor(World& world, Inputs& inputs, Side side, const Amend& amend)
      : world_(world), inputs_(inputs), amend_(amend), done_{.effects = {side}} {}

  Execution run(const Operation& function, std::vector<Elements> arguments) && {
    const Block& entry = function.regions.at(0).at(0);
    for (std::size_t i = 0; i < entry.arguments.size(); ++i)
      define(entry.arguments[i], nullptr, std::move(arguments.at(i)));
    run_block(function, entry, true);
    for (const Block& other : std::span(function.regions[0]).subspan(1)) run_apart(function, other);
    return std::move(done_);
  }

 private:
  void define(const Value& value, const Operation* op, Elements elements, bool is_free = false) {
    scope_[value.name] =
        &done_.values.emplace_back(Definition{&value, op, std::move(elements), is_free});
  }

  void define_as_free(const std::vector<Value>& values, const Operation& op) {
    for (std::size_t i = 0; i < values.size(); ++i)
      define(values[i], &op, inputs_.of(done_.events.size() - 1, i, values[i].type), true);
  }

  std::vector<const Elements*> operands_of(const Operation& op) const {
    std::vector<const Elements*> operands;
    for (const Value& use : op.operands) {
      const auto found = scope_.find(use.name);
      if (found == scope_.end() || found->second->value->type != use.type)
        throw Unmodelled{
            text(op.name, " uses ", use.name, " before it is defined as ", use.type.text)};
      operands.push_back(&found->second->elements);
    }
    return operands;
  }

  Event& note(Event::Kind kind, const Operation& op, const Block& block, bool always_happens) {
    return done_.events.emplace_back(
        Event{kind, &op, &block, {}, done_.effects.is_undefined, always_happens});
  }

  // It may never run, so its undefined behaviour excuses nothing outside it.
  void run_apart(const Operation& holder, const Block& block) {
    const Term before = done_.effects.is_undefined;
    note(Event::Kind::block, holder, block, false);
    define_as_free(block.arguments, holder);
    run_block(holder, block, false);
    done_.effects.is_undefined = before;
  }

  void run_block(const Operation& holder, const Block& block, bool always_happens) {
    for (const Operation& op : block.operations) {
      std::vector<const Elements*> operands = operands_of(op);
      std::optional<std::string> why_opaque = run_modelled(holder, op, operands);
      if (!why_opaque) continue;
      Event& event = note(Event::Kind::operation, op, block, always_happens);
      event.operands = std::move(operands);
      event.why_opaque = std::move(*why_opaque);
      define_as_free(op.results, op);
      for (const Region& region : op.regions) {
        for (const Block& inner : region) run_apart(op, inner);
      }
    }
    note(Event::Kind::end_of_block, holder, block, always_happens);
  }

  // Why it could not, if it could not.
  std::optional<std::string> run_modelled(const Operation& holder, const Operation& op,
                                          const std::vector<const Elements*>& operands) {
    const OpDefinition* definition = find_definition(op.name);
    if (!definition) return "";
    if (holder.name == "vector.mask") return "it is masked";
    if (definition->can_be_undefined && std::ranges::any_of(op.operands, is_a_dynamic_tensor))
      return "its tensors may be empty";
    Effects own{done_.effects.side};
    try {
      Step step(world_, own, op, operands);
      Results results = apply(*definition, step);
      for (std::size_t i = 0; i < results.size(); ++i) {
        if (amend_) amend_(op.results[i], results[i]);
        define(op.results[i], &op, std::move(results[i]));
      }
    } catch (Unmodelled& unmodelled) {
      return std::move(unmodelled.why);
    }
    Effects& all = done_.effects;
    all.is_undefined = all.is_undefined || own.is_undefined;
    all.may_be_undefined = all.may_be_undefined || own.may_be_undefined;
    all.is_unvouched = all.is_unvouched || own.is_unvouched;
    all.hazards.insert(all.hazards.end(), own.hazards.begin(), own.hazards.end());
    for (const auto& [point, holds] : own.open_points)
      all.open_points[point] = all.open_points[point] || holds;
    return std::nullopt;
  }

  World& world_;
  Inputs& inputs_;
  const Amend& amend_;
  Execution done_;
  std::unordered_map<std::string_view, const Definition*> scope_;
};

}  // namespace

std::optional<std::string> why_too_large(const Operation& function, bool is_uniform) {
  std::size_t operations = 0;
  std::size_t elements = 0;
  const auto count = [&](const std::vector<Value>& values) {
    for (const Value& value : values)
      elements += is_uniform ? 1 : std::min(value.type.count(), kMostElements + 1);
  };
  walk(function, [&](const Operation& op) {
    ++operations;
    count(op.results);
    for (const Region& region : op.regions) {
      for (const Block& block : region) count(block.arguments);
    }
  });
  if (operations > kMostOperations)
    return text("it has ", operations, " ops, and the limit is ", kMostOperations);
  if (elements > kMostElements)
    return text("its values have more than ", kMostElements,
                " elements in all, which is the limit");
  return std::nullopt;
}

bool is_uniform(const Operation& function) {
  bool holds = true;
  walk(function, [&](const Operation& op) { holds = holds && treats_elements_alike(op); });
  return holds;
}

bool are_uniform(const Operation& original, const Operation& result) {
  return *original.property("function_type") == *result.property("function_type") &&
         is_uniform(original) && is_uniform(result);
}

bool has_only_known_ops(const Operation& function) {
  if (!is_function(function) || function.regions[0].size() != 1) return false;
  const std::vector<Operation>& body = function.regions[0][0].operations;
  return !body.empty() && body.back().name == "func.return" &&
         std::all_of(body.begin(), body.end() - 1,
                     [](const Operation& op) { return find_definition(op.name) != nullptr; });
}

Elements Inputs::of(std::size_t event, std::size_t position, const Type& type) {
  const auto [entry, is_new] = values_.try_emplace({event, position, type.text});
  if (!is_new) return entry->second;
  const bool is_modelled = has_elements(type, world_.is_uniform);
  const FloatFormat* format = is_modelled ? type.element.format : nullptr;
  const std::size_t count = is_modelled && !world_.is_uniform ? type.count() : 1;
  for (std::size_t i = 0; i < count; ++i) {
    Term bits = world_.graph.variable(is_modelled ? world_.width_of(type.element) : 64, format);
    if (type.element.width == 0) bits = bits.like(0);
    const Term is_poison = world_.graph.variable(1, nullptr, true);
    entry->second.push_back({format ? canonical(bits, *format) : bits, is_poison});
    if (event != kArguments) events_.insert({{bits.id(), event}, {is_poison.id(), event}});
  }
  return entry->second;
}

void Inputs::fix_as(const Inputs& other, terms::Valuation& point) {
  for (const auto& [key, elements] : other.values_) {
    Elements& fixed = values_[key];
    for (const Element& one : elements)
      fixed.push_back({world_.graph.constant(one.bits.width(), point(one.bits)),
                       point.holds(one.is_poison) ? 1 : 0});
  }
}

std::size_t Inputs::event_of(terms::TermId variable) const {
  const auto found = events_.find(variable);
  return found == events_.end() ? kArguments : found->second;
}

std::vector<Elements> free_arguments(Inputs& inputs, const Operation& function) {
  std::vector<Elements> arguments;
  for (const Value& one : function.regions.at(0).at(0).arguments)
    arguments.push_back(inputs.of(Inputs::kArguments, arguments.size(), one.type));
  return arguments;
}

Execution execute(World& world, Inputs& inputs, const Operation& function, Side side,
                  std::vector<Elements> arguments, const Amend& amend) {
  return Executor(world, inputs, side, amend).run(function, std::move(arguments));
}

}  // namespace assay::ir
