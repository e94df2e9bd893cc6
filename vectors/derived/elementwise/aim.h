#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::elementwise {

// Moves the elements of the inputs that are not constant and have the result's size. It does
// nothing where the op's last step is no clamp of integers.
void aim(Random& random, Aim target, Case& valid);

}  // namespace assay::elementwise
