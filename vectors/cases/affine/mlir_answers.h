// Whether one slip of MLIR explains an answer. A build may have any of the others too.
#pragma once

#include "reference/core/case.h"
#include "vectors/cases/affine/mlir_replica.h"
#include "vectors/format/answer.h"

namespace assay::affine {

bool can_meet(Slip slip, Stage stage, const Case& valid);

// Whether some choice of slips gives the answer with this one, and does not without it.
bool slip_gives(Slip slip, Stage stage, const Case& valid, const Computed& got);

}  // namespace assay::affine
