// Runs a kernel's IR on terms. Pointers and trip counts must have one value. Both arms of any other
// branch are run, and merged where they meet.
#pragma once

#include "conformance/machine/builtins.h"

namespace assay::machine {

// What all runs of one module share. It must outlive them.
class Program {
 public:
  explicit Program(llvm_ir::Module read);

  // "kernel.c:12", or "helpers.h:3, called from kernel.c:12".
  std::string describe(const Site& site) const;

  llvm_ir::Module module;
  std::vector<std::vector<int>> joins;  // of each global
  std::vector<const Model*> models;     // of each global; null for most
  std::vector<std::string> leftovers;   // of each global: why its first value does not count
  std::vector<bool> is_in_a_header;     // of each place
};

struct RunOptions {
  std::uint64_t most_steps;
  Models hooks = {};  // for functions that no file defines
  // The variables that an earlier call may have changed.
  std::set<int> dirty_globals = {};
  // Where a loop hangs on such a truth, each side gets a run of its own.
  std::function<bool(const Term& truth)> is_worth_a_split = {};
};

class Machine {
 public:
  Machine(const Program& program, State& state, RunOptions options);

  // Calls the module's root. Throws Unmodelled or Split, and leaves the state's site where it did.
  Bits run(std::vector<Bits> arguments);

  std::set<int> written_globals() const;
  // For each place, whether it was run.
  const std::vector<bool>& reached() const { return reached_; }

 private:
  struct Register {
    Bits bits;
    Term is_unset = 1;
  };
  struct Frame;
  struct Arm;

  Bits call(int function, std::vector<Bits> arguments);
  Bits call(Frame& frame, const llvm_ir::Instruction& instruction);
  void run_until(Frame& frame, int join);
  void enter(Frame& frame, int block);
  void leave_block(Frame& frame, const llvm_ir::Instruction& last);
  void branch(Frame& frame, const Term& truth, int if_true, int if_false);
  Arm run_arm(Frame& frame, const Term& truth, int first, int join);
  void execute(Frame& frame, const llvm_ir::Instruction& instruction);
  Bits result_of(Frame& frame, const llvm_ir::Instruction& instruction);
  Bits rearranged(Frame& frame, const llvm_ir::Instruction& instruction);
  Bits read_variable(Frame& frame, const llvm_ir::Instruction& instruction);
  const Bits& value(Frame& frame, const llvm_ir::Operand& operand);
  Bits bits_of(const llvm_ir::Part& part);
  ObjectId object_of(int global);

  const Program& program_;
  State& state_;
  RunOptions options_;
  std::vector<Bits> constants_;
  std::map<int, ObjectId> objects_;  // of the globals
  std::map<ObjectId, int> globals_;
  std::vector<bool> reached_;
  std::uint64_t steps_ = 0;
  std::uint64_t back_edges_ = 0;
  int depth_ = 0;
};

}  // namespace assay::machine
