// Models of the functions that have no source: LLVM's intrinsics, a few of the C library's, and
// Arm's instructions. Proofs trust them, and conformance/tests/instructions holds them against
// QEMU.
#pragma once

#include <functional>

#include "conformance/machine/state.h"

namespace assay::machine {

struct Call {
  const Bits& operator[](std::size_t position) const { return arguments.at(position); }
  // Of an argument that must have one value.
  std::int64_t number(std::size_t position, std::string_view role = "an operand") const {
    return static_cast<std::int64_t>(state.the_value_of((*this)[position].as_signed(), role));
  }
  Bits lane(std::size_t position, int index) const {
    const llvm_ir::Type type = types.at(position);
    return type.lanes == 1 ? (*this)[position] : (*this)[position].lane(index, type.lane_bits());
  }

  State& state;
  std::vector<Bits> arguments;
  std::vector<llvm_ir::Type> types;
  llvm_ir::Type result;
};

using Model = std::function<Bits(const Call& call)>;
using Models = std::map<std::string_view, Model>;

// By their names without "llvm." and the types; by mnemonic; and without "llvm.arm.mve.".
const Models& library_models();
const Models& dsp_models();
const Models& helium_models();

// Null if there is none.
const Model* model_of(std::string_view function);

Bits run_assembly(const llvm_ir::Instruction& assembly, const Call& call);

inline Term number_in(const Bits& x, bool is_unsigned) {
  return is_unsigned ? x.as_unsigned() : x.as_signed();
}

inline Bits saturated(const Term& x, int width, bool is_unsigned = false) {
  return {clamp(x, is_unsigned ? Interval{0, exact::power_of_two(width) - 1}
                               : exact::signed_range(width)),
          width};
}

// One lane from two numbers, for LLVM's intrinsics and Helium's alike.
using LaneModel = Bits (*)(const Term& a, const Term& b, int width, bool is_unsigned);
Bits saturating_sum(const Term& a, const Term& b, int width, bool is_unsigned);
Bits saturating_difference(const Term& a, const Term& b, int width, bool is_unsigned);
Bits greater(const Term& a, const Term& b, int width, bool is_unsigned);
Bits lesser(const Term& a, const Term& b, int width, bool is_unsigned);

}  // namespace assay::machine
