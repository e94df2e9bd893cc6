// What each kind of node means: its value, and the range of its values.
#pragma once

#include <algorithm>

#include "oracle/exact/term.h"

namespace assay::exact {

constexpr int count_of(Value shift) {
  return static_cast<int>(std::clamp<Value>(shift, 0, kLongestShift));
}

// The operands lie in the ranges of a node that a graph has taken, so nothing overflows.
constexpr Value value_of(Kind kind, Value a, Value b, Value c) {
  switch (kind) {
    case Kind::add: return a + b;
    case Kind::multiply: return a * b;
    case Kind::quotient: return a / b - (a % b < 0 ? 1 : 0);
    case Kind::shift_left: return a << count_of(b);
    case Kind::shift_right: return a >> count_of(b);
    case Kind::bit_and: return a & b;
    case Kind::bit_or: return a | b;
    case Kind::bit_xor: return a ^ b;
    case Kind::wrap: return a << (128 - b) >> (128 - b);
    case Kind::less: return a < b ? 1 : 0;
    case Kind::equal: return a == b ? 1 : 0;
    case Kind::max: return std::max(a, b);
    case Kind::min: return std::min(a, b);
    case Kind::select: return a != 0 ? b : c;
    case Kind::constant:
    case Kind::variable: break;
  }
  return a;
}

// Throws TooLarge.
Interval range_of(Kind kind, const Interval& a, const Interval& b, const Interval& c);

// A value for each node of a graph.
using Point = std::vector<Value>;

// Computes these nodes in order, from the values that the point has for the variables.
void evaluate(const Graph& graph, std::span<const Id> cone, Point& point);

inline Value value_at(const Point& point, const Term& term) {
  return term.is_constant() ? term.number() : point[term.id()];
}

}  // namespace assay::exact
