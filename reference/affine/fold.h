// What MLIR folds as it constructs an expression, less its mistakes: nothing wraps, and nothing
// is folded across a divisor that is not positive. The flattener tells locals apart by their folded
// trees, so its rows match MLIR's only if these rules and their order do.
#pragma once

#include "reference/affine/expr.h"

namespace assay::affine {

// The operands are folded already.
Expr folded(Kind kind, const Expr& lhs, const Expr& rhs);

Expr fold(const Expr& expr);
Map fold(const Map& map);

}  // namespace assay::affine
