#include "oracle/layer/specification.h"

#include <numeric>
#include <stdexcept>

#include "reference/lane/integers.h"
#include "reference/lane/intervals.h"
#include "reference/profiles/profiles.h"

namespace assay::layer {
namespace {

using frame::NodeId;
using frame::Operation;
using frame::Rounds;

Term rounded_shift(const Term& x, const Term& by, Rounds rounds) {
  const Term half = (Term(1) << by) >> 1;
  // Ranges do not see that the half and the count go together, and clamping changes no value.
  const auto shifted = [&](const Term& raised) {
    const Interval range{std::min<Value>(x.range().low, 0), std::max<Value>(x.range().high, 0)};
    return by.is_constant() ? raised >> by : clamp(raised >> by, range);
  };
  switch (rounds) {
    case Rounds::down: return x >> by;
    case Rounds::ties_up: return shifted(x + half);
    case Rounds::ties_away: return shifted(x + half - (less(x, 0) & less(0, by)));
    default: throw std::logic_error("no op in scope rounds a shift so");
  }
}

Term rounded_quotient(const Term& x, const Term& by, Rounds rounds) {
  if (!by.is_constant() || rounds != Rounds::ties_away)
    throw std::logic_error("no op in scope divides so");
  const Value divisor = std::max<Value>(by.number(), 1);
  return select(less(x, 0), -quotient(divisor / 2 - x, divisor),
                quotient(x + divisor / 2, divisor));
}

class LaneTerms {
 public:
  LaneTerms(const Unknowns& unknowns, const frame::Computation& by, Specification& whole)
      : unknowns_(unknowns),
        program_(by.program()),
        layout_(*by.layout),
        whole_(whole),
        values_(program_.size()),
        operands_(unknowns.inputs),
        sources_(operands_.size()) {
    const std::size_t roles = unknowns.test->op->input_roles.size();
    for (std::size_t i = roles; i < operands_.size(); ++i)
      std::ranges::copy(operands_[i], std::back_inserter(operands_[roles - 1]));
    for (NodeId id = 0; id < program_.size(); ++id) {
      if (program_[id].is_fold() || (fold_ != frame::kNoNode && program_[id].name == "A"))
        fold_ = id;
    }
    leads_to_the_fold_ = program_.needed_by({fold_});
  }

  Term at(std::size_t lane) {
    lane_ = lane;
    for (NodeId id = 0; id < program_.size(); ++id) {
      const std::size_t steps_before = whole_.steps.size();
      if (program_[id].scope != frame::Scope::term) values_[id] = value_of(program_[id]);
      // The fold gets a variable, which hides the steps that lead to it.
      if (id != fold_ && leads_to_the_fold_[id]) whole_.steps.resize(steps_before);
    }
    if (fold_ != frame::kNoNode) note_the_fold();
    return values_[program_.result];
  }

 private:
  void note_the_fold() {
    const NodeId raw = program_.behind(fold_);
    Fold fold{values_[raw], values_[raw].range()};
    for (NodeId id = 0; id < program_.size(); ++id) {
      if (program_[id].operation != Operation::fits || program_.behind(id) != raw) continue;
      const Interval kept = frame::range_of(program_[id].type);
      fold.range = {std::max(fold.range.low, kept.low), std::min(fold.range.high, kept.high)};
    }
    whole_.folds.push_back(fold);
  }

  Term element(std::size_t input, std::int64_t source) const {
    const bool is_there = source != frame::kOutside && input < operands_.size();
    return is_there && !operands_[input].empty() ? operands_[input][source] : 0;
  }

  Term folded(const frame::Node& fold) {
    for (const frame::Node& node : program_.nodes) {
      if (node.operation == Operation::term)
        layout_.terms(node.source, lane_, sources_[node.source]);
    }
    std::optional<Term> total;
    for (term_ = 0; term_ < sources_[0].size(); ++term_) {
      for (NodeId id = 0; id <= fold.of[0]; ++id) {
        if (program_[id].scope == frame::Scope::term) values_[id] = value_of(program_[id]);
      }
      const Term& each = values_[fold.of[0]];
      total = total ? make(fold.operation == Operation::sum ? exact::Kind::add : exact::Kind::max,
                           *total, each)
                    : each;
    }
    return total.value_or(0);
  }

  Term as_a_step(const Term& x) {
    whole_.steps.push_back(x);
    return x;
  }

  // Wrapping changes nothing where the fact holds, and is what a kernel does.
  Term kept_in(const Term& x, ElementType type) {
    const Interval range = frame::range_of(type);
    if (range.contains(x.range())) return x;
    whole_.facts.push_back(lies_in(x, range));
    const bool is_a_power = x.kind() == exact::Kind::shift_left && x.operand(0).is(1);
    return is_a_power ? x : wrapped(x, type);
  }

  static Term wrapped(const Term& x, ElementType type) {
    return type.is_signed() ? wrap(x, type.width()) : low_bits(x, type.width());
  }

  Term value_of(const frame::Node& node) {
    const auto operand = [&](std::size_t k) {
      return node.of[k] == frame::kNoNode ? Term() : values_[node.of[k]];
    };
    const Term a = operand(0);
    const Term b = operand(1);
    switch (node.operation) {
      case Operation::constant: return node.value;
      case Operation::parameter: {
        const frame::Known& known = program_.parameters[node.source];
        const std::span<const Term> all = unknowns_.parameter(known.name);
        return all[lane_ / known.stride % all.size()];
      }
      case Operation::element: return element(node.source, layout_.source(node.source, lane_));
      case Operation::inside: return layout_.source(node.source, lane_) == frame::kOutside ? 0 : 1;
      case Operation::term: return element(node.source, sources_[node.source][term_]);
      case Operation::count: layout_.terms(0, lane_, sources_[0]); return sources_[0].size();
      case Operation::sum:
      case Operation::greatest: return folded(node);
      case Operation::step: return as_a_step(a);
      case Operation::fits: return as_a_step(kept_in(a, node.type));
      case Operation::add: return a + b;
      case Operation::subtract: return a - b;
      case Operation::multiply: return as_a_step(as_a_step(a) * as_a_step(b));
      case Operation::bit_and: return a & b;
      case Operation::bit_or: return a | b;
      case Operation::shift_left: return a << b;
      case Operation::shift_right: return a >> b;
      case Operation::less: return less(a, b);
      case Operation::equal: return equal(a, b);
      case Operation::select: return select(a, b, operand(2));
      case Operation::clamp: return min(max(a, b), operand(2));
      case Operation::round_shift: return rounded_shift(a, b, node.rounds);
      case Operation::round_divide: return rounded_quotient(a, b, node.rounds);
      case Operation::wrap: return wrapped(a, node.type);
      default: throw std::logic_error("no op in scope has this operation");
    }
  }

  const Unknowns& unknowns_;
  const frame::Program& program_;
  const frame::Layout& layout_;
  Specification& whole_;
  std::vector<Term> values_;
  std::vector<std::vector<Term>> operands_;  // the tensors of a variadic one lie end to end
  std::vector<Integers> sources_;
  NodeId fold_ = frame::kNoNode;
  std::vector<bool> leads_to_the_fold_;
  std::size_t lane_ = 0;
  std::size_t term_ = 0;
};

}  // namespace

Specification::Specification(const Unknowns& unknowns) {
  const Case& test = *unknowns.test;
  const frame::Method method = frame::methods_for(test, unknowns.profile).usual;
  for (std::size_t output = 0; output < frame::count_outputs(test); ++output) {
    const frame::Computation by(test, output, method);
    LaneTerms terms(unknowns, by, *this);
    std::vector<Term>& elements = outputs.emplace_back();
    for (std::size_t lane = 0; lane < by.layout->lanes(); ++lane)
      elements.push_back(terms.at(lane));
  }
}

bool holds_for_its_own_case(const Case& in_scope, const Profile& profile,
                            const ParameterLimits& limits) {
  const auto expected =
      std::get<ExpectedOutputs>(in_scope.op->evaluate(in_scope, profile, nullptr));
  exact::Graph graph;
  const Unknowns unknowns(graph, in_scope, profile, limits);
  const std::vector<Unknowns> alternatives = unknowns.alternatives();
  const Specification specification(unknowns);
  exact::Point point = unknowns.own_point();
  std::vector<exact::Id> all(graph.size());
  std::iota(all.begin(), all.end(), 0);
  for (const exact::Id id : all) {
    if (graph[id].kind == exact::Kind::variable &&
        !graph[id].range.contains({point[id], point[id]}))
      return false;
  }
  evaluate(graph, all, point);
  const auto hold = [&](const std::vector<Term>& truths) {
    return std::ranges::all_of(truths, [&](const Term& one) { return value_at(point, one) != 0; });
  };
  if (!hold(unknowns.relations) || !hold(specification.facts) ||
      std::ranges::none_of(alternatives, hold, &Unknowns::assumptions))
    return false;
  for (std::size_t output = 0; output < expected.size(); ++output) {
    const Tensor& y = expected[output].tensor();
    for (std::size_t lane = 0; lane < y.size(); ++lane) {
      if (value_at(point, specification.outputs[output][lane]) !=
          frame::wrapped(y.bits(lane), y.type()))
        return false;
    }
  }
  return true;
}

}  // namespace assay::layer
