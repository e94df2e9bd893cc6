#include "oracle/refinement/counterexample.h"

#include <algorithm>

#include "reference/ir/custom_form.h"
#include "reference/ir/print.h"

namespace assay::ir {
namespace {

std::optional<terms::Number> number_in(const Element& element) {
  terms::Valuation usual({});
  return usual.holds(element.is_poison) ? std::nullopt : std::optional(usual(element.bits));
}

// The width of index is not always 64.
std::string element_text(const Element& element, Scalar type) {
  if (!type.is_float()) type.width = element.bits.width();
  const std::optional<terms::Number> number = number_in(element);
  return number ? describe(*number, type) : "poison";
}

std::string_view undefined_at(const Execution& run, const Operation* op) {
  const auto is_met = [&](const Hazard& one) {
    return (!op || one.op == op) && terms::Valuation({}).holds(one.holds);
  };
  const auto found = std::ranges::find_if(run.effects.hazards, is_met);
  return found == run.effects.hazards.end() ? "" : found->what;
}

std::string code_of(const Definition& defined) {
  const Operation* op = defined.op;
  if (!op ||
      (defined.is_free && std::ranges::count(op->results, defined.value->name, &Value::name) == 0))
    return declarations_text({*defined.value});
  return defined.is_free
             ? text(results_text(*op), "\"", op->name, "\"(", names_text(op->operands), ")")
             : custom_line(*op);
}

std::vector<TraceLine> trace_of(const Execution& run) {
  std::vector<TraceLine> lines;
  for (const Definition& defined : run.values) {
    if (std::string code = code_of(defined); lines.empty() || lines.back().code != code) {
      if (!lines.empty() && !lines.back().undefined.empty()) break;
      lines.push_back({std::move(code),
                       !defined.op || defined.is_free,
                       {},
                       defined.op ? undefined_at(run, defined.op) : ""});
    }
    TracedValue& traced = lines.back().values.emplace_back(TracedValue{*defined.value, {}});
    if (traced.value.type.element.is_index())
      traced.value.type.element.width =
          defined.elements.empty() ? 64 : defined.elements[0].bits.width();
    for (const Element& element : defined.elements) traced.elements.push_back(number_in(element));
  }
  return lines;
}

std::string difference_at(const Comparison& replay, const Obligation& broken) {
  if (broken.symptom == Symptom::undefined_behaviour)
    return text("the result has undefined behaviour, as ", undefined_at(replay.after(), nullptr),
                ", and the original has none");
  const Event& event = replay.before().events[broken.event];
  const Type& type = event.op->operands[broken.operand].type;
  std::string place = text("operand ", broken.operand, " of ", event.op->name);
  if (returns(event))
    place = event.operands.size() == 1 ? "the result" : text("result ", broken.operand);
  if (!type.shape.empty() && !replay.is_uniform())
    place = text("element ", index_of(broken.lane, type.shape), " of ", place);
  std::string now = element_text(broken.result, type.element);
  const std::string was = element_text(broken.original, type.element);
  if (now == was)
    now =
        terms::Valuation({}).holds(broken.result.is_any_nan) ? "any NaN" : "a zero of either sign";
  return text(place, " is ", was, ", and becomes ", now);
}

}  // namespace

std::string TracedValue::text() const {
  constexpr std::size_t kMostShown = 32;
  Words items;
  for (const auto& number : std::span(elements).first(std::min(elements.size(), kMostShown)))
    items.push_back(number ? describe(*number, value.type.element) : "poison");
  if (value.type.container == Type::Container::other) return "some value, number " + items[0];
  if (value.type.is_scalar() || items.empty()) return listed(items, std::identity());
  if (std::ranges::count(elements, elements[0]) == std::ssize(elements)) return "all " + items[0];
  if (elements.size() > kMostShown)
    return assay::text("[", listed(items, std::identity()), ", ...]");
  return nested_text(items, value.type.shape);
}

std::string Counterexample::summary() const {
  constexpr std::size_t kMostInputs = 12;
  Words inputs;
  for (const TraceLine& line : before) {
    for (const TracedValue& one : line.values) {
      if (line.is_input && one.value.type.container != Type::Container::other)
        inputs.push_back(text(one.value.name, " = ", one.text()));
    }
  }
  if (inputs.size() > kMostInputs) {
    inputs.resize(kMostInputs);
    inputs.emplace_back("...");
  }
  return inputs.empty() ? difference
                        : text("at ", listed(inputs, std::identity()), ": ", difference);
}

Counterexample counterexample_of(const Comparison& replay, const Obligation& broken) {
  return {broken.symptom, difference_at(replay, broken), trace_of(replay.before()),
          trace_of(replay.after())};
}

}  // namespace assay::ir
