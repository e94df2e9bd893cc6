#pragma once

#include "reports/verdict.h"

namespace assay::affine {

// Judges an answer to EquivalentTo: a map, or rows whose locals are the results of that map.
// Nothing if it is proved; unknown is a failure of its own kind.
std::optional<Failure> find_inequivalence(const EquivalentTo& expected, const Computed& computed);

}  // namespace assay::affine
