#include "conformance/machine/arithmetic.h"

namespace assay::machine {
namespace {

using llvm_ir::Opcode;

Term combined(Opcode opcode, const Term& a, const Term& b) {
  if (opcode == Opcode::multiply) return a * b;
  return opcode == Opcode::add ? a + b : a - b;
}

// x * 0x01010101 puts a byte in each lane, and x * 0x10001 a half.
std::optional<Bits> in_each_lane(const Bits& x, const Bits& factor) {
  for (const int lane : {8, 16}) {
    if (!factor.is_constant() || x.width() <= lane) break;
    const llvm_ir::Type type{x.width(), x.width() / lane};
    if (x.slice(lane, x.width() - lane) == Bits(0, x.width() - lane) &&
        factor == each_lane(type, [&](int) { return Bits(1, lane); }))
      return each_lane(type, [&](int) { return x.slice(0, lane); });
  }
  return std::nullopt;
}

// The value wraps, whether or not that is a breach. So a kernel can be right and overflow too.
Bits wrapping(State& state, const llvm_ir::Instruction& instruction, const Bits& a, const Bits& b) {
  const std::array low{a.up_to_wrapping(), b.up_to_wrapping()};
  const Term result = combined(instruction.opcode, low[0], low[1]);
  const Interval range = exact::signed_range(a.width());
  const bool is_exact = range.contains(low[0].range()) && range.contains(low[1].range());
  const bool fits = is_exact && range.contains(result.range());
  if (instruction.numbers[0] == 1 && !fits && !state.is_excused(Breach::overflow)) {
    const std::array whole{wrap(low[0], a.width()), wrap(low[1], a.width())};
    state.require(lies_in(combined(instruction.opcode, whole[0], whole[1]), range),
                  Breach::overflow);
  }
  const bool may_repeat = instruction.opcode == Opcode::multiply && !result.is_constant();
  const std::optional<Bits> repeated = may_repeat ? in_each_lane(a, b) : std::nullopt;
  return repeated ? *repeated : Bits(result, a.width());
}

Bits shifted(State& state, Opcode opcode, const Bits& a, const Bits& b) {
  const int width = a.width();
  const Term given = b.as_signed();
  state.require(lies_in(given, {0, width - 1}), Breach::shift);
  const Term count = clamp(given, {0, width - 1});
  if (!count.is_constant()) {
    if (opcode == Opcode::shift_left) return {a.up_to_wrapping() << count, width};
    return {(opcode == Opcode::shift_right ? a.as_unsigned() : a.as_signed()) >> count, width};
  }
  const auto by = static_cast<int>(count.number());
  if (opcode == Opcode::shift_left) return Bits(0, by).append(a.slice(0, width - by));
  const Bits kept = a.slice(by, width - by);
  return opcode == Opcode::shift_right ? zero_extended(kept, width) : Bits(kept.as_signed(), width);
}

Bits divided(State& state, Opcode opcode, const Bits& a, const Bits& b) {
  const bool is_signed = opcode == Opcode::signed_quotient || opcode == Opcode::signed_remainder;
  const Term x = is_signed ? a.as_signed() : a.as_unsigned();
  const Value by = state.the_value_of(is_signed ? b.as_signed() : b.as_unsigned(), "a divisor");
  if (by == 0) {
    state.require(0, Breach::division);
    return Bits::unset(state, a.width());
  }
  if (by == -1) state.require(!equal(x, exact::signed_range(a.width()).low), Breach::overflow);
  const Value size = by < 0 ? -by : by;
  const Term upward = -quotient(-x, size);
  const Term toward_zero = select(less(x, 0), upward, quotient(x, size));
  if (opcode == Opcode::quotient || opcode == Opcode::signed_quotient)
    return {toward_zero * (by / size), a.width()};
  const bool is_a_mask = x.range().low >= 0 && (size & (size - 1)) == 0;
  return {is_a_mask ? x & (size - 1) : x - toward_zero * size, a.width()};
}

std::array<Term, 2> comparable(State& state, bool is_for_equality, bool is_signed, const Bits& a,
                               const Bits& b) {
  const std::optional<Pointer> left = state.pointer_in(a);
  const std::optional<Pointer> right = state.pointer_in(b);
  if (!left && !right) {
    const auto number = is_signed && a.width() > 1 ? &Bits::as_signed : &Bits::as_unsigned;
    return {(a.*number)(), (b.*number)()};
  }
  if (left && right && left->object == right->object) return {left->offset, right->offset};
  if (is_for_equality && (left || a.is_constant()) && (right || b.is_constant())) return {0, 1};
  return {state.as_integer(a), state.as_integer(b)};
}

Term compared(State& state, std::string_view predicate, const Bits& a, const Bits& b) {
  const bool is_for_equality = predicate.size() == 2;
  const auto [x, y] = comparable(state, is_for_equality, predicate[0] != 'u', a, b);
  if (is_for_equality) return predicate == "eq" ? equal(x, y) : !equal(x, y);
  const bool is_strict = predicate[2] == 't';
  const Term is_less = (predicate[1] == 'l') == is_strict ? less(x, y) : less(y, x);
  return is_strict ? is_less : !is_less;
}

}  // namespace

Bits compute_lane(State& state, const llvm_ir::Instruction& instruction, const Bits& a,
                  const Bits& b) {
  const int width = instruction.type.lane_bits();
  switch (instruction.opcode) {
    case Opcode::add:
    case Opcode::subtract:
    case Opcode::multiply: return wrapping(state, instruction, a, b);
    case Opcode::shift_left:
    case Opcode::shift_right:
    case Opcode::signed_shift_right: return shifted(state, instruction.opcode, a, b);
    case Opcode::bit_and: return bitwise(exact::Kind::bit_and, a, b);
    case Opcode::bit_or: return bitwise(exact::Kind::bit_or, a, b);
    case Opcode::bit_xor: return bitwise(exact::Kind::bit_xor, a, b);
    case Opcode::compare: return {compared(state, instruction.text, a, b), 1};
    case Opcode::truncate: return a.slice(0, width);
    case Opcode::zero_extend: return zero_extended(a, width);
    case Opcode::sign_extend: return {a.width() == 1 ? -a.as_unsigned() : a.as_signed(), width};
    default: return divided(state, instruction.opcode, a, b);
  }
}

}  // namespace assay::machine
