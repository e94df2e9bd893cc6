#include "oracle/lane/bit_vectors.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "reference/lane/integers.h"

namespace assay::smt {
namespace {

using frame::Operation;
using frame::Rounds;
using frame::Value;

unsigned width_of(const z3::expr& x) { return x.get_sort().bv_size(); }

unsigned wider_of(const z3::expr& a, const z3::expr& b) {
  return std::max(width_of(a), width_of(b));
}

z3::expr all_128_bits(z3::context& context, Value value) {
  return z3::concat(context.bv_val(static_cast<std::uint64_t>(value >> 64), 64),
                    context.bv_val(static_cast<std::uint64_t>(value), 64));
}

z3::expr is_less(const z3::expr& a, const z3::expr& b) {
  return resized(a, wider_of(a, b)) < resized(b, wider_of(a, b));
}

z3::expr choice(const z3::expr& condition, const z3::expr& a, const z3::expr& b) {
  return z3::ite(condition, resized(a, wider_of(a, b)), resized(b, wider_of(a, b)));
}

z3::expr as_number(const z3::expr& truth) {
  return z3::ite(truth, truth.ctx().bv_val(1, 2), truth.ctx().bv_val(0, 2));
}

z3::expr greater_of(const z3::expr& a, const z3::expr& b) { return choice(is_less(a, b), b, a); }

// The result is `high`, or lies between the two bounds.
z3::expr clamped(const z3::expr& x, const z3::expr& low, const z3::expr& high) {
  const z3::expr raised = greater_of(x, low);
  return resized(choice(is_less(high, raised), high, raised), wider_of(low, high));
}

struct ShiftCount {
  z3::expr bits;
  unsigned most;
};

ShiftCount count_of(const z3::expr& by) {
  const z3::expr count =
      clamped(by, exact_number(by.ctx(), 0), exact_number(by.ctx(), frame::kLongestShift));
  if (by.is_numeral()) return {count.simplify(), count.simplify().get_numeral_uint()};
  return {count, width_of(by) < 8 ? (1U << (width_of(by) - 1)) - 1 : frame::kLongestShift};
}

z3::expr shifted_left(const z3::expr& x, const ShiftCount& count) {
  const unsigned width = std::max(width_of(x) + count.most, width_of(count.bits));
  return z3::shl(resized(x, width), resized(count.bits, width));
}

// Here and in `divided`, the quotient lies between 0 and x, so it has the width of x.
z3::expr shifted_right(const z3::expr& x, const ShiftCount& count, Rounds rounds) {
  const unsigned width = std::max(wider_of(x, count.bits), count.most + 2);
  const z3::expr wide = resized(x, width);
  const z3::expr by = resized(count.bits, width);
  const z3::expr unit = z3::shl(x.ctx().bv_val(1, width), by);
  return resized(rounded_quotient(z3::ashr(wide, by), wide & (unit - 1), unit, rounds),
                 width_of(x));
}

z3::expr divided(const z3::expr& x, const z3::expr& by, Rounds rounds) {
  const unsigned width = wider_of(x, by) + 1;
  const z3::expr wide = resized(x, width);
  const z3::expr divisor = resized(greater_of(by, exact_number(x.ctx(), 1)), width);
  const z3::expr floor = z3::ite(z3::srem(wide, divisor) < 0, wide / divisor - 1, wide / divisor);
  return resized(rounded_quotient(floor, z3::smod(wide, divisor), divisor, rounds), width_of(x));
}

z3::expr wrapped(const z3::expr& x, ElementType type) {
  const z3::expr low = resized(x, type.width());
  return type.is_float() || !type.is_signed() ? z3::zext(low, 1) : low;
}

z3::expr length_in_bits(const z3::expr& x) {
  z3::expr length = exact_number(x.ctx(), 0);
  for (unsigned bit = 0; bit + 1 < width_of(x); ++bit)
    length = choice(x.extract(bit, bit) == 1, exact_number(x.ctx(), bit + 1), length);
  return choice(x < 0, exact_number(x.ctx(), 0), length);
}

// `first` is the index of the table's first entry.
z3::expr entry_of(std::span<const std::int32_t> table, const z3::expr& index, std::size_t first) {
  if (table.size() == 1) return exact_number(index.ctx(), table[0]);
  const std::size_t half = table.size() / 2;
  const z3::expr below = entry_of(table.first(half), index, first);
  const z3::expr above = entry_of(table.subspan(half), index, first + half);
  return choice(is_less(index, exact_number(index.ctx(), Value{first} + half)), below, above);
}

}  // namespace

unsigned signed_width(const frame::Interval& range) {
  const auto size = [](Value x) { return static_cast<Bits>(x < 0 ? ~x : x); };
  return bit_length(size(range.low) | size(range.high)) + 1;
}

z3::expr exact_number(z3::context& context, Value value) {
  const unsigned width = signed_width({value, value});
  if (width <= 64) return context.bv_val(static_cast<std::int64_t>(value), width);
  return resized(all_128_bits(context, value), width).simplify();
}

z3::expr exact_integer(z3::context& context, Value value) {
  return z3::bv2int(exact_number(context, value), /*is_signed=*/true).simplify();
}

z3::expr exact_unknown(z3::context& context, const std::string& name,
                       const frame::Interval& range) {
  if (range.low == range.high) return exact_number(context, range.low);
  return context.bv_const(name.c_str(), signed_width(range));
}

z3::expr resized(const z3::expr& x, unsigned width) {
  if (width == width_of(x)) return x;
  return width < width_of(x) ? x.extract(width - 1, 0) : z3::sext(x, width - width_of(x));
}

z3::expr lies_within(const z3::expr& x, const frame::Interval& range) {
  if (x.is_bv()) {
    const z3::expr low = exact_number(x.ctx(), range.low);
    const z3::expr high = exact_number(x.ctx(), range.high);
    return !is_less(x, low) && !is_less(high, x);
  }
  const z3::expr low = exact_integer(x.ctx(), range.low);
  const z3::expr high = exact_integer(x.ctx(), range.high);
  return low <= x && x <= high;
}

z3::expr rounded_quotient(const z3::expr& floor, const z3::expr& rest, const z3::expr& divisor,
                          Rounds rounds) {
  const auto up_if = [&](const z3::expr& condition) {
    return z3::ite(condition, floor + 1, floor);
  };
  const z3::expr is_above = rest > divisor - rest;
  const z3::expr is_tie = rest == divisor - rest;
  switch (rounds) {
    case Rounds::ties_up: return up_if(is_above || is_tie);
    case Rounds::ties_away: return up_if(is_above || (is_tie && floor >= 0));
    case Rounds::ties_to_even:
      return up_if(is_above ||
                   (is_tie && (floor.is_bv() ? floor.extract(0, 0) : z3::mod(floor, 2)) == 1));
    case Rounds::ties_down: return up_if(is_above);
    case Rounds::ties_toward_zero: return up_if(is_above || (is_tie && floor < 0));
    case Rounds::toward_zero: return up_if(floor < 0 && rest != 0);
    case Rounds::down: break;
  }
  return floor;
}

bool is_float_arithmetic(const frame::Node& node) {
  return node.operation >= Operation::fadd || (node.is_fold() && node.type.is_float());
}

z3::expr encode_operation(const frame::Program& program, const frame::Node& node,
                          const std::vector<z3::expr>& operands) {
  const z3::expr& a = operands.at(0);
  const z3::expr& b = operands.size() > 1 ? operands[1] : a;
  const z3::expr& c = operands.back();
  const unsigned both = wider_of(a, b);
  const unsigned product = width_of(a) + width_of(b);
  switch (node.operation) {
    case Operation::step:
    case Operation::fits: return a;
    case Operation::add: return resized(a, both + 1) + resized(b, both + 1);
    case Operation::subtract: return resized(a, both + 1) - resized(b, both + 1);
    case Operation::multiply: return resized(a, product) * resized(b, product);
    case Operation::bit_and: return resized(a, both) & resized(b, both);
    case Operation::bit_or: return resized(a, both) | resized(b, both);
    case Operation::shift_left: return shifted_left(a, count_of(b));
    case Operation::shift_right: return shifted_right(a, count_of(b), Rounds::down);
    case Operation::less: return as_number(is_less(a, b));
    case Operation::equal: return as_number(resized(a, both) == resized(b, both));
    case Operation::select: return choice(a != 0, b, c);
    case Operation::clamp: return clamped(a, b, c);
    case Operation::round_shift: return shifted_right(a, count_of(b), node.rounds);
    case Operation::round_divide: return divided(a, b, node.rounds);
    case Operation::wrap: return wrapped(a, node.type);
    case Operation::bit_length: return length_in_bits(a);
    case Operation::lookup: return entry_of(program.tables[node.source], a, 0);
    default: throw std::logic_error("not an operation on integers");
  }
}

z3::expr encode_fold(z3::context& context, const frame::Node& node,
                     const std::vector<z3::expr>& terms) {
  if (terms.empty()) return exact_number(context, 0);
  const unsigned width = width_of(*std::ranges::max_element(terms, {}, width_of)) +
                         static_cast<unsigned>(std::bit_width(terms.size()));
  z3::expr total = terms[0];
  for (const z3::expr& term : std::span(terms).subspan(1)) {
    total = node.operation == Operation::sum ? resized(total, width) + resized(term, width)
                                             : greater_of(total, term);
  }
  return total;
}

}  // namespace assay::smt
