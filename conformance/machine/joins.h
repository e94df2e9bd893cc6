// Where the two arms of a branch meet again.
#pragma once

#include "conformance/llvm/module.h"

namespace assay::machine {

inline constexpr int kExit = -1;

// For each block, the first that every way out of it comes to, or kExit.
std::vector<int> joins_of(const llvm_ir::Global& function);

}  // namespace assay::machine
