#pragma once

#include "oracle/affine/question.h"
#include "oracle/smt/solver.h"

namespace assay::affine {

// Has Z3 check that each side of a recorded question equals its normal form: a query for each
// division, and one for the sums and products around them. None of it trusts NormalForm's code.
Proof certify_forms(const Question& question, z3::context& context, smt::Solver& solver);

}  // namespace assay::affine
