#include "oracle/lane/widths.h"

#include <algorithm>

#include "oracle/lane/bit_vectors.h"
#include "reference/frame/lane.h"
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
    case position:
    case count: return {0, widths.terms};
    case greatest: {
      // Without terms it is 0.
      const auto [low, high] = before[node.of[0]];
      return {std::min<frame::Value>(low, 0), std::max<frame::Value>(high, 0)};
    }
    default: return frame::interval_of(widths.program, node, before, widths.terms);
  }
}

NodeBounds bounds_within(const Widths& widths, const frame::Interval* piece) {
  NodeBounds bounds;
  for (frame::NodeId id = 0; id < widths.program.size(); ++id) {
    frame::Interval own = computed_bound(widths, widths.program[id], bounds.narrowed);
    bounds.computed.push_back(own);
    const auto narrow_to = [&](const frame::Interval& room) {
      own = {std::max(own.low, room.low), std::min(own.high, room.high)};
    };
    for (const Fit& fit : widths.assumed) {
      if (fit.node == id) narrow_to(frame::range_of(fit.type));
    }
    if (piece && id == widths.split) narrow_to(*piece);
    bounds.narrowed.push_back(own);
  }
  return bounds;
}

bool bounds_suffice(const Widths& widths) {
  return std::ranges::all_of(bounds_by_piece(widths), [&](const NodeBounds& bounds) {
    return std::ranges::all_of(widths.claimed, [&](const Fit& fit) {
      return frame::range_of(fit.type).contains(bounds.narrowed[fit.node]);
    });
  });
}

// Into the fewest equal pieces that are enough. A late node leaves the least to confirm again.
void split_if_needed(Widths& widths) {
  constexpr frame::Value kMostPieces = 64;
  if (bounds_suffice(widths)) return;
  const std::vector<frame::Interval> whole = bounds_of(widths).narrowed;
  for (frame::Value count = 2; count <= kMostPieces; count *= 2) {
    for (widths.split = widths.program.size(); widths.split-- > 0;) {
      const frame::Node& node = widths.program[widths.split];
      if (node.is_alias() || node.type.is_float() || node.scope == frame::Scope::term) continue;
      const auto [low, high] = whole[widths.split];
      const frame::Value length = high / count - low / count + 2;
      widths.pieces.clear();
      for (frame::Value first = low; first <= high; first += length)
        widths.pieces.push_back({first, std::min(first + length - 1, high)});
      if (bounds_suffice(widths)) return;
    }
  }
  widths.split = frame::kNoNode;
  widths.pieces.clear();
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
  Widths widths{std::move(program), /*terms=*/1};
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
      const bool is_assumed =
          may_overflow && is_watched && (node.type.width() == 32 || node.type == frame::kWideSum);
      (is_assumed ? widths.assumed : widths.claimed).push_back({value, node.type});
    } else if (node.is_alias() && !node.type.is_float() && !has_a_type[value]) {
      has_a_type[value] = true;
      widths.claimed.push_back({value, kI32});
    }
  }
  split_if_needed(widths);
  allow_most_terms(widths);
  claim_the_rest(widths, has_a_type);
  return widths;
}

bool is_given(const frame::Node& node) {
  return node.of[0] == frame::kNoNode || node.type.is_float() || is_float_arithmetic(node);
}

NodeBounds bounds_of(const Widths& widths) { return bounds_within(widths, nullptr); }

std::vector<NodeBounds> bounds_by_piece(const Widths& widths) {
  if (widths.pieces.empty()) return {bounds_of(widths)};
  std::vector<NodeBounds> all;
  all.reserve(widths.pieces.size());
  for (const frame::Interval& piece : widths.pieces) all.push_back(bounds_within(widths, &piece));
  return all;
}

}  // namespace assay::smt
