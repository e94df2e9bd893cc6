#pragma once

#include "reference/affine/expr.h"
#include "reports/record/verdict.h"

namespace assay::affine {

// Judges an answer to EquivalentTo, which must refine the given map: a map, or rows whose locals
// are the results of that map. Nothing if it is proved; unknown is a failure of its own kind.
std::optional<Failure> find_refinement_fault(const EquivalentTo& expected,
                                             const Computed& computed);

// Whether it is proved that the given map has no value at any point, so that no answer can be
// judged.
bool never_has_a_value(const EquivalentTo& expected);

// Whether the answer is proved to be this one, in whatever words.
bool amounts_to(const Computed& computed, const Map& predicted);

}  // namespace assay::affine
