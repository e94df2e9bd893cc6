// The steps to one element, as `explain` and reports show them.
#include "reference/interpreter/interpreter.h"
#include "reference/lane/evaluator.h"
#include "reference/lane/floats.h"
#include "reference/lane/formula.h"

namespace assay::frame {
namespace {

// The first few products that are not 0, which are all that a shrunk case has.
void note_products(Trace& trace, const Layout& layout, const Node& each,
                   const std::vector<Value>& values) {
  constexpr int kMostShown = 9;
  std::array<Integers, 2> terms;
  for (std::size_t input = 0; input < terms.size(); ++input)
    layout.terms(input, trace.lane, terms[input]);
  const auto factor = [&](std::size_t input, std::size_t i) {
    return text(layout.origin(input, terms[input][i]), " = ",
                layout.operand(input)->describe_lane(terms[input][i]));
  };
  int count = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0 && ++count <= kMostShown)
      trace.note(text("term ", count), describe_value(each, values[i]),
                 text(factor(1, i), ", ", factor(0, i)));
  }
  if (count > kMostShown) trace.note("further terms", count - kMostShown, "that are not 0");
}

void note_element(Trace& trace, const Layout& layout, const Node& node) {
  const Tensor* x = layout.operand(node.source);
  const std::int64_t source = x ? layout.source(node.source, trace.lane) : kOutside;
  if (source == kOutside) return trace.note(node.name, 0, "there is none");
  trace.note(node.name, x->describe_lane(source), layout.origin(node.source, source));
}

}  // namespace

void note_steps(Trace& trace, const Computation& computation, const Program& program) {
  const Layout& layout = *computation.layout;
  const Pattern& pattern = *op_of(layout.test).pattern;
  const std::vector<bool> needed = program.needed_by({program.result});
  const auto [values, terms] = snapshot(program, layout, trace.lane);
  trace.steps.insert(trace.steps.end(), computation.recording.notes.begin(),
                     computation.recording.notes.end());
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
    if (node.is_fold() && pattern.kind() == Pattern::Kind::contraction)
      note_products(trace, layout, program[node.of[0]], terms[id]);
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
