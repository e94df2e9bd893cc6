// What is claimed of the widths in a program, and the bounds that are offered as proof. Nothing
// here is trusted: width_proof.h has Z3 confirm it.
#pragma once

#include <vector>

#include "reference/lane/program.h"

namespace assay::smt {

// That a node's value fits a type. The node is never an alias.
struct Fit {
  frame::NodeId node;
  ElementType type;
};

// For all elements, all parameters within their ranges, any result of float arithmetic, and folds
// of at most `terms` terms: if every assumed fit holds, so does every claimed one.
struct Widths {
  frame::Program program;
  frame::Value terms = 0;
  std::vector<Fit> assumed = {};
  std::vector<Fit> claimed = {};
  ElementType rest = kI32;  // claimed of the values that have neither a mark nor a name

  // Bounds forget that two operands come from one value. If that makes them too wide, they are
  // worked out for each piece of that value's range.
  frame::NodeId split = frame::kNoNode;
  std::vector<frame::Interval> pieces = {};
};

// Claims each `fits`, and int32 for a named step without one. With `may_overflow` it assumes those
// of 32 bits that `overflows` watches. `terms` and `rest` are the best that the bounds allow.
Widths widths_of(frame::Program program, bool may_overflow);

// Whether Z3 sees only the node's range: a leaf, a float, or the result of float arithmetic.
bool is_given(const frame::Node& node);

struct NodeBounds {
  std::vector<frame::Interval> computed;  // from the operands' `narrowed`
  std::vector<frame::Interval> narrowed;  // by what is assumed of the node itself
};

NodeBounds bounds_of(const Widths& widths);

// Those for each piece, or just those above if nothing is split.
std::vector<NodeBounds> bounds_by_piece(const Widths& widths);

}  // namespace assay::smt
