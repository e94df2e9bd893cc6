// The steps to one element, as `explain` and reports show them.
#include <algorithm>
#include <functional>
#include <map>

#include "reference/interpreter/interpreter.h"
#include "reference/lane/evaluator.h"
#include "reference/lane/floats.h"
#include "reference/lane/formula.h"

namespace assay::frame {
namespace {

// The first few products that are not 0, which are all that a shrunk case has.
void note_products(Trace& trace, const Layout& layout, const Program& program, NodeId each,
                   const std::vector<Value>& values) {
  constexpr int kMostShown = 9;
  const std::vector<bool> needed = program.needed_by({each});
  std::map<std::size_t, Integers, std::greater<>> terms;  // by input, the weights first
  for (NodeId id = 0; id < program.size(); ++id) {
    if (needed[id] && program[id].operation == Operation::term)
      layout.terms(program[id].source, trace.lane, terms[program[id].source]);
  }
  const auto factors = [&](std::size_t i) {
    std::string line;
    for (const auto& [input, sources] : terms) {
      line += text(line.empty() ? "" : ", ", layout.origin(input, sources[i]), " = ",
                   layout.operand(input)->describe_lane(sources[i]));
    }
    return line;
  };
  int count = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0 && ++count <= kMostShown)
      trace.note(text("term ", count), describe_value(program[each], values[i]), factors(i));
  }
  if (count > kMostShown) trace.note("further terms", count - kMostShown, "that are not 0");
}

void note_element(Trace& trace, const Layout& layout, const Node& node) {
  const Tensor* x = layout.operand(node.source);
  const std::int64_t source = x ? layout.source(node.source, trace.lane) : kOutside;
  if (source == kOutside) {
    trace.note(node.name, 0, "there is none");
    return;
  }
  trace.note(node.name, x->describe_lane(source), layout.origin(node.source, source));
}

// A stage may do one thing for some elements, and another for the rest. The other is left out.
std::vector<bool> taken_nodes(const Program& program, const std::vector<Value>& values) {
  const Node& last = program[program.behind(program.result)];
  if (last.operation != Operation::select) return program.needed_by({program.result});
  std::vector<bool> taken = program.needed_by({last.of[values[last.of[0]] != 0 ? 1 : 2]});
  taken[program.result] = true;
  return taken;
}

}  // namespace

void note_steps(Trace& trace, const Computation& computation, const Program& program) {
  const Layout& layout = *computation.layout;
  const Pattern& pattern = *op_of(layout.test).pattern;
  const bool is_a_stage = pattern.kind() == Pattern::Kind::stages;
  const auto [values, terms] = snapshot(program, layout, trace.lane);
  const std::vector<bool> needed =
      is_a_stage ? taken_nodes(program, values) : program.needed_by({program.result});
  // An element that is only copied has no use for a ratio.
  if (!is_a_stage || std::ranges::any_of(terms, [](const auto& fold) { return !fold.empty(); })) {
    trace.steps.insert(trace.steps.end(), computation.recording.notes.begin(),
                       computation.recording.notes.end());
  }
  for (NodeId id = 0; id < program.size(); ++id) {
    if (needed[id] && program[id].operation == Operation::parameter)
      trace.note(program[id].name, describe_value(program[id], values[id]), "");
  }
  pattern.note(trace, layout);
  for (NodeId id = 0; id < program.size(); ++id) {
    if (needed[id] && program[id].operation == Operation::element)
      note_element(trace, layout, program[id]);
  }
  for (NodeId id = 0; id < program.size(); ++id) {
    const Node& node = program[id];
    if (!needed[id] || node.scope == Scope::term) continue;
    if (node.operation == Operation::count)
      trace.note(node.name, describe_value(node, values[id]), "");
    if (node.is_fold() && (is_a_stage || pattern.kind() == Pattern::Kind::contraction))
      note_products(trace, layout, program, node.of[0], terms[id]);
    if (node.operation == Operation::fsub)
      note_subtraction(trace, node.flushes, node.type, static_cast<Bits>(values[node.of[0]]),
                       static_cast<Bits>(values[node.of[1]]), node.rounding);
    if (node.operation != Operation::step) continue;
    const ElementType type =
        type_of(layout.test, *computation.form, op_of(layout.test).output(computation.output));
    trace.note(node.label(),
               id == program.result ? type.describe(static_cast<Bits>(values[id]) & type.mask())
                                    : describe_value(node, values[id]),
               formula_of(program, id, values));
  }
}

}  // namespace assay::frame
