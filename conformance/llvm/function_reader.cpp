// One function's instructions. Only switches have been lowered, since even mem2reg would hide a
// read of an unset variable.
#include <algorithm>
#include <array>
#include <set>

#include "conformance/llvm/module_reader.h"

namespace assay::llvm_ir {
namespace {

constexpr auto kOpcodes =
    std::to_array<std::pair<LLVMOpcode, Opcode>>({{LLVMAdd, Opcode::add},
                                                  {LLVMSub, Opcode::subtract},
                                                  {LLVMMul, Opcode::multiply},
                                                  {LLVMShl, Opcode::shift_left},
                                                  {LLVMLShr, Opcode::shift_right},
                                                  {LLVMAShr, Opcode::signed_shift_right},
                                                  {LLVMUDiv, Opcode::quotient},
                                                  {LLVMSDiv, Opcode::signed_quotient},
                                                  {LLVMURem, Opcode::remainder},
                                                  {LLVMSRem, Opcode::signed_remainder},
                                                  {LLVMAnd, Opcode::bit_and},
                                                  {LLVMOr, Opcode::bit_or},
                                                  {LLVMXor, Opcode::bit_xor},
                                                  {LLVMICmp, Opcode::compare},
                                                  {LLVMTrunc, Opcode::truncate},
                                                  {LLVMZExt, Opcode::zero_extend},
                                                  {LLVMSExt, Opcode::sign_extend},
                                                  {LLVMSelect, Opcode::select},
                                                  {LLVMBitCast, Opcode::copy},
                                                  {LLVMFreeze, Opcode::copy},
                                                  {LLVMPtrToInt, Opcode::pointer_to_integer},
                                                  {LLVMIntToPtr, Opcode::integer_to_pointer},
                                                  {LLVMGetElementPtr, Opcode::offset},
                                                  {LLVMAlloca, Opcode::allocate},
                                                  {LLVMLoad, Opcode::load},
                                                  {LLVMStore, Opcode::store},
                                                  {LLVMExtractValue, Opcode::extract},
                                                  {LLVMInsertValue, Opcode::insert},
                                                  {LLVMExtractElement, Opcode::extract_lane},
                                                  {LLVMInsertElement, Opcode::insert_lane},
                                                  {LLVMShuffleVector, Opcode::shuffle},
                                                  {LLVMPHI, Opcode::phi},
                                                  {LLVMCall, Opcode::call},
                                                  {LLVMBr, Opcode::branch},
                                                  {LLVMRet, Opcode::leave},
                                                  {LLVMUnreachable, Opcode::unreachable}});

// From LLVMIntEQ on.
constexpr std::array kPredicates{"eq",  "ne",  "ugt", "uge", "ult",
                                 "ule", "sgt", "sge", "slt", "sle"};

bool marks_a_lifetime(LLVMValueRef user) {
  return LLVMIsACallInst(user) && name_of(LLVMGetCalledValue(user)).starts_with("llvm.lifetime.");
}

bool is_a_plain_variable(LLVMValueRef value) {
  if (!LLVMIsAAllocaInst(value)) return false;
  LLVMTypeRef type = LLVMGetAllocatedType(value);
  LLVMValueRef count = LLVMGetOperand(value, 0);
  if (!LLVMIsAConstantInt(count) || LLVMConstIntGetZExtValue(count) != 1) return false;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    const bool is_read = LLVMIsALoadInst(user) && LLVMTypeOf(user) == type;
    const bool is_written = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != value &&
                            LLVMTypeOf(LLVMGetOperand(user, 0)) == type;
    if (!is_read && !is_written && !marks_a_lifetime(user)) return false;
  }
  return true;
}

bool outlives_its_block(LLVMValueRef instruction) {
  for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAPHINode(user) ||
        LLVMGetInstructionParent(user) != LLVMGetInstructionParent(instruction))
      return true;
  }
  return false;
}

// "fmul" of "%3 = fmul float %1, %2".
std::string mnemonic_of(LLVMValueRef instruction) {
  char* printed = LLVMPrintValueToString(instruction);
  std::string line = printed;
  LLVMDisposeMessage(printed);
  line.erase(0, line.find_first_not_of(' '));
  if (line.starts_with('%')) line.erase(0, line.find(" = ") + 3);
  return line.substr(0, line.find(' '));
}

class FunctionReader {
 public:
  FunctionReader(ModuleReader& module, LLVMValueRef function, Global& into)
      : module_(module), into_(into) {
    for (unsigned i = 0; i < LLVMCountParams(function); ++i)
      number(LLVMGetParam(function, i), true);
    for (auto* block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
      blocks_.emplace(block, instructions_.size());
      std::vector<LLVMValueRef>& own = instructions_.emplace_back();
      for (auto* one = LLVMGetFirstInstruction(block); one; one = LLVMGetNextInstruction(one)) {
        own.push_back(one);
        if (is_a_plain_variable(one)) variables_.insert(one);
        if (module_.type_of(LLVMTypeOf(one)).bits > 0)
          number(one, variables_.contains(one) || outlives_its_block(one));
      }
    }
  }

  void read() {
    for (const std::vector<LLVMValueRef>& own : instructions_) {
      Block& block = into_.blocks.emplace_back();
      for (LLVMValueRef one : own) {
        if (!variables_.contains(one)) block.push_back(instruction_for(one));
      }
    }
  }

 private:
  void number(LLVMValueRef value, bool is_lasting) {
    registers_[value] = into_.registers++;
    into_.lasting.push_back(is_lasting ? 1 : 0);
  }

  Operand operand_for(LLVMValueRef value) {
    const Type type = module_.type_of(LLVMTypeOf(value));
    if (LLVMIsAConstant(value)) return {true, module_.index_of_constant(value), type};
    return {false, registers_.at(value), type};
  }

  void read_offsets(LLVMValueRef from, Instruction& own) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(from);
    own.operands.resize(1);
    own.numbers = {0};
    for (int i = 1; i < LLVMGetNumOperands(from); ++i) {
      LLVMValueRef index = LLVMGetOperand(from, i);
      const bool is_known = LLVMIsAConstantInt(index);
      const std::int64_t element = is_known ? LLVMConstIntGetSExtValue(index) : 1;
      const std::int64_t bytes =
          i == 1 ? element * module_.size_of(type) : module_.enter(type, element);
      if (is_known) {
        own.numbers[0] += bytes;
      } else {
        own.operands.push_back(operand_for(index));
        own.numbers.push_back(bytes);
      }
    }
  }

  void read_call(LLVMValueRef from, Instruction& own) {
    LLVMValueRef callee = LLVMGetCalledValue(from);
    if (LLVMIsAInlineAsm(callee)) {
      std::size_t length = 0;
      const char* chars = LLVMGetInlineAsmAsmString(callee, &length);
      own.text.assign(chars, length);
      chars = LLVMGetInlineAsmConstraintString(callee, &length);
      own.constraints.assign(chars, length);
      own.opcode = Opcode::assembly;
      return;
    }
    const std::string_view by_value = "byval";
    const unsigned kind = LLVMGetEnumAttributeKindForName(by_value.data(), by_value.size());
    for (unsigned i = 0; i < LLVMGetNumArgOperands(from); ++i) {
      LLVMAttributeRef copied = LLVMGetCallSiteEnumAttribute(from, i + 1, kind);
      own.numbers.push_back(copied ? module_.size_of(LLVMGetTypeAttributeValue(copied)) : 0);
    }
  }

  void read_details(LLVMValueRef from, Instruction& own) {
    if (own.opcode <= Opcode::shift_left) own.numbers = {LLVMGetNSW(from) ? 1 : 0};
    if (own.opcode == Opcode::compare)
      own.text = kPredicates.at(LLVMGetICmpPredicate(from) - LLVMIntEQ);
    if (own.opcode == Opcode::offset) read_offsets(from, own);
    if (own.opcode == Opcode::call) read_call(from, own);
    if (own.opcode == Opcode::allocate)
      own.numbers = {module_.size_of(LLVMGetAllocatedType(from)), LLVMGetAlignment(from)};
    if (own.opcode == Opcode::extract || own.opcode == Opcode::insert) {
      LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(from, 0));
      own.numbers = {0};
      for (unsigned i = 0; i < LLVMGetNumIndices(from); ++i)
        own.numbers[0] += 8 * module_.enter(type, LLVMGetIndices(from)[i]);
    }
    for (int i = 0; own.opcode == Opcode::shuffle && i < own.type.lanes; ++i)
      own.numbers.push_back(LLVMGetMaskValue(from, i));
    for (unsigned i = 0; own.opcode == Opcode::phi && i < LLVMCountIncoming(from); ++i)
      own.numbers.push_back(blocks_.at(LLVMGetIncomingBlock(from, i)));
  }

  void read_successors(LLVMValueRef from, Instruction& own) {
    const unsigned count = LLVMGetNumSuccessors(from);
    for (unsigned i = 0; i < count; ++i)
      own.numbers.push_back(blocks_.at(LLVMGetSuccessor(from, i)));
    if (own.opcode == Opcode::branch && count == 1) own.opcode = Opcode::jump;
  }

  void use_a_variable(LLVMValueRef from, Instruction& own) {
    const bool is_an_access = own.opcode == Opcode::load || own.opcode == Opcode::store;
    if (!is_an_access && !marks_a_lifetime(from)) return;
    LLVMValueRef address = LLVMGetOperand(from, own.opcode == Opcode::store ? 1 : 0);
    if (!variables_.contains(address)) return;
    if (own.opcode == Opcode::load) {
      own.opcode = Opcode::read_variable;
      return;
    }
    own.opcode = is_an_access ? Opcode::write_variable : Opcode::forget_variable;
    own.result = registers_.at(address);
    own.operands.resize(is_an_access ? 1 : 0);
  }

  Instruction instruction_for(LLVMValueRef from) {
    const auto* known = std::ranges::find(kOpcodes, LLVMGetInstructionOpcode(from),
                                          &std::pair<LLVMOpcode, Opcode>::first);
    Instruction own{.opcode = known == kOpcodes.end() ? Opcode::unmodelled : known->second,
                    .type = module_.type_of(LLVMTypeOf(from)),
                    .result = registers_.contains(from) ? registers_.at(from) : -1,
                    .place = module_.place_of(from)};
    if (own.opcode == Opcode::unmodelled) {
      own.text = mnemonic_of(from);
      return own;
    }
    for (int i = 0; i < LLVMGetNumOperands(from); ++i) {
      LLVMValueRef operand = LLVMGetOperand(from, i);
      if (LLVMIsAConstant(operand) || registers_.contains(operand))
        own.operands.push_back(operand_for(operand));
    }
    LLVMIsATerminatorInst(from) ? read_successors(from, own) : read_details(from, own);
    use_a_variable(from, own);
    return own;
  }

  ModuleReader& module_;
  Global& into_;
  std::vector<std::vector<LLVMValueRef>> instructions_;
  std::map<LLVMBasicBlockRef, std::int64_t> blocks_;
  std::map<LLVMValueRef, int> registers_;
  std::set<LLVMValueRef> variables_;
};

}  // namespace

void read_function(ModuleReader& module, LLVMValueRef function, Global& into) {
  FunctionReader(module, function, into).read();
}

}  // namespace assay::llvm_ir
