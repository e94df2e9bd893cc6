// From the files of --kernel to the IR that a proof interprets.
#pragma once

#include "conformance/compile/kernel_build.h"
#include "conformance/llvm/module.h"

namespace assay {

// The same options with a clang, since a proof is about clang's reading of the source. Throws Error
// if there is none, or no LLVM to read its output.
KernelOptions for_a_proof(KernelOptions options);

// The same with a trap at each overflow, oversized shift and division by zero.
KernelOptions with_traps(KernelOptions options);

// "clang 22.1.8"
std::string compiler_version(const KernelOptions& options);

llvm_ir::Module read_kernel(const KernelBuild& build);

}  // namespace assay
