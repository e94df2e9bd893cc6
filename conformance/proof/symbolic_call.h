// One call of a kernel on the unknowns of a shape, through the kit's harness for proofs.
#pragma once

#include "conformance/link/greeting.h"
#include "conformance/machine/machine.h"
#include "conformance/proof/subjects.h"

namespace assay {

class SymbolicCall {
 public:
  // With `overwritten`, the output lies on that input.
  SymbolicCall(machine::State& state, const layer::Unknowns& unknowns, const ShapeToProve& shape,
               const Greeting& backend, std::optional<std::size_t> overwritten);

  std::vector<machine::Bits> arguments() const { return arguments_; }
  machine::Models hooks() const;

  // After the call.
  machine::Bits element(std::size_t output, std::size_t lane) const;

 private:
  machine::Bits holding(machine::Object object, const std::vector<machine::Bits>& items);
  machine::Bits place_input(std::size_t input);
  machine::Bits place_parameters();
  std::int64_t alignment_for(ElementType type) const;

  machine::State& state_;
  const layer::Unknowns& unknowns_;
  const ShapeToProve& shape_;
  const Greeting& backend_;
  std::vector<machine::Bits> outputs_;
  std::vector<machine::Bits> arguments_;
};

}  // namespace assay
