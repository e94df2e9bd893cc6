// How types and constants are spelled.
#pragma once

#include "vectors/mlir/operation.h"

namespace assay::mlir_text {

int width_of(const std::string& type);
bool is_float(const std::string& type);

// The integer type that arith.bitcast takes a float to; any other type itself.
std::string bits_type(const std::string& type, int release);
std::string storage_type(const Operand& operand);

// vector<2x3xf32>
std::string shaped(const std::string& container, const std::vector<std::int64_t>& shape,
                   const std::string& element);

// The attribute of an arith.constant, without its type: one literal, or dense<[...]>.
std::string scalar_literal(const Operand& operand, std::size_t lane = 0);
std::string dense_literal(const Operand& operand);

// Lines that define %NAME, from or into memory at `address`. No lanes means a scalar.
std::string load(const std::string& name, const std::string& address, const Operand& operand,
                 std::int64_t lanes, int release);
std::string store(const std::string& name, const std::string& address, const Operand& operand,
                  std::int64_t lanes, int release);

}  // namespace assay::mlir_text
