// An op on tensors as MLIR text. It speaks plain data, so that the MLIR backends can share it with
// reproducers and exports without linking the reference.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace assay::mlir_text {

inline constexpr int kCurrentRelease = 22;

struct Operand {
  std::string type;
  std::size_t element_size;
  std::vector<std::int64_t> shape;
  std::string bytes;

  std::size_t count() const { return bytes.size() / element_size; }
  auto operator<=>(const Operand&) const = default;
};

struct Operation {
  std::string name;
  std::string fastmath;  // joined by commas
  std::vector<Operand> operands;
  std::string result_type;            // of the first result's elements
  std::string properties = {};        // of an op without a file of its own here
  std::vector<Operand> results = {};  // only their types and shapes count

  auto operator<=>(const Operation&) const = default;
};

// A function without arguments that applies the op to constants and returns the result's bits as
// integers. An invalid operation gives text that MLIR's verifier should refuse.
std::string folding_function(const std::string& symbol, const Operation& operation, int release);

// The body of a function (%in0, %in1, %out: !llvm.ptr, %count: i64) that applies a valid operation
// to memory laid out as the kit's. It does not depend on the lanes, so cases can share it.
std::string kernel_body(const Operation& operation, int release);
std::string kernel_function(const std::string& symbol, const std::string& body);

// The flags of mlir-opt that take a kernel on this type to LLVM. Nothing if there are none.
std::optional<std::string> lowering_flags(const Operation& operation, int release);

// Whether the op has a file of its own here. Any other is written from its properties.
bool knows(const std::string& op);

}  // namespace assay::mlir_text
