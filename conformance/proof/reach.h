// Which lines of the user's source the proofs have run.
#pragma once

#include "conformance/llvm/module.h"
#include "reports/record/source_coverage.h"

namespace assay {

// Of the functions that were entered, and of those that they could call.
SourceCoverage lines_reached(const llvm_ir::Module& module, const std::vector<bool>& reached);

}  // namespace assay
