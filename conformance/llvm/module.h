// A kernel's LLVM IR, with types and layouts worked out to bits and bytes. The reader in this
// folder writes it as text, so that assay itself needs no LLVM.
#pragma once

#include <cstdint>
#include <iomanip>
#include <iostream>
#include <string>
#include <tuple>
#include <vector>

namespace assay::llvm_ir {

// A scalar has one lane. So has an aggregate, which is laid out as in memory.
struct Type {
  auto members() { return std::tie(bits, lanes); }
  int lane_bits() const { return bits / lanes; }

  int bits = 0;
  int lanes = 1;
};

// A constant is a list of these, from its lowest bit on.
struct Part {
  enum class Kind { number, unset, address, unreadable };

  auto members() { return std::tie(kind, bits, number, global); }

  Kind kind;
  int bits;
  std::int64_t number = 0;  // or the offset of an address
  int global = 0;
};
using Constant = std::vector<Part>;

struct Operand {
  auto members() { return std::tie(is_constant, index, type); }

  bool is_constant;
  int index;  // of a register, or in Module::constants
  Type type;
};

enum class Opcode {
  add,  // these four have no signed overflow if numbers[0] is 1
  subtract,
  multiply,
  shift_left,
  shift_right,
  signed_shift_right,
  quotient,
  signed_quotient,
  remainder,
  signed_remainder,
  bit_and,
  bit_or,
  bit_xor,
  compare,  // `text` is LLVM's name of the predicate
  truncate,
  zero_extend,
  sign_extend,
  select,
  copy,
  pointer_to_integer,
  integer_to_pointer,
  offset,    // numbers: a constant offset, and then the stride of each further operand
  allocate,  // numbers: the size of one, and the alignment
  load,
  store,
  // A local variable whose address is never taken is a register, and `result` is that one.
  read_variable,
  write_variable,
  forget_variable,
  extract,  // numbers: the lowest bit
  insert,
  extract_lane,
  insert_lane,
  shuffle,  // numbers: the mask, with -1 for any lane
  phi,      // numbers: the block of each operand
  call,     // the callee is last. numbers: the size of each argument that is passed as a copy, or 0
  assembly,
  unmodelled,  // `text` names it
  // Each block ends with one of these. numbers: the blocks that may follow.
  jump,
  branch,
  leave,
  unreachable,
};

// With comparisons and changes of width. Each lane of the result comes from that of the operands.
constexpr bool is_arithmetic(Opcode opcode) { return opcode <= Opcode::sign_extend; }
constexpr bool ends_a_block(Opcode opcode) { return opcode >= Opcode::jump; }

struct Instruction {
  auto members() {
    return std::tie(opcode, type, result, operands, numbers, text, constraints, place);
  }

  Opcode opcode;
  Type type = {};
  int result = -1;
  std::vector<Operand> operands = {};
  std::vector<std::int64_t> numbers = {};
  std::string text = {};
  std::string constraints = {};
  int place = -1;  // in Module::places
};
using Block = std::vector<Instruction>;

// A function or a variable. One that no file defines has neither blocks nor content.
struct Global {
  auto members() {
    return std::tie(name, is_defined, is_weak, is_constant, alignment, content, blocks, registers,
                    lasting);
  }

  std::string name;
  bool is_defined = false;
  bool is_weak = false;  // the linker may take another definition
  bool is_constant = true;
  int alignment = 1;
  Constant content = {};
  std::vector<Block> blocks = {};
  int registers = 0;              // the arguments come first
  std::vector<int> lasting = {};  // 1 for each register that is read outside the block that sets it
};

struct Place {
  auto members() { return std::tie(file, line); }

  std::string file;
  int line;
};

struct Module {
  auto members() { return std::tie(pointer_bits, is_for_arm, globals, constants, places); }

  int pointer_bits = 0;
  bool is_for_arm = false;      // of 32 bits
  std::vector<Global> globals;  // the root, and then all that it leads to
  std::vector<Constant> constants;
  std::vector<Place> places;
};

// Writes the item to an ostream, or reads it from an istream.
template <typename Stream, typename Item>
void transfer(Stream& stream, Item& item) {
  constexpr bool kReads = std::is_base_of_v<std::istream, Stream>;
  if constexpr (requires { item.members(); }) {
    std::apply([&](auto&... member) { (transfer(stream, member), ...); }, item.members());
  } else if constexpr (std::is_same_v<Item, std::string>) {
    if constexpr (kReads) {
      stream >> std::quoted(item);
    } else {
      stream << std::quoted(item);
    }
  } else if constexpr (requires { item.size(); }) {
    std::size_t size = item.size();
    transfer(stream, size);
    item.resize(size);
    for (auto& element : item) transfer(stream, element);
  } else if constexpr (kReads) {
    std::int64_t number = 0;
    stream >> number;
    item = static_cast<Item>(number);
  } else {
    stream << static_cast<std::int64_t>(item) << ' ';
  }
}

}  // namespace assay::llvm_ir
