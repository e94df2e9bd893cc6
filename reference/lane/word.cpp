#include "reference/lane/word.h"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

namespace assay::frame {
namespace {

Word record(const Node& node, std::initializer_list<Word> operands) {
  const auto* recorded =
      std::ranges::find_if(operands, [](const Word& word) { return word.program(); });
  if (recorded == operands.end()) throw std::logic_error("an operation on bare numbers");
  Program& program = *recorded->program();
  std::array ids{kNoNode, kNoNode, kNoNode};
  std::ranges::transform(operands, ids.begin(),
                         [&](const Word& word) { return word.id_in(program); });
  return Word::at(program, program.append(node, ids));
}

// What an operation that passes x on has for a type.
ElementType kind_of(const Word& x) { return x.type().is_float() ? x.type() : kExact; }

}  // namespace

Word Word::at(Program& program, NodeId id) {
  Word word;
  word.program_ = &program;
  word.id_ = id;
  return word;
}

NodeId Word::id_in(Program& program) const {
  return program_ ? id_ : program.append({.operation = Operation::constant, .value = number_});
}

Word operator+(Word a, Word b) { return record({Operation::add}, {a, b}); }
Word operator-(Word a, Word b) { return record({Operation::subtract}, {a, b}); }
Word operator-(Word a) { return 0 - a; }
Word operator*(Word a, Word b) { return record({Operation::multiply}, {a, b}); }
Word operator&(Word a, Word b) { return record({Operation::bit_and}, {a, b}); }
Word operator|(Word a, Word b) { return record({Operation::bit_or}, {a, b}); }
Word operator<<(Word a, Word b) { return record({Operation::shift_left}, {a, b}); }
Word operator>>(Word a, Word b) { return record({Operation::shift_right}, {a, b}); }

Word operator<(Word a, Word b) { return record({Operation::less}, {a, b}); }
Word operator==(Word a, Word b) { return record({Operation::equal}, {a, b}); }
Word operator!=(Word a, Word b) { return !(a == b); }
Word operator!(Word truth) { return truth == 0; }
Word operator&&(Word a, Word b) { return a & b; }
Word operator||(Word a, Word b) { return a | b; }

Word select(Word truth, Word if_true, Word if_false) {
  const ElementType type = kind_of(if_true.type().is_float() ? if_true : if_false);
  return record({.operation = Operation::select, .type = type}, {truth, if_true, if_false});
}

Word max(Word a, Word b) { return select(a < b, b, a); }
Word min(Word a, Word b) { return select(b < a, b, a); }

Word clamp(Word x, Word low, Word high) {
  return record(
      {.operation = x.type().is_float() ? Operation::fclamp : Operation::clamp, .type = kind_of(x)},
      {x, low, high});
}

Word round_shift(Word x, Word by, Rounds rounds) {
  return record({.operation = Operation::round_shift, .rounds = rounds}, {x, by});
}

Word round_divide(Word x, Word by, Rounds rounds) {
  return record({.operation = Operation::round_divide, .rounds = rounds}, {x, by});
}

Word wrap(Word x, ElementType type) {
  return record({.operation = Operation::wrap, .type = type}, {x});
}

Word saturate(Word x, ElementType type) { return clamp(x, type.min(), type.max()); }

Word fits(Word x, ElementType type) {
  return record({.operation = Operation::fits, .type = type}, {x});
}

Word bit_length(Word x) { return record({Operation::bit_length}, {x}); }

Word lookup(std::span<const std::int32_t> table, Word index) {
  auto& tables = index.program()->tables;
  tables.push_back(table);
  return record({.operation = Operation::lookup, .source = tables.size() - 1}, {index});
}

std::span<const std::int32_t> kept_with(Word any, std::vector<std::int32_t> table) {
  return *any.program()->kept_tables.emplace_back(
      std::make_shared<std::vector<std::int32_t>>(std::move(table)));
}

Word fadd(Word a, Word b) {
  return record({.operation = Operation::fadd, .type = a.type()}, {a, b});
}

Word fsub(Word a, Word b, Rounding rounding) {
  return record({.operation = Operation::fsub, .type = a.type(), .rounding = rounding}, {a, b});
}

Word fmul(Word a, Word b) {
  return record({.operation = Operation::fmul, .type = a.type()}, {a, b});
}

Word fdiv(Word a, Word b) {
  return record({.operation = Operation::fdiv, .type = a.type()}, {a, b});
}

Word fsqrt(Word x) { return record({.operation = Operation::fsqrt, .type = x.type()}, {x}); }
Word fexp(Word x) { return record({.operation = Operation::fexp, .type = x.type()}, {x}); }

Word library(Function function, Word x) {
  return record({.operation = Operation::library,
                 .type = x.type(),
                 .source = static_cast<std::size_t>(function)},
                {x});
}

Word fremainder(Word a, Word b) {
  return record({.operation = Operation::fremainder, .type = a.type()}, {a, b});
}

Word to_float(Word x, ElementType type) {
  return record({.operation = Operation::to_float, .type = type}, {x});
}

Word to_integer(Word x, Rounds rounds) {
  return record({.operation = Operation::to_integer, .rounds = rounds}, {x});
}

Word is_nan(Word x) { return record({Operation::is_nan}, {x}); }
Word is_infinite(Word x) { return record({Operation::is_infinite}, {x}); }
Word is_zero(Word x) { return record({Operation::is_zero}, {x}); }

Word ordinal(Word x) {
  const Word size = x & INT32_MAX;
  return select(x >> 31, -size, size);
}

Word sum(Word each) { return record({.operation = Operation::sum, .type = kind_of(each)}, {each}); }
Word greatest(Word each) {
  return record({.operation = Operation::greatest, .type = kind_of(each)}, {each});
}

Word step(std::string_view name, Word x, std::string_view formula) {
  return record(
      {.operation = Operation::step, .type = kind_of(x), .name = name, .formula = formula}, {x});
}

Word step_of(std::string_view prefix, std::string_view name, Word x) {
  return record({.operation = Operation::step, .type = kind_of(x), .name = name, .prefix = prefix},
                {x});
}

Word called(std::string_view whose, std::string_view what, Word rounding) {
  Node& node = rounding.program()->nodes[rounding.id_in(*rounding.program())];
  node.prefix = whose;
  node.name = what;
  return rounding;
}

}  // namespace assay::frame
