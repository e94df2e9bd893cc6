// Bounds on every value of a program. They choose the evaluator's width, and Z3 checks them in the
// theorems about widths.
#pragma once

#include <vector>

#include "reference/lane/layout.h"
#include "reference/lane/program.h"

namespace assay::frame {

// A bound of this size stands for any greater one.
inline constexpr Value kUnbounded = Value{1} << 126;

// Of a float's bits, or of an integer.
Interval range_of(ElementType type);

// From those of the node's operands. It is not for leaves. `terms` bounds a fold's count.
Interval interval_of(const Program& program, const Node& node, const std::vector<Interval>& before,
                     Value terms);

// In this one case.
std::vector<Interval> intervals_in(const Program& program, const Layout& layout);

}  // namespace assay::frame
