// Exact index arithmetic is what the affine prover is for, and its normal form takes microseconds.
#pragma once

#include "oracle/affine/prover.h"
#include "reference/terms/term.h"

namespace assay::terms {

// Whether it proves the two signed values equal, wherever each divisor in the left one is positive
// and the excuse does not hold. Of that, it uses only the comparisons.
bool are_equal_as_maps(affine::Prover& prover, Term left, Term right, Term excuse = 0);

}  // namespace assay::terms
