#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::arith::subf {

// "A B RESULT FLAGS" for each lane, as testfloat_gen writes them.
std::optional<FilePart> testfloat_lines(const Golden& golden);

}  // namespace assay::arith::subf
