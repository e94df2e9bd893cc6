// Where a real runtime's LOGISTIC and TANH go wrong.
#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::runtimes {

Predicate short_radius();

}  // namespace assay::runtimes
