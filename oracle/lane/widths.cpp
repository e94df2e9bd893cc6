#include "oracle/lane/widths.h"

#include <algorithm>

#include "oracle/lane/bit_vectors.h"
#include "reference/lane/intervals.h"

namespace assay::smt {
namespace {

frame::Interval computed_bound(const Widths& widths, const frame::Node& node,
                               const std::vector<frame::Interval>& before) {
  using enum frame::Operation;
  switch (node.operation) {
    case constant: return {node.value, node.value};
    case parameter: return widths.program.parameters[node.source].range;
    case element:
    case term: return frame::range_of(node.type);
    case inside: return {0, 1};
    case count: return {0, widths.terms};
    case greatest: {
      // Without terms it is 0.
      const auto [low, high] = before[node.of[0]];
      return {std::min<frame::Value>(low, 0), std::max<frame::Value>(high, 0)};
    }
    default: return frame::interval_of(widths.program, node, before, widths.terms);
  }
}

bool bounds_suffice(const Widths& widths) {
  const std::vector<frame::Interval> bounds = bounds_of(widths).narrowed;
  return std::ranges::all_of(widths.claimed, [&](const Fit& fit) {
    return frame::range_of(fit.type).contains(bounds[fit.node]);
  });
}

// It stops at 1, where the claims may still be false.
void allow_most_terms(Widths& widths) {
  frame::Value enough = 1;
  for (frame::Value too_many = frame::Value{INT32_MAX} + 1; enough + 1 < too_many;) {
    widths.terms = (enough + too_many) / 2;
    (bounds_suffice(widths) ? enough : too_many) = widths.terms;
  }
  widths.terms = enough;
}

void claim_the_rest(Widths& widths, const std::vector<bool>& has_a_type) {
  const std::vector<frame::Interval> bounds = bounds_of(widths).narrowed;
  std::vector<frame::NodeId> others;
  for (frame::NodeId id = 0; id < widths.program.size(); ++id) {
    const frame::Node& node = widths.program[id];
    if (has_a_type[id] || node.is_alias() || node.type.is_float()) continue;
    others.push_back(id);
    while (widths.rest != frame::kExact && !frame::range_of(widths.rest).contains(bounds[id]))
      widths.rest = ElementType::signless(2 * widths.rest.width());
  }
  for (const frame::NodeId id : others) widths.claimed.push_back({id, widths.rest});
}

}  // namespace

Widths widths_of(frame::Program program, bool may_overflow) {
  Widths widths{std::move(program)};
  const frame::Program& own = widths.program;
  std::vector<bool> has_a_type(own.nodes.size());
  for (frame::NodeId id = 0; id < own.size(); ++id) {
    if (own[id].operation == frame::Operation::fits) has_a_type[own.behind(id)] = true;
  }
  const std::vector<bool> needed = own.needed_by({own.result});
  for (frame::NodeId id = 0; id < own.size(); ++id) {
    const frame::Node& node = own[id];
    const frame::NodeId value = own.behind(id);
    if (node.operation == frame::Operation::fits) {
      const bool is_watched = needed[id] && node.scope != frame::Scope::term;
      const bool is_assumed = may_overflow && is_watched && node.type.width() == 32;
      (is_assumed ? widths.assumed : widths.claimed).push_back({value, node.type});
    } else if (node.is_alias() && !node.type.is_float() && !has_a_type[value]) {
      has_a_type[value] = true;
      widths.claimed.push_back({value, kI32});
    }
  }
  allow_most_terms(widths);
  claim_the_rest(widths, has_a_type);
  return widths;
}

bool is_given(const frame::Node& node) {
  return node.of[0] == frame::kNoNode || node.type.is_float() || is_float_arithmetic(node);
}

NodeBounds bounds_of(const Widths& widths) {
  NodeBounds bounds;
  for (frame::NodeId id = 0; id < widths.program.size(); ++id) {
    frame::Interval own = computed_bound(widths, widths.program[id], bounds.narrowed);
    bounds.computed.push_back(own);
    for (const Fit& fit : widths.assumed) {
      const frame::Interval room = frame::range_of(fit.type);
      if (fit.node == id) own = {std::max(own.low, room.low), std::min(own.high, room.high)};
    }
    bounds.narrowed.push_back(own);
  }
  return bounds;
}

}  // namespace assay::smt
