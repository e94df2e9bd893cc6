// The Machine's instructions that stay within a block, and its constants and globals.
#include "conformance/machine/arithmetic.h"
#include "conformance/machine/frame.h"
#include "reference/core/text.h"

namespace assay::machine {

using llvm_ir::Opcode;

ObjectId Machine::object_of(int global) {
  if (const auto found = objects_.find(global); found != objects_.end()) return found->second;
  const llvm_ir::Global& own = program_.module.globals[global];
  std::int64_t bits = 0;
  for (const llvm_ir::Part& part : own.content) bits += part.bits;
  const Bits address = state_.allocate(
      {.name = own.name, .alignment = own.alignment, .is_defined = own.is_defined}, (bits + 7) / 8);
  const ObjectId id = objects_[global] = address.as_pointer()->object;
  globals_[id] = global;
  // It has this content in every arm of a branch, so no journal may hear of it.
  std::size_t filled = 0;
  Bits pending;
  for (const llvm_ir::Part& part : own.content) {
    for (int left = part.bits; left > 0; left -= Bits::kWidestNumber) {
      llvm_ir::Part some = part;
      some.bits = std::min(left, Bits::kWidestNumber);
      pending.append(options_.dirty_globals.contains(global)
                         ? Bits::withheld(program_.leftovers[global].c_str(), some.bits)
                         : bits_of(some));
      for (; pending.width() >= 8; pending = pending.slice(8, pending.width() - 8))
        state_.object(id).bytes[filled++] = pending.slice(0, 8);
    }
  }
  state_.object(id).is_read_only = own.is_constant;
  return id;
}

std::set<int> Machine::written_globals() const {
  std::set<int> written;
  for (const auto& [global, object] : objects_) {
    if (state_.object(object).was_written) written.insert(global);
  }
  return written;
}

Bits Machine::bits_of(const llvm_ir::Part& part) {
  switch (part.kind) {
    case llvm_ir::Part::Kind::number: return {part.number, part.bits};
    case llvm_ir::Part::Kind::unset: return Bits::unset(state_, part.bits);
    case llvm_ir::Part::Kind::address:
      return {Pointer{object_of(part.global), part.number}, part.bits};
    case llvm_ir::Part::Kind::unreadable: break;
  }
  return Bits::withheld("uses a constant that assay cannot read", part.bits);
}

const Bits& Machine::value(Frame& frame, const llvm_ir::Operand& operand) {
  if (!operand.is_constant) {
    const Bits& held = frame.registers[operand.index].bits;
    if (held.width() != operand.type.bits)
      throw Unmodelled{"calls a function with other arguments than it is defined with"};
    return held;
  }
  Bits& constant = constants_[operand.index];
  if (constant.width() == 0) {
    for (const llvm_ir::Part& part : program_.module.constants[operand.index])
      constant.append(bits_of(part));
  }
  return constant;
}

// A vector is often filled lane by lane, so only its use can be a breach.
Bits Machine::read_variable(Frame& frame, const llvm_ir::Instruction& instruction) {
  const Register& variable = frame.registers[instruction.operands[0].index];
  if (variable.is_unset.is(0)) return variable.bits;
  const Bits unset = Bits::unset(state_, instruction.type.bits);
  if (instruction.type.lanes > 1 || instruction.type.bits > Bits::kWidestNumber)
    return select(variable.is_unset, unset, variable.bits);
  state_.require(!variable.is_unset, Breach::unset, "reads a variable before it is set");
  return variable.is_unset.is(1) ? unset : variable.bits;
}

Bits Machine::rearranged(Frame& frame, const llvm_ir::Instruction& instruction) {
  const auto operand = [&](std::size_t k) -> const Bits& {
    return value(frame, instruction.operands[k]);
  };
  const int width = instruction.type.lane_bits();
  const auto lane_in = [&](std::size_t k) {
    const Value lane = state_.the_value_of(operand(k).as_unsigned(), "an index of a lane");
    if (lane >= instruction.operands[0].type.lanes)
      throw Unmodelled{"names a lane that a vector lacks"};
    return static_cast<int>(lane);
  };
  switch (instruction.opcode) {
    case Opcode::extract:
      return operand(0).slice(static_cast<int>(instruction.numbers[0]),
                              width * instruction.type.lanes);
    case Opcode::insert:
      return operand(0).with(static_cast<int>(instruction.numbers[0]), operand(1));
    case Opcode::extract_lane: return operand(0).lane(lane_in(1), width);
    case Opcode::insert_lane: return operand(0).with(lane_in(2) * width, operand(1));
    default: break;
  }
  const Bits both = Bits(operand(0)).append(operand(1));
  return each_lane(instruction.type, [&](int i) {
    const auto source = static_cast<int>(instruction.numbers[i]);
    return source < 0 ? Bits::unset(state_, width) : both.lane(source, width);
  });
}

Bits Machine::result_of(Frame& frame, const llvm_ir::Instruction& instruction) {
  const auto operand = [&](std::size_t k) -> const Bits& {
    return value(frame, instruction.operands[k]);
  };
  const auto lane = [&](std::size_t k, int i) {
    const llvm_ir::Type own = instruction.operands[k].type;
    return own.lanes == 1 ? operand(k) : operand(k).lane(i, own.lane_bits());
  };
  const llvm_ir::Type type = instruction.type;
  if (is_arithmetic(instruction.opcode)) {
    const std::size_t last = instruction.operands.size() - 1;
    if (type.lanes == 1) return compute_lane(state_, instruction, operand(0), operand(last));
    return each_lane(
        type, [&](int i) { return compute_lane(state_, instruction, lane(0, i), lane(last, i)); });
  }
  switch (instruction.opcode) {
    case Opcode::select:
      return each_lane(type, [&](int i) {
        return state_.choose(state_.settled(lane(0, i).as_unsigned()), lane(1, i), lane(2, i));
      });
    case Opcode::copy: return operand(0);
    case Opcode::pointer_to_integer: return {state_.as_integer(operand(0)), type.bits};
    case Opcode::integer_to_pointer: return state_.as_address(operand(0));
    case Opcode::offset: {
      if (type.lanes > 1) throw Unmodelled{"uses a vector of pointers"};
      Value bytes = instruction.numbers[0];
      for (std::size_t k = 1; k < instruction.operands.size(); ++k)
        bytes += instruction.numbers[k] * state_.the_value_of(operand(k).as_signed(), "an address");
      return state_.moved(operand(0), static_cast<std::int64_t>(bytes));
    }
    case Opcode::allocate: {
      const auto count =
          static_cast<std::int32_t>(state_.the_value_of(operand(0).as_signed(), "a size"));
      Bits address = state_.allocate(
          {.name = "a local variable", .alignment = instruction.numbers[1], .is_a_local = true},
          count * instruction.numbers[0]);
      frame.objects.push_back(address.as_pointer()->object);
      return address;
    }
    case Opcode::load: return state_.load(operand(0), type.bits);
    case Opcode::read_variable: return read_variable(frame, instruction);
    case Opcode::write_variable: return operand(0);
    case Opcode::call:
    case Opcode::assembly: return call(frame, instruction);
    case Opcode::unmodelled:
      throw Unmodelled{
          text("uses ", instruction.text, ", an instruction of LLVM that has no model")};
    default: return rearranged(frame, instruction);
  }
}

void Machine::execute(Frame& frame, const llvm_ir::Instruction& instruction) {
  if (instruction.opcode == Opcode::store) {
    state_.store(value(frame, instruction.operands[1]), value(frame, instruction.operands[0]));
  } else if (instruction.opcode == Opcode::forget_variable) {
    frame.set(instruction.result, {});
  } else if (instruction.opcode != Opcode::phi) {
    Bits result = result_of(frame, instruction);
    if (instruction.result >= 0) frame.set(instruction.result, {std::move(result), 0});
  }
}

}  // namespace assay::machine
