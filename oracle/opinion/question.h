// How every op is asked for its second opinion. The folder oracle/ops/DIALECT/OP defines
//
//   namespace assay::opinion::DIALECT::OP { Methods methods(); }
//
// and the tests and the backend `eigen` find it through the manifest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oracle/opinion/opinion.h"

namespace assay::opinion {

using Integers = std::vector<std::int64_t>;

// Defaults are filled in. A name that the op lacks, or the wrong kind, is our own bug.
class AttributeLookup {
 public:
  virtual ~AttributeLookup() = default;

  virtual std::int64_t integer(const char* name) const = 0;  // a boolean is 0 or 1
  virtual float real(const char* name) const = 0;
  virtual std::string text(const char* name) const = 0;
  virtual Integers integers(const char* name) const = 0;
};

// Any case, valid or not.
struct Question {
  const AttributeLookup& attributes;
  std::vector<std::optional<Operand>> inputs{};  // nullopt is one that was left out
  std::vector<Operand> declared_outputs{};       // types and quantization alone

  // The first `required` inputs, and at most `optional` more. The rest of these functions rely on
  // it.
  bool has_inputs(std::size_t required, std::size_t optional = 0) const;
  // The same, and no second output.
  bool has_operands(std::size_t required, std::size_t optional = 0) const;

  const Operand& input(std::size_t i) const { return *inputs[i]; }
  const Operand* optional_input(std::size_t i) const;
  Operand output_or(const Operand& undeclared) const;
  // Whether the output is undeclared, or has the type of the first input.
  bool keeps_its_type() const;
};

using Method = Opinion (*)(const Question&);

// The independent ways to answer for one op. The backend takes the first that is within its limits,
// and the tests hold every such one against the reference.
struct Methods {
  std::vector<Method> by_preference;
  const char* limits = nullptr;        // of them all together, as in an assay_op
  const char* opt_in_types = nullptr;  // such as "i8xi4 ui8", which a backend must name to be sent
  const char* usual_types = nullptr;   // null if it has them all
};

}  // namespace assay::opinion
