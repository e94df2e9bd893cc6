// Random affine expressions, maps and sets.
#pragma once

#include "reference/affine/expr.h"
#include "reference/random/random.h"

namespace assay::affine {

// All generated maps are over (d0, d1)[s0, s1].
inline const Map kSpace{.dims = 2, .symbols = 2};

enum class Purity { pure, semi_affine };

Expr random_variable(Random& random, bool dims = true);

// Constants are at most 32, and subterms repeat now and then, so that locals are reused.
Expr random_expr(Random& random, int depth, Purity purity, bool dims = true);

// The left side of a rule that a simplifier might have, with up to two of its tokens changed. Rules
// are mostly right; it is the test of whether one applies that goes wrong.
Expr near_miss(Random& random, Purity purity);

// Changes one operator, constant or variable, or swaps or extends operands. The result may not be
// affine.
Expr mutated(Random& random, const Expr& expr, Purity purity);

// Affine, with every constant divisor positive, and as pure as asked.
bool is_usable(const Expr& expr, Purity purity);

Map as_set(Random& random, Map map);

}  // namespace assay::affine
