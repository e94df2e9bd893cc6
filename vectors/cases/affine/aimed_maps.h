// Maps and sets of shapes that random trees seldom or never have.
#pragma once

#include "reference/affine/expr.h"
#include "vectors/cases/family.h"

namespace assay::affine {

// The left side of a pure rule, and then all that differs from it in one operator or constant.
Map rule_neighbours(Draw& draw);
// A quotient by a symbol of what is, or only seems, a multiple of it.
Map cancelling_map(Draw& draw);
// A divisor or a factor whose symbols cancel, though no fold sees that.
Map hidden_constant_map(Draw& draw);
// Constraints on one sum whose coefficients share a factor that the constants may lack.
Map common_factor_set(Draw& draw);
// From none to a dozen dims, symbols and results.
Map map_in_other_space(Draw& draw);
// Constants at and beside powers of two, too small for a coefficient to leave int64.
Map large_constant_map(Draw& draw);
// Many divisions, side by side or one inside the next.
Map many_locals_map(Draw& draw);

}  // namespace assay::affine
