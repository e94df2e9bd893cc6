#pragma once

#include "oracle/affine/encoding.h"

namespace assay::affine {

// Z3 seldom thinks of multiplying an inequality by a divisor, and most proofs here are just that.
// Hints are such products, each an instance of L10. More of them prove more, but slower.
enum class Hints { few, many };

// Assumes the divisor conditions, the quotients' bounds and the hints, and returns the claim that
// the two sides' forms agree.
z3::expr pose(const Question& question, const FormEncoding& encoding, Hints hints,
              smt::Solver& solver);

}  // namespace assay::affine
