// read-ir ROOT OUT FILE...: links files of bitcode, and writes the function ROOT and all that it
// leads to.
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <fstream>
#include <span>

#include "conformance/llvm/module_reader.h"

namespace {

int fail(const std::string& why) {
  std::cerr << why << '\n';
  return 1;
}

}  // namespace

int main(int count, char** words) {
  using namespace assay::llvm_ir;
  if (count < 4) return fail("usage: read-ir ROOT OUT FILE...");
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef whole = nullptr;
  for (const char* file : std::span(words, count).subspan(3)) {
    LLVMMemoryBufferRef bytes = nullptr;
    LLVMModuleRef part = nullptr;
    char* message = nullptr;
    if (LLVMCreateMemoryBufferWithContentsOfFile(file, &bytes, &message) ||
        LLVMParseBitcodeInContext2(context, bytes, &part) ||
        (whole && LLVMLinkModules2(whole, part)))
      return fail(std::string(file) + ": LLVM cannot read or link it");
    if (!whole) whole = part;
  }
  if (LLVMByteOrder(LLVMGetModuleDataLayout(whole)) != LLVMLittleEndian)
    return fail("proofs are for little-endian targets");
  if (LLVMGetNamedGlobal(whole, "llvm.global_ctors"))
    return fail("proofs cannot follow constructors that run before main");
  if (LLVMRunPasses(whole, "lower-switch", nullptr, LLVMCreatePassBuilderOptions()))
    return fail("LLVM cannot lower the switches");
  LLVMValueRef root = LLVMGetNamedFunction(whole, words[1]);
  if (!root) return fail(std::string("no file defines ") + words[1]);
  Module module = ModuleReader(whole).read_from(root);
  std::ofstream out(words[2]);
  transfer(out, module);
  return out.flush() ? 0 : fail(std::string(words[2]) + ": cannot be written");
}
