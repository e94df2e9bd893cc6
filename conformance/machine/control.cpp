// The Machine's calls, jumps and branches.
#include <algorithm>
#include <utility>

#include "conformance/machine/frame.h"
#include "conformance/machine/joins.h"
#include "reference/core/text.h"

namespace assay::machine {
namespace {

using llvm_ir::Opcode;

// Of calls and open arms together.
constexpr int kDeepest = 200;

class Deeper {
 public:
  explicit Deeper(int& depth) : depth_(depth) {
    if (depth == kDeepest)
      throw Unmodelled{text("nests calls and branches on data over ", kDeepest, " deep")};
    ++depth_;
  }
  ~Deeper() { --depth_; }
  Deeper(const Deeper&) = delete;
  Deeper& operator=(const Deeper&) = delete;

 private:
  int& depth_;
};

}  // namespace

struct Machine::Arm {
  std::map<int, Register> registers;
  std::vector<State::Store> stores;
};

Program::Program(llvm_ir::Module read) : module(std::move(read)) {
  for (const llvm_ir::Global& global : module.globals) {
    joins.push_back(global.blocks.empty() ? std::vector<int>() : joins_of(global));
    models.push_back(global.is_defined ? nullptr : model_of(global.name));
    leftovers.push_back(text("depends on what an earlier call has left in ", global.name));
  }
  for (const llvm_ir::Place& place : module.places)
    is_in_a_header.push_back(place.file.ends_with(".h"));
}

std::string Program::describe(const Site& site) const {
  const auto line = [&](int place) {
    return text(module.places[place].file, ":", module.places[place].line);
  };
  if (site.place < 0) return "a place without a line";
  return site.caller < 0 ? line(site.place)
                         : text(line(site.place), ", called from ", line(site.caller));
}

Machine::Machine(const Program& program, State& state, RunOptions options)
    : program_(program),
      state_(state),
      options_(std::move(options)),
      constants_(program.module.constants.size()),
      reached_(program.module.places.size()) {}

Bits Machine::run(std::vector<Bits> arguments) { return call(0, std::move(arguments)); }

Bits Machine::call(int function, std::vector<Bits> arguments) {
  const Deeper deeper(depth_);
  const llvm_ir::Global& own = program_.module.globals[function];
  Frame frame{function, own, std::vector<Register>(own.registers + 1), state_.site};
  arguments.resize(std::min<std::size_t>(arguments.size(), own.registers));
  for (std::size_t i = 0; i < arguments.size(); ++i)
    frame.registers[i] = {std::move(arguments[i]), 0};
  run_until(frame, kExit);
  for (const ObjectId object : frame.objects) state_.release(object);
  state_.site = frame.caller;
  return std::move(frame.registers.back().bits);
}

Bits Machine::call(Frame& frame, const llvm_ir::Instruction& instruction) {
  Call made{state_, {}, {}, instruction.type};
  for (const llvm_ir::Operand& operand : instruction.operands) {
    made.arguments.push_back(value(frame, operand));
    made.types.push_back(operand.type);
  }
  if (instruction.opcode == Opcode::assembly) {
    // x86 has a mov too, with its operands the other way round. A barrier has no instruction.
    if (!program_.module.is_for_arm && !instruction.text.empty())
      throw Unmodelled{"has assembly that is not for 32-bit Arm"};
    return run_assembly(instruction, made);
  }
  const std::optional<Pointer> target = state_.pointer_in(made.arguments.back());
  if (!target) made.arguments.back().as_signed();  // which splits the run if it is one of two
  if (!target || !globals_.contains(target->object)) throw Unmodelled{"calls what is no function"};
  made.arguments.pop_back();
  made.types.pop_back();
  const int callee = globals_.at(target->object);
  const llvm_ir::Global& function = program_.module.globals[callee];
  if (program_.models[callee]) return (*program_.models[callee])(made);
  if (function.blocks.empty()) {
    const auto hook = options_.hooks.find(function.name);
    if (hook != options_.hooks.end()) return hook->second(made);
    throw Unmodelled{text(
        "calls ", function.name,
        function.name.starts_with("llvm.") ? ", which has no model" : ", which no source defines")};
  }
  for (std::size_t i = 0; i < instruction.numbers.size(); ++i) {
    if (instruction.numbers[i] == 0) continue;
    const Bits copy =
        state_.allocate({.name = "an argument", .is_a_local = true}, instruction.numbers[i]);
    state_.copy(copy, made[i], instruction.numbers[i]);
    frame.objects.push_back(copy.as_pointer()->object);
    made.arguments[i] = copy;
  }
  Bits result = call(callee, std::move(made.arguments));
  if (result.width() != instruction.type.bits && instruction.type.bits > 0)
    return Bits::unset(state_, instruction.type.bits);
  return result;
}

void Machine::run_until(Frame& frame, int join) {
  const int last_line_of_a_source =
      frame.caller.caller >= 0 ? frame.caller.caller : frame.caller.place;
  while (frame.block != join && frame.block != kExit) {
    const llvm_ir::Block& block = frame.function.blocks[frame.block];
    steps_ += block.size();
    if (steps_ > options_.most_steps)
      throw Unmodelled{text("has not ended after ", options_.most_steps, " instructions")};
    for (const llvm_ir::Instruction& instruction : block) {
      if (const int place = instruction.place; place >= 0) {
        reached_[place] = true;
        state_.site = {place, program_.is_in_a_header[place] ? last_line_of_a_source : -1};
      }
      ends_a_block(instruction.opcode) ? leave_block(frame, instruction)
                                       : execute(frame, instruction);
    }
  }
}

// All of a block's phis read before any of them is set.
void Machine::enter(Frame& frame, int block) {
  if (block <= frame.block) ++back_edges_;
  std::vector<std::pair<int, Bits>> values;
  for (const llvm_ir::Instruction& phi : frame.function.blocks[block]) {
    if (phi.opcode != Opcode::phi) break;
    const auto from = std::ranges::find(phi.numbers, frame.block) - phi.numbers.begin();
    values.emplace_back(phi.result, value(frame, phi.operands[from]));
  }
  for (auto& [index, bits] : values) frame.set_in_the_arm(index, {std::move(bits), 0});
  frame.block = block;
}

void Machine::leave_block(Frame& frame, const llvm_ir::Instruction& last) {
  const auto target = [&](std::size_t k) { return static_cast<int>(last.numbers[k]); };
  if (last.opcode == Opcode::jump) {
    enter(frame, target(0));
  } else if (last.opcode == Opcode::branch) {
    const Term truth = state_.settled(value(frame, last.operands[0]).as_unsigned());
    truth.is_constant() ? enter(frame, target(truth.is(1) ? 0 : 1))
                        : branch(frame, truth, target(0), target(1));
  } else {
    if (last.opcode == Opcode::unreachable)
      state_.require(0, Breach::undefined, "comes to a place that it has marked as unreachable");
    if (!last.operands.empty())
      frame.set(frame.function.registers, {value(frame, last.operands[0]), 0});
    frame.block = kExit;
  }
}

Machine::Arm Machine::run_arm(Frame& frame, const Term& truth, int first, int join) {
  const Deeper deeper(depth_);
  const int branching = frame.block;
  const Term path = std::exchange(state_.path, state_.path & truth);
  const auto flags = state_.greater_or_equal;
  frame.journals.emplace_back();
  state_.begin_arm();
  enter(frame, first);
  run_until(frame, join);
  Arm arm{std::move(frame.journals.back()), state_.end_arm()};
  frame.journals.pop_back();
  for (auto& [index, held] : arm.registers) std::swap(held, frame.registers[index]);
  frame.block = branching;
  state_.path = path;
  const auto are_same = [](const Term& a, const Term& b) { return a.is(b); };
  if (!flags || !state_.greater_or_equal ||
      !std::ranges::equal(*flags, *state_.greater_or_equal, are_same))
    state_.greater_or_equal.reset();
  return arm;
}

void Machine::branch(Frame& frame, const Term& truth, int if_true, int if_false) {
  const int join = program_.joins[frame.global][frame.block];
  const std::uint64_t back_edges = back_edges_;
  const Site site = state_.site;
  std::array<Arm, 2> arms;
  try {
    arms = {run_arm(frame, truth, if_true, join), run_arm(frame, !truth, if_false, join)};
  } catch (const Unmodelled&) {
    // The arm may be one that no legal case takes.
    if (depth_ < kDeepest / 2) throw Split{truth};
    throw;
  }
  state_.site = site;
  if (back_edges_ != back_edges && options_.is_worth_a_split && options_.is_worth_a_split(truth))
    throw Split{truth};
  state_.join(truth, arms[0].stores, arms[1].stores);
  for (const int k : {0, 1}) {
    for (const auto& one : arms[1 - k].registers)
      arms[k].registers.try_emplace(one.first, frame.registers[one.first]);
  }
  for (const auto& [index, a] : arms[0].registers) {
    const Register& b = arms[1].registers.at(index);
    Bits bits = a.is_unset.is(1) ? b.bits : a.bits;
    if (!a.is_unset.is(1) && !b.is_unset.is(1)) bits = state_.choose(truth, a.bits, b.bits);
    frame.set_in_the_arm(index, {bits, select(truth, a.is_unset, b.is_unset)});
  }
  frame.block = join;
}

}  // namespace assay::machine
