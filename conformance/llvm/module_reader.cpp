#include "conformance/llvm/module_reader.h"

namespace assay::llvm_ir {

std::string name_of(LLVMValueRef value) {
  std::size_t length = 0;
  const char* name = LLVMGetValueName2(value, &length);
  return {name, length};
}

ModuleReader::ModuleReader(LLVMModuleRef module) : layout_(LLVMGetModuleDataLayout(module)) {
  const std::string_view target = LLVMGetTarget(module);
  module_.is_for_arm = target.starts_with("thumb") || target.starts_with("armv");
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias)) {
    if (LLVMGetLinkage(alias) == LLVMWeakAnyLinkage)
      behind_a_weak_alias_.insert(LLVMAliasGetAliasee(alias));
  }
}

Type ModuleReader::type_of(LLVMTypeRef type) const {
  if (!LLVMTypeIsSized(type)) return {};
  const bool is_a_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
  return {static_cast<int>(LLVMSizeOfTypeInBits(layout_, type)),
          is_a_vector ? static_cast<int>(LLVMGetVectorSize(type)) : 1};
}

std::int64_t ModuleReader::size_of(LLVMTypeRef type) const {
  return static_cast<std::int64_t>(LLVMABISizeOfType(layout_, type));
}

std::int64_t ModuleReader::enter(LLVMTypeRef& type, std::int64_t element) const {
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
    type = LLVMGetElementType(type);
    return element * size_of(type);
  }
  const auto member = static_cast<unsigned>(element);
  const auto offset = static_cast<std::int64_t>(LLVMOffsetOfElement(layout_, type, member));
  type = LLVMStructGetTypeAtIndex(type, member);
  return offset;
}

int ModuleReader::index_of_global(LLVMValueRef global) {
  const auto [found, is_new] = global_indices_.emplace(global, globals_.size());
  if (is_new) globals_.push_back(global);
  return found->second;
}

Part ModuleReader::address_in(LLVMValueRef constant) {
  const int bits = type_of(LLVMTypeOf(constant)).bits;
  if (LLVMIsAGlobalAlias(constant)) return address_in(LLVMAliasGetAliasee(constant));
  if (LLVMIsAGlobalObject(constant))
    return {Part::Kind::address, bits, 0, index_of_global(constant)};
  if (!LLVMIsAConstantExpr(constant) || LLVMGetConstOpcode(constant) != LLVMGetElementPtr)
    return {Part::Kind::unreadable, bits};
  Part address = address_in(LLVMGetOperand(constant, 0));
  LLVMTypeRef type = LLVMGetGEPSourceElementType(constant);
  for (int i = 1; i < LLVMGetNumOperands(constant); ++i) {
    LLVMValueRef index = LLVMGetOperand(constant, i);
    if (!LLVMIsAConstantInt(index)) return {Part::Kind::unreadable, bits};
    const std::int64_t element = LLVMConstIntGetSExtValue(index);
    address.number += i == 1 ? element * size_of(type) : enter(type, element);
  }
  return address;
}

// Padding counts as 0, as it does in static storage.
void ModuleReader::append_elements(LLVMValueRef aggregate, Constant& parts) {
  LLVMTypeRef whole = LLVMTypeOf(aggregate);
  int bits = 0;
  const auto pad_to = [&](int end) {
    if (end > bits) parts.push_back({Part::Kind::number, end - bits});
    bits = end;
  };
  for (unsigned i = 0; LLVMValueRef element = LLVMGetAggregateElement(aggregate, i); ++i) {
    LLVMTypeRef type = whole;
    if (LLVMGetTypeKind(whole) != LLVMVectorTypeKind) pad_to(static_cast<int>(8 * enter(type, i)));
    append(element, parts);
    bits += type_of(LLVMTypeOf(element)).bits;
  }
  pad_to(type_of(whole).bits);
}

void ModuleReader::append(LLVMValueRef constant, Constant& parts) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  const int bits = type_of(type).bits;
  const LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (LLVMIsUndef(constant)) {
    parts.push_back({Part::Kind::unset, bits});
  } else if (LLVMIsNull(constant)) {
    parts.push_back({Part::Kind::number, bits});
  } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
             kind == LLVMVectorTypeKind) {
    LLVMIsAConstantExpr(constant) ? parts.push_back({Part::Kind::unreadable, bits})
                                  : append_elements(constant, parts);
  } else if (LLVMIsAConstantFP(constant) && bits <= 64) {
    append(LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), bits)), parts);
  } else if (LLVMIsAConstantInt(constant) && bits <= 64) {
    parts.push_back({Part::Kind::number, bits, LLVMConstIntGetSExtValue(constant)});
  } else {
    parts.push_back(address_in(constant));
  }
}

int ModuleReader::index_of_constant(LLVMValueRef constant) {
  const auto [found, is_new] = constants_.emplace(constant, module_.constants.size());
  if (is_new) append(constant, module_.constants.emplace_back());
  return found->second;
}

int ModuleReader::place_of(LLVMValueRef instruction) {
  const auto line = static_cast<int>(LLVMGetDebugLocLine(instruction));
  if (line == 0) return -1;
  unsigned length = 0;
  const char* name = LLVMGetDebugLocFilename(instruction, &length);
  const std::string file(name, length);
  const auto [found, is_new] = places_.emplace(std::pair(file, line), module_.places.size());
  if (is_new) module_.places.push_back({file, line});
  return found->second;
}

Module ModuleReader::read_from(LLVMValueRef root) {
  module_.pointer_bits = static_cast<int>(8 * LLVMPointerSize(layout_));
  index_of_global(root);
  while (module_.globals.size() < globals_.size()) {
    LLVMValueRef value = globals_[module_.globals.size()];
    Global global{.name = name_of(value),
                  .is_defined = !LLVMIsDeclaration(value),
                  .is_weak = LLVMGetLinkage(value) == LLVMWeakAnyLinkage ||
                             behind_a_weak_alias_.contains(value)};
    if (global.is_defined && LLVMIsAFunction(value)) {
      read_function(*this, value, global);
    } else if (global.is_defined && LLVMIsAGlobalVariable(value)) {
      global.is_constant = LLVMIsGlobalConstant(value);
      global.alignment = std::max(static_cast<int>(LLVMGetAlignment(value)), 1);
      append(LLVMGetInitializer(value), global.content);
    }
    module_.globals.push_back(std::move(global));
  }
  return std::move(module_);
}

}  // namespace assay::llvm_ir
