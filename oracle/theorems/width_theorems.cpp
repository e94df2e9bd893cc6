// A theorem about the widths in each quantized form of each op, from the program that it records.
#include <algorithm>

#include "oracle/lane/bit_vectors.h"
#include "oracle/lane/width_proof.h"
#include "oracle/theorems/theorem.h"
#include "reference/frame/features.h"
#include "reference/interpreter/example.h"
#include "reference/interpreter/interpreter.h"
#include "reference/registry/registry.h"

namespace assay::smt {
namespace {

bool is_quantized(const frame::Form& form) {
  return std::ranges::any_of(form.slots, &frame::Slot::is_quantized);
}

// Others only convert a level to a float, or pass it through a function of the math library.
bool computes_in_integers(const OpDescriptor& op, const frame::Form& form) {
  const frame::Program program = frame::Computation(frame::example_of(op, form)).program();
  const auto is_integer = [](const frame::Node& node) {
    return !is_given(node) && !node.type.is_float();
  };
  const bool rounds_a_float =
      std::ranges::count(program.nodes, frame::Operation::to_integer, &frame::Node::operation) > 0;
  return std::ranges::any_of(program.nodes, is_integer) &&
         (program.alternative == frame::kNoNode || !rounds_a_float);
}

// One for each output.
std::vector<Widths> widths_in(const OpDescriptor& op, const frame::Form& form) {
  const bool may_overflow =
      std::ranges::count(op.declared->features, frame::kOverflow.name, &Feature::name) > 0;
  const Case example = frame::example_of(op, form);
  std::vector<Widths> all;
  for (std::size_t output = 0; output < example.output_count(); ++output)
    all.push_back(widths_of(frame::Computation(example, output).program(), may_overflow));
  return all;
}

// The slip is to claim one bit too few of the first value that is computed. Its operands are
// independent, so its bounds are reached.
Widths with_a_slip(Widths widths) {
  const frame::Program& program = widths.program;
  const std::vector<frame::Interval> bounds = bounds_of(widths).narrowed;
  for (frame::NodeId id = 0; id < program.size(); ++id) {
    const auto width = static_cast<int>(signed_width(bounds[id]));
    if (is_given(program[id]) || program[id].type.is_float() || width < 3) continue;
    widths.claimed.push_back({program.behind(id), ElementType::signless(width - 1)});
    break;
  }
  return widths;
}

Theorem theorem_of(std::string id, std::string statement, std::vector<Widths> all) {
  return {std::move(id), std::move(statement), [all = std::move(all)](Argument& p) {
            if (all.empty()) p.conclude(Proof::unknown);
            for (const Widths& widths : all) {
              p.conclude(prove_widths(p.context(), p.solver(),
                                      p.slip() == 0 ? widths : with_a_slip(widths), p.id()));
            }
          }};
}

// The weakest that holds of every output.
std::string statement_of(const std::vector<Widths>& all) {
  bool assumes_marks = false;
  bool claims_marks = false;
  std::optional<frame::Value> terms;
  int rest = 0;
  for (const Widths& widths : all) {
    const auto nodes_that = [&](frame::Operation operation) {
      return std::ranges::count(widths.program.nodes, operation, &frame::Node::operation);
    };
    assumes_marks = assumes_marks || !widths.assumed.empty();
    claims_marks = claims_marks || nodes_that(frame::Operation::fits) > std::ssize(widths.assumed);
    if (nodes_that(frame::Operation::sum) + nodes_that(frame::Operation::count) > 0)
      terms = std::min(terms.value_or(widths.terms), widths.terms);
    rest = std::max(rest, widths.rest.width());
  }
  std::string statement;
  if (claims_marks)
    statement = text("the ", assumes_marks ? "other " : "", "marked values fit their types, and ");
  const std::string_view other = claims_marks || assumes_marks ? "other " : "";
  statement += rest == 32 ? text("all ", other, "integers fit int32")
                          : text("all ", other, "named steps fit int32, the rest int", rest);
  return text("if the parameters are within their declared ranges",
              terms ? text(" and a sum has at most ", static_cast<int>(*terms), " terms") : "",
              assumes_marks ? " and the values marked as 32 bits fit (no overflow)" : "", ", then ",
              statement);
}

Theorem theorem_of(const OpDescriptor& op, const frame::Form& form) {
  std::string id = text(op.name, ".", op.declared->label_of(form));
  if (!form.path.name.empty()) id += text(".", form.path.name);
  std::ranges::replace(id, ' ', '_');
  std::vector<Widths> all = widths_in(op, form);
  std::string statement = statement_of(all);
  return theorem_of(std::move(id), std::move(statement), std::move(all));
}

// SUB's forms on one path. These statements are fixed, so whatever the marks say, they also
// claim that the results of one operation fit `type`, and that all else fits int32.
std::vector<Widths> widths_in_sub(std::string_view path, frame::Operation operation,
                                  ElementType type) {
  const OpDescriptor& op = find_op(all_ops(), "tfl.sub");
  std::vector<Widths> all;
  for (const frame::Form& form : op.declared->forms) {
    if (!is_quantized(form) || form.path.name != path) continue;
    Widths widths = widths_in(op, form).at(0);
    widths.assumed.clear();
    for (frame::NodeId id = 0; id < widths.program.size(); ++id) {
      const frame::Node& node = widths.program[id];
      if (!node.is_alias())
        widths.claimed.push_back({id, node.operation == operation ? type : kI32});
    }
    all.push_back(std::move(widths));
  }
  return all;
}

}  // namespace

std::vector<Theorem> sub_theorems() {
  return {
      theorem_of("T3",
                 "in quantized SUB's general path, products fit int64 and all else fits int32, "
                 "if the output ratio is below 1 and the parameters are within their declared "
                 "ranges",
                 widths_in_sub("", frame::Operation::multiply, kI64)),
      theorem_of("T4",
                 "in SUB's power-of-two path, the shifted operands fit int16, if the parameters "
                 "are within their declared ranges",
                 widths_in_sub("power of two", frame::Operation::round_shift, kI16))};
}

std::vector<Theorem> width_theorems() {
  std::vector<Theorem> all;
  for (const OpDescriptor* op : all_ops()) {
    if (!op->declared) continue;
    for (const frame::Form& form : op->declared->forms) {
      if (!is_quantized(form) || !computes_in_integers(*op, form)) continue;
      // Forms that share a name differ only in the type of an index.
      Theorem own = theorem_of(*op, form);
      if (std::ranges::count(all, own.id, &Theorem::id) == 0) all.push_back(std::move(own));
    }
  }
  return all;
}

}  // namespace assay::smt
