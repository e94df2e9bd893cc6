// From a case of one of MLIR's tensor ops to its text.
#pragma once

#include "vectors/cases/op_generators.h"
#include "vectors/mlir/operation.h"

namespace assay {

mlir_text::Operand mlir_operand(const Tensor& tensor);

// Nothing if MLIR cannot spell the case: another dialect, or a rounding that it has no word for.
std::optional<mlir_text::Operation> mlir_operation(const Case& test);

// For mlir-opt --canonicalize.
std::optional<Reproducer> folding_reproducer(const Case& any, int release);

}  // namespace assay
