// Runs of bits and LLVM's instructions on them, against the same steps on plain integers.
#include "conformance/machine/arithmetic.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "conformance/machine/joins.h"
#include "oracle/exact/samples.h"

namespace assay::machine {
namespace {

using llvm_ir::Opcode;

struct Plain {
  std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - width); }
  std::uint64_t as_unsigned() const { return bits & mask(); }
  Value as_signed() const {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
  }

  std::uint64_t bits;
  int width;
};

Value plain_result(Opcode opcode, const Plain& a, const Plain& b) {
  const Value x = a.as_signed();
  const Value y = b.as_signed();
  const auto count = static_cast<int>(std::clamp<Value>(y, 0, a.width - 1));
  switch (opcode) {
    case Opcode::add: return x + y;
    case Opcode::subtract: return x - y;
    case Opcode::multiply: return x * y;
    case Opcode::shift_left: return x << count;
    case Opcode::shift_right: return a.as_unsigned() >> count;
    case Opcode::signed_shift_right: return x >> count;
    case Opcode::quotient: return a.as_unsigned() / b.as_unsigned();
    case Opcode::signed_quotient: return x / y;
    case Opcode::remainder: return a.as_unsigned() % b.as_unsigned();
    case Opcode::signed_remainder: return x % y;
    case Opcode::bit_and: return x & y;
    case Opcode::bit_or: return x | y;
    default: return x ^ y;
  }
}

class RandomSteps {
 public:
  struct Known {
    Bits held;
    Plain plain;
  };

  explicit RandomSteps(std::uint64_t seed) : random_(seed, "steps") {
    for (const int width : {8, 8, 16, 32, 32, 64}) {
      const Term variable = graph.variable(exact::signed_range(width));
      values_[variable.id()] = exact::draw_from(random_, variable.range());
      all.push_back(
          {{variable, width}, {static_cast<std::uint64_t>(values_[variable.id()]), width}});
    }
    for (int step = 0; step < 40; ++step) {
      try {
        all.push_back(next());
      } catch (const exact::TooLarge&) {
        continue;
      }
    }
  }

  Value value_of(const Term& term) {
    exact::Point point(graph.size());
    for (const auto& [id, value] : values_) point[id] = value;
    evaluate(graph, graph.cone(term), point);
    return value_at(point, term);
  }

  exact::Graph graph;
  std::vector<Known> all;
  // Each obligation of a step, and whether the plain step keeps it.
  std::vector<std::pair<Term, bool>> duties;

 private:
  Known constant(int width) {
    const auto value = random_.pick<std::int64_t>(
        {-1, 1, 2, 3, 8, 16, 31, 32, 0xff, 0xffff, 0xff00ff, 0x10001, 0x01010101, -65536, -7});
    return {{value, width}, {static_cast<std::uint64_t>(value), width}};
  }

  Known resized(const Known& x, int width) {
    if (width == x.plain.width) return x;
    const bool is_signed = random_.one_in(2);
    const Opcode widening = is_signed ? Opcode::sign_extend : Opcode::zero_extend;
    const Opcode opcode = width < x.plain.width ? Opcode::truncate : widening;
    State state(graph, 32, {}, {});
    return {compute_lane(state, {opcode, {width}}, x.held, x.held),
            {is_signed ? static_cast<std::uint64_t>(x.plain.as_signed()) : x.plain.as_unsigned(),
             width}};
  }

  Known operand(int width) {
    if (random_.one_in(3)) return constant(width);
    return resized(all[all.size() - 1 - random_.below(random_.one_in(2) ? 3 : all.size())], width);
  }

  Known chosen(State& state, const Known& a, const Known& b) {
    const std::string predicate =
        random_.pick({"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"});
    const auto number = [&](const Plain& x) {
      return predicate[0] == 's' ? x.as_signed() : Value{x.as_unsigned()};
    };
    const Value x = number(a.plain);
    const Value y = number(b.plain);
    const std::map<std::string, bool> truths{{"eq", x == y}, {"ne", x != y}, {"lt", x < y},
                                             {"le", x <= y}, {"gt", x > y},  {"ge", x >= y}};
    const Term truth =
        compute_lane(state, {.opcode = Opcode::compare, .type = {1}, .text = predicate}, a.held,
                     b.held)
            .as_unsigned();
    const Known c = operand(a.plain.width);
    return {select(truth, a.held, c.held),
            truths.at(predicate.substr(predicate.size() - 2)) ? a.plain : c.plain};
  }

  Known through_memory(State& state, const Known& a, const Known& b) {
    const int bytes = a.plain.width / 8;
    const auto offset = static_cast<int>(random_.below(bytes));
    const Bits address = state.allocate({"two"}, 2 * std::int64_t{bytes});
    state.store(address, a.held);
    state.store(state.moved(address, bytes), b.held);
    const assay::Bits both =
        assay::Bits{b.plain.as_unsigned()} << a.plain.width | a.plain.as_unsigned();
    return {state.load(state.moved(address, offset), a.plain.width),
            {static_cast<std::uint64_t>(both >> 8 * offset), a.plain.width}};
  }

  Known next() {
    State state(graph, 32, {}, {});
    const int width = random_.pick({8, 16, 32, 32, 64});
    const auto opcode = static_cast<Opcode>(random_.below(static_cast<int>(Opcode::truncate) + 1));
    const bool divides = opcode >= Opcode::quotient && opcode <= Opcode::signed_remainder;
    const Known a = operand(width);
    const Known b = divides ? constant(width) : operand(width);
    if (opcode == Opcode::compare) return chosen(state, a, b);
    if (opcode == Opcode::truncate || b.plain.as_unsigned() == 0)
      return through_memory(state, a, b);
    const Value result = plain_result(opcode, a.plain, b.plain);
    Known own{
        compute_lane(state, {.opcode = opcode, .type = {width}, .numbers = {1}}, a.held, b.held),
        {static_cast<std::uint64_t>(result), width}};
    const Term duty = state.obligations.empty() ? 1 : state.obligations[0].holds;
    if (opcode <= Opcode::multiply || opcode == Opcode::signed_quotient) {
      duties.emplace_back(duty, own.plain.as_signed() == result);
    } else if (opcode <= Opcode::signed_shift_right) {
      duties.emplace_back(duty, b.plain.as_unsigned() < static_cast<std::uint64_t>(width));
    }
    return own;
  }

  Random random_;
  exact::Assignment values_;
};

RC_GTEST_PROP(MachineArithmetic, GivesThePlainValuesAndThePlainBreaches, (std::uint64_t seed)) {
  for (std::uint64_t i = 0; i < 10; ++i) {
    RandomSteps steps(seed * 10 + i);
    for (const auto& [held, plain] : steps.all) {
      RC_ASSERT((steps.value_of(held.as_signed()) == plain.as_signed()) == true);
      RC_ASSERT((steps.value_of(held.as_unsigned()) == plain.as_unsigned()) == true);
    }
    for (const auto& [duty, is_kept] : steps.duties)
      RC_ASSERT((steps.value_of(duty) == 1) == is_kept);
  }
}

TEST(MachineMemory, PackedLanesComeOutAsTheTermsThatWentIn) {
  exact::Graph graph;
  const Term low = graph.variable(exact::signed_range(9));
  const Term high = graph.variable(exact::signed_range(9));
  const Bits word =
      bitwise(exact::Kind::bit_or, bitwise(exact::Kind::bit_and, {low, 32}, {0xffff, 32}),
              Bits(0, 16).append(Bits(high, 32).slice(0, 16)));
  EXPECT_TRUE(word.lane(0, 16).as_signed().is(low));
  EXPECT_TRUE(word.lane(1, 16).as_signed().is(high));
}

TEST(MachineMemory, UsingOneOfTwoPointersSplitsTheRun) {
  exact::Graph graph;
  State state(graph, 32, {}, {});
  const Bits address = state.allocate({"a"}, 8);
  EXPECT_THROW(state.load(select(graph.variable({0, 1}), address, state.moved(address, 4)), 8),
               Split);
}

// A block is the join of another if the exit cannot be reached from that one without it.
RC_GTEST_PROP(MachineJoins, LieOnEveryWayOut, (std::uint64_t seed)) {
  Random random(seed, "blocks");
  constexpr int kBlocks = 7;
  llvm_ir::Global function;
  for (int block = 0; block < kBlocks; ++block) {
    llvm_ir::Instruction last{Opcode::branch};
    if (block + 1 < kBlocks)
      last.numbers = {random.between(block + 1, kBlocks - 1), random.between(0, kBlocks - 1)};
    function.blocks.push_back({last});
  }
  const auto leaves_without = [&](int from, int avoided) {
    std::set<std::int64_t> seen{from};
    for (int round = 0; round < kBlocks; ++round) {
      for (const std::int64_t block : std::set(seen)) {
        for (const std::int64_t next : function.blocks[block][0].numbers)
          seen.insert(next == avoided ? from : next);
      }
    }
    return seen.contains(kBlocks - 1);
  };
  const std::vector<int> joins = joins_of(function);
  RC_ASSERT(joins[kBlocks - 1] == kExit);
  for (int block = 0; block + 1 < kBlocks; ++block) {
    RC_ASSERT(!leaves_without(block, joins[block]));
    for (int other = 0; other < kBlocks; ++other) {
      if (other != block && other != joins[block] && !leaves_without(block, other))
        RC_ASSERT(joins[block] != kBlocks - 1 && !leaves_without(joins[block], other));
    }
  }
}

}  // namespace
}  // namespace assay::machine
