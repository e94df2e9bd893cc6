// Types, constants and globals, from LLVM's C interface. That one compiles in seconds.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <map>
#include <set>

#include "conformance/llvm/module.h"

namespace assay::llvm_ir {

class ModuleReader {
 public:
  explicit ModuleReader(LLVMModuleRef module);

  Module read_from(LLVMValueRef root);

  Type type_of(LLVMTypeRef type) const;
  std::int64_t size_of(LLVMTypeRef type) const;
  // Moves the type on to its element, and returns the byte at which that starts.
  std::int64_t enter(LLVMTypeRef& type, std::int64_t element) const;

  int index_of_constant(LLVMValueRef constant);
  int place_of(LLVMValueRef instruction);

 private:
  int index_of_global(LLVMValueRef global);
  Part address_in(LLVMValueRef constant);
  void append(LLVMValueRef constant, Constant& parts);
  void append_elements(LLVMValueRef aggregate, Constant& parts);

  LLVMTargetDataRef layout_;
  Module module_;
  std::vector<LLVMValueRef> globals_;
  std::map<LLVMValueRef, int> global_indices_;
  std::set<LLVMValueRef> behind_a_weak_alias_;
  std::map<LLVMValueRef, int> constants_;
  std::map<std::pair<std::string, int>, int> places_;
};

std::string name_of(LLVMValueRef value);

// In function_reader.cpp.
void read_function(ModuleReader& module, LLVMValueRef function, Global& into);

}  // namespace assay::llvm_ir
