#pragma once

#include "oracle/affine/prover.h"
#include "oracle/smt/solver.h"

namespace assay::affine {

// Whether the second map refines the first.
using Refinement = std::function<Proof(const Map&, const Map&)>;

// For each node, Z3 checks that its row follows from its operands' rows and the locals' bounds.
// Where folding comes in, as between a local and its text, `refines` decides.
Certificate certify_rows(const Map& map, const Flattening& flattening, z3::context& context,
                         smt::Solver& solver, const Refinement& refines);

}  // namespace assay::affine
