// One call of a function, for the two files of the Machine.
#pragma once

#include <utility>

#include "conformance/machine/machine.h"

namespace assay::machine {

struct Machine::Frame {
  // The innermost open arm can undo it.
  void set_in_the_arm(int index, Register value) {
    if (!journals.empty()) journals.back().try_emplace(index, registers[index]);
    registers[index] = std::move(value);
  }

  // What no other block reads need not be undone or merged.
  void set(int index, Register value) {
    if (index == function.registers || function.lasting[index] != 0) {
      set_in_the_arm(index, std::move(value));
    } else {
      registers[index] = std::move(value);
    }
  }

  int global;
  const llvm_ir::Global& function;
  std::vector<Register> registers;  // the last is for the result
  Site caller;
  int block = 0;
  std::vector<ObjectId> objects = {};
  // For each open arm, what the registers held before it.
  std::vector<std::map<int, Register>> journals = {};
};

}  // namespace assay::machine
