// What each op supplies. The operation's result is named %y.
#pragma once

#include "vectors/mlir/operation.h"

namespace assay::mlir_text {

struct OnConstants {
  std::string lines;
  std::string container;  // of the result: "vector", "tensor", or none for a scalar
};

OnConstants subf_on_constants(const Operation& operation, int release);
std::string subf_on_memory(const Operation& operation, int release);

OnConstants extraction_on_constants(const Operation& operation, int release);
std::string extraction_on_memory(const Operation& operation, int release);

std::string any_op_on_constants(const std::string& symbol, const Operation& operation, int release);
// Whether MLIR has a way to take it to LLVM. bf16 is left out, since that differs by processor.
bool is_lowered(const Operation& operation);
std::string any_op_on_memory(const Operation& operation, int release);

// Defines %xN for each operand, in its container. Returns the operands' types.
std::vector<std::string> define_constants(const Operation& operation,
                                          const std::vector<std::string>& containers,
                                          std::string& lines);

// For an invalid operation, which the op's own syntax could not even spell.
std::string generic_form(const std::string& op, const std::vector<std::string>& operand_types,
                         const std::string& result_type);

}  // namespace assay::mlir_text
