// LLVM's instructions that compute a value from values.
#pragma once

#include "conformance/machine/state.h"

namespace assay::machine {

// For an opcode that is_arithmetic, on one lane. A conversion ignores `b`.
Bits compute_lane(State& state, const llvm_ir::Instruction& instruction, const Bits& a,
                  const Bits& b);

// The lanes that the function gives, from the first on.
Bits each_lane(const llvm_ir::Type& type, const auto& function) {
  Bits all;
  for (int lane = 0; lane < type.lanes; ++lane) all.append(function(lane));
  return all;
}

}  // namespace assay::machine
