#include "oracle/lane/width_proof.h"

#include <algorithm>
#include <set>

#include "oracle/lane/bit_vectors.h"
#include "reference/core/text.h"
#include "reference/lane/intervals.h"

namespace assay::smt {
namespace {

class WidthProof {
 public:
  WidthProof(z3::context& context, Solver& solver, const Widths& widths, std::string_view name)
      : context_(context),
        solver_(solver),
        widths_(widths),
        program_(widths.program),
        bounds_(bounds_of(widths)),
        name_(name) {}

  Proof verdict() {
    if (!widths_.pieces.empty() && !pieces_cover_their_node()) return Proof::unknown;
    for (NodeBounds& of_a_piece : bounds_by_piece(widths_)) {
      bounds_ = std::move(of_a_piece);
      if (const Proof part = verdict_within_bounds(); part != Proof::proved) return part;
    }
    return Proof::proved;
  }

 private:
  // The terms of one fold may lie in different pieces, so a split of them would prove nothing.
  bool pieces_cover_their_node() {
    const z3::expr x = context_.int_const("x");
    z3::expr is_in_one = context_.bool_val(false);
    for (const frame::Interval& piece : widths_.pieces)
      is_in_one = is_in_one || lies_within(x, piece);
    return program_[widths_.split].scope != frame::Scope::term &&
           confirms(z3::implies(lies_within(x, bounds_.narrowed[widths_.split]), is_in_one));
  }

  Proof verdict_within_bounds() {
    for (frame::NodeId id = 0; id < program_.size(); ++id) {
      // Assumptions that nothing keeps would prove anything.
      if (bounds_.narrowed[id].low > bounds_.narrowed[id].high) return Proof::unknown;
    }
    for (frame::NodeId id = 0; id < program_.size(); ++id) {
      if (!is_given(program_[id]) && !confirms(bound_follows(id))) return Proof::unknown;
      for (const Fit& fit : widths_.claimed) {
        if (fit.node == id && !confirms(fit_follows(fit)))
          return is_refuted(fit) ? Proof::refuted : Proof::unknown;
      }
    }
    return Proof::proved;
  }

  // Z3 shares equal formulas, so a step that recurs with the same bounds is asked once.
  bool confirms(const z3::expr& claim) {
    if (confirmed_.contains(claim.id())) return true;
    if (solver_.prove(claim, name_) != Proof::proved) return false;
    confirmed_.insert(claim.id());
    kept_alive_.push_back(claim);
    return true;
  }

  z3::expr fit_follows(const Fit& fit) {
    const z3::expr x = context_.int_const("x");
    return z3::implies(lies_within(x, bounds_.narrowed[fit.node]),
                       lies_within(x, frame::range_of(fit.type)));
  }

  // Products and quotients are far quicker over integers than bit by bit.
  z3::expr bound_follows(frame::NodeId id) {
    using enum frame::Operation;
    const frame::Node& node = program_[id];
    const frame::Interval& bound = bounds_.computed[id];
    const bool over_integers = node.is_alias() || node.is_fold() || node.operation == multiply ||
                               node.operation == round_divide;
    std::vector<z3::expr> operands;
    z3::expr given = context_.bool_val(true);
    for (const frame::NodeId operand : node.of) {
      if (operand == frame::kNoNode) continue;
      const std::string name = text("operand", operands.size());
      const frame::Interval& range = bounds_.narrowed[operand];
      operands.push_back(over_integers ? context_.int_const(name.c_str())
                                       : exact_unknown(context_, name, range));
      given = given && lies_within(operands.back(), range);
    }
    const z3::expr& a = operands[0];
    switch (node.operation) {
      case step:
      case fits: return z3::implies(given, lies_within(a, bound));
      case multiply: return z3::implies(given, lies_within(a * operands[1], bound));
      case round_divide: return z3::implies(given, quotient_stays(node, a, operands[1], bound));
      case sum: return z3::implies(given, sum_stays(a, bounds_.narrowed[node.of[0]], bound));
      // It is one of its terms, or 0.
      case greatest:
        return z3::implies(given, lies_within(a, bound) && lies_within(context_.int_val(0), bound));
      default:
        return z3::implies(given, lies_within(encode_operation(program_, node, operands), bound));
    }
  }

  z3::expr quotient_stays(const frame::Node& node, const z3::expr& a, const z3::expr& b,
                          const frame::Interval& bound) {
    const z3::expr floor = context_.int_const("floor");
    const z3::expr divisor = context_.int_const("divisor");
    const z3::expr quotient = rounded_quotient(floor, a - divisor * floor, divisor, node.rounds);
    return z3::implies(
        divisor == z3::ite(b < 1, context_.int_val(1), b) && is_quotient(floor, a, divisor),
        lies_within(quotient, bound));
  }

  // By induction, a sum of k terms is within k times their bounds. That covers each partial sum.
  z3::expr sum_stays(const z3::expr& term, const frame::Interval& each,
                     const frame::Interval& bound) {
    const z3::expr k = context_.int_const("k");
    const z3::expr partial = context_.int_const("partial");
    const z3::expr low = exact_integer(context_, each.low);
    const z3::expr high = exact_integer(context_, each.high);
    const auto is_sum_of = [&](const z3::expr& total, const z3::expr& terms) {
      return terms * low <= total && total <= terms * high;
    };
    return z3::implies(lies_within(k, {0, widths_.terms}) && is_sum_of(partial, k),
                       is_sum_of(partial + term, k + 1) && lies_within(partial, bound));
  }

  // The search is far quicker if what only the assumptions read is held near 0. Often the greatest
  // operands will do, which needs no search.
  bool is_refuted(const Fit& fit) {
    const std::vector<bool> own = program_.needed_by(std::vector{fit.node});
    return has_counterexample(fit, own, /*at_the_top=*/true) || has_counterexample(fit, own) ||
           (!widths_.assumed.empty() &&
            has_counterexample(fit, std::vector(program_.size(), true)));
  }

  // It tries only folds whose terms are all equal, so finding none proves nothing.
  bool has_counterexample(const Fit& fit, const std::vector<bool>& may_vary,
                          bool at_the_top = false) {
    const Solver::Scope scope(solver_);
    std::vector<frame::NodeId> roots{fit.node};
    for (const Fit& assumed : widths_.assumed) roots.push_back(assumed.node);
    const std::vector<bool> needed = program_.needed_by(roots);
    const z3::expr terms = any_within("count", {1, widths_.terms});
    std::vector<z3::expr> values;
    for (frame::NodeId id = 0; id < program_.size(); ++id) {
      const auto [low, high] = bounds_.computed[id];
      if (!needed[id]) {
        values.emplace_back(context_);
      } else if ((at_the_top || !may_vary[id]) && is_given(program_[id]) &&
                 program_[id].operation != frame::Operation::count) {
        values.push_back(
            exact_number(context_, may_vary[id] ? high : std::clamp<frame::Value>(0, low, high)));
      } else {
        values.push_back(value_of(id, values, terms));
      }
    }
    for (const Fit& assumed : widths_.assumed)
      solver_.assume(lies_within(values[assumed.node], frame::range_of(assumed.type)));
    return solver_.prove(lies_within(values[fit.node], frame::range_of(fit.type)), name_) ==
           Proof::refuted;
  }

  z3::expr value_of(frame::NodeId id, const std::vector<z3::expr>& before, const z3::expr& terms) {
    using enum frame::Operation;
    const frame::Node& node = program_[id];
    if (node.operation == count) return terms;
    if (is_given(node)) return any_within(text("node", id), bounds_.computed[id]);
    const z3::expr& a = before[node.of[0]];
    if (node.operation == greatest) return a;
    if (node.operation == sum) return encode_operation(program_, {multiply}, {a, terms});
    std::vector<z3::expr> operands;
    for (const frame::NodeId operand : node.of) {
      if (operand != frame::kNoNode) operands.push_back(before[operand]);
    }
    return encode_operation(program_, node, operands);
  }

  z3::expr any_within(const std::string& name, const frame::Interval& range) {
    const z3::expr x = exact_unknown(context_, name, range);
    solver_.assume(lies_within(x, range));
    return x;
  }

  z3::context& context_;
  Solver& solver_;
  const Widths& widths_;
  const frame::Program& program_;
  NodeBounds bounds_;
  std::string_view name_;
  std::set<unsigned> confirmed_;
  std::vector<z3::expr> kept_alive_;  // Z3 reuses the id of a formula that nothing holds
};

}  // namespace

Proof prove_widths(z3::context& context, Solver& solver, const Widths& widths,
                   std::string_view name) {
  return WidthProof(context, solver, widths, name).verdict();
}

}  // namespace assay::smt
