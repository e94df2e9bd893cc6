// One call of a function, for the two files of the Machine.
#pragma once

#include "conformance/machine/machine.h"

namespace assay::machine {

struct Machine::Frame {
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
