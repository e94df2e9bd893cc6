// The arithmetic of integers, in arith and in index.
#include <algorithm>

#include "reference/ir/definition.h"

namespace assay::ir {
namespace {

using Resize = Term (*)(Term, int);

// With nsw or nuw, the result is poison unless it is also right at a greater width.
template <typename Operation>
Term wrapping(Lane& l, int room, Operation operation) {
  const Term result = operation(l.a, l.b);
  const auto differs = [&](Resize resize) {
    const Term a = resize(l.a, room);
    const Term exact = operation(a, resize(l.b, room));
    return differ(exact, resize(result, room));
  };
  if (l.has("nsw")) l.poison_if(differs(terms::resize_signed));
  if (l.has("nuw")) l.poison_if(differs(terms::resize_unsigned));
  return result;
}

Term add(Lane& l) { return wrapping(l, l.a.width() + 1, std::plus()); }
Term subtract(Lane& l) { return wrapping(l, l.a.width() + 1, std::minus()); }
Term multiply(Lane& l) { return wrapping(l, 2 * l.a.width(), std::multiplies()); }

Term add_with_carry(Lane& l) {
  l.other_result = unsigned_less(l.a + l.b, l.a);
  return l.a + l.b;
}

template <Resize resize>
Term multiply_in_full(Lane& l) {
  const int width = l.a.width();
  const Term a = resize(l.a, 2 * width);
  l.other_result = extract(a * resize(l.b, 2 * width), width, width);
  return l.a * l.b;
}

void check_divisor(Lane& l) {
  l.step.undefined_if(l.step.open(OpenPoint::poison_divisor, l.second.is_poison),
                      "the divisor is poison", l.second);
  l.step.undefined_if(equal(l.b, 0), "it divides by zero", l.second);
}

// Returns where the quotient overflows.
Term check_signed_divisor(Lane& l) {
  check_divisor(l);
  const Term negates = equal(l.b, -1);
  l.step.undefined_if(l.step.open(OpenPoint::poison_divisor, negates && l.first.is_poison),
                      "it divides poison by -1", l.second);
  const Term overflows = negates && equal(l.a, least_signed(l.a));
  l.step.undefined_if(overflows, "it divides the least integer by -1", l.first);
  return overflows;
}

Term divide_unsigned(Lane& l) {
  check_divisor(l);
  if (l.has("isExact")) l.poison_if(differ(l.a % l.b, 0));
  return l.a / l.b;
}

Term divide_signed(Lane& l) {
  check_signed_divisor(l);
  if (l.has("isExact")) l.poison_if(differ(signed_remainder(l.a, l.b), 0));
  return signed_quotient(l.a, l.b);
}

Term divide_unsigned_up(Lane& l) {
  const Term quotient = divide_unsigned(l);
  return select(equal(l.a % l.b, 0), quotient, quotient + 1);
}

Term divide_signed_up(Lane& l) {
  const Term quotient = divide_signed(l);
  const Term is_inexact = differ(signed_remainder(l.a, l.b), 0);
  return select(is_inexact && equal(is_negative(l.a), is_negative(l.b)), quotient + 1, quotient);
}

Term divide_signed_down(Lane& l) {
  const Term quotient = divide_signed(l);
  const Term is_inexact = differ(signed_remainder(l.a, l.b), 0);
  return select(is_inexact && differ(is_negative(l.a), is_negative(l.b)), quotient - 1, quotient);
}

Term remainder_unsigned(Lane& l) {
  check_divisor(l);
  return l.a % l.b;
}

Term remainder_signed(Lane& l) {
  l.step.open(OpenPoint::remainder_overflow, check_signed_divisor(l));
  return signed_remainder(l.a, l.b);
}

void check_shift(Lane& l) { l.poison_if(unsigned_less(l.b.width() - 1, l.b)); }

Term shift_left(Lane& l) {
  check_shift(l);
  const Term result = l.a << l.b;
  if (l.has("nsw")) l.poison_if(differ(signed_shift_right(result, l.b), l.a));
  if (l.has("nuw")) l.poison_if(differ(result >> l.b, l.a));
  return result;
}

template <terms::Kind kind>
Term shift_right(Lane& l) {
  check_shift(l);
  const Term result = binary(kind, l.a, l.b);
  if (l.has("isExact")) l.poison_if(differ(result << l.b, l.a));
  return result;
}

std::string_view predicate_of(const Step& s) {
  const std::string* named = s.op.property("pred");
  if (!named) return kIntegerPredicates.at(s.choice_among("predicate", kIntegerPredicates.size()));
  const Words words = read_words(*named);
  const auto* found = std::ranges::find(kIntegerPredicates, words.empty() ? "" : words.back());
  s.require(found != kIntegerPredicates.end(), "a predicate");
  return *found;
}

Term compare(Lane& l) {
  const std::string_view predicate = predicate_of(l.step);
  if (predicate == "eq" || predicate == "ne")
    return predicate == "eq" ? equal(l.a, l.b) : differ(l.a, l.b);
  const auto less = predicate.starts_with('s') ? terms::signed_less : terms::unsigned_less;
  if (predicate.ends_with("lt")) return less(l.a, l.b);
  if (predicate.ends_with("gt")) return less(l.b, l.a);
  return predicate.ends_with("le") ? !less(l.b, l.a) : !less(l.a, l.b);
}

// The operands are put in one order, so that swapping them gives the same term.
template <Term (*less)(Term, Term), bool wants_greater>
Term extreme(Lane& l) {
  const auto [a, b] = l.a.id() < l.b.id() ? std::pair(l.a, l.b) : std::pair(l.b, l.a);
  return wants_greater ? select(less(a, b), b, a) : select(less(a, b), a, b);
}

struct Row {
  std::string_view name;
  std::string_view in_index;  // the same op there, without flags
  std::string_view summary;
  Term (*each)(Lane& l);
  std::string_view flags = {};
  bool can_be_undefined = false;
};

using terms::Kind;
using terms::signed_less;
using terms::unsigned_less;

constexpr std::array kBinaryRows{
    Row{"arith.addi", "index.add", "x0 + x1, which wraps", add, "overflowFlags"},
    Row{"arith.subi", "index.sub", "x0 - x1, which wraps", subtract, "overflowFlags"},
    Row{"arith.muli", "index.mul", "x0 * x1, which wraps", multiply, "overflowFlags"},
    Row{"arith.divui", "index.divu", "the unsigned quotient, rounded down", divide_unsigned,
        "isExact", true},
    Row{"arith.divsi", "index.divs", "the signed quotient, rounded toward zero", divide_signed,
        "isExact", true},
    Row{"arith.ceildivui", "index.ceildivu", "the unsigned quotient, rounded up",
        divide_unsigned_up, "", true},
    Row{"arith.ceildivsi", "index.ceildivs", "the signed quotient, rounded up", divide_signed_up,
        "", true},
    Row{"arith.floordivsi", "index.floordivs", "the signed quotient, rounded down",
        divide_signed_down, "", true},
    Row{"arith.remui", "index.remu", "the unsigned remainder", remainder_unsigned, "", true},
    Row{"arith.remsi", "index.rems", "the remainder, with the sign of x0", remainder_signed, "",
        true},
    Row{"arith.andi", "index.and", "the bits that both have", [](Lane& l) { return l.a & l.b; }},
    Row{"arith.ori", "index.or", "the bits that either has", [](Lane& l) { return l.a | l.b; }},
    Row{"arith.xori", "index.xor", "the bits that just one has", [](Lane& l) { return l.a ^ l.b; }},
    Row{"arith.shli", "index.shl", "x0 shifted left; poison if x1 is the width or more", shift_left,
        "overflowFlags"},
    Row{"arith.shrui", "index.shru",
        "x0 shifted right, with zeros; poison if x1 is the width or more",
        shift_right<Kind::shift_right>, "isExact"},
    Row{"arith.shrsi", "index.shrs",
        "x0 shifted right, with its sign; poison if x1 is the width or more",
        shift_right<Kind::signed_shift_right>, "isExact"},
    Row{"arith.maxsi", "index.maxs", "the greater, as signed", extreme<signed_less, true>},
    Row{"arith.maxui", "index.maxu", "the greater, as unsigned", extreme<unsigned_less, true>},
    Row{"arith.minsi", "index.mins", "the lesser, as signed", extreme<signed_less, false>},
    Row{"arith.minui", "index.minu", "the lesser, as unsigned", extreme<unsigned_less, false>},
};

}  // namespace

OpDefinitions integer_ops() {
  OpDefinitions ops;
  for (const Row& row : kBinaryRows) {
    ops.push_back({row.name, row.summary, Form::integers, row.each, {}, row.can_be_undefined});
    if (!row.flags.empty()) ops.back().properties = {row.flags};
  }
  ops.insert(
      ops.end(),
      {{"arith.addui_extended", "the wrapped sum, and its carry", Form::integers_to_carry,
        add_with_carry},
       {"arith.mului_extended", "the low and high halves of the unsigned product",
        Form::integers_to_two, multiply_in_full<terms::resize_unsigned>},
       {"arith.mulsi_extended", "the low and high halves of the signed product",
        Form::integers_to_two, multiply_in_full<terms::resize_signed>},
       {"arith.cmpi", "one of ten comparisons", Form::integers_to_truth, compare, {"predicate"}},
       {"index.cmp", "one of ten comparisons", Form::integers_to_truth, compare, {"pred"}}});
  for (const Row& row : kBinaryRows)
    ops.push_back({row.in_index, row.summary, Form::integers, row.each, {}, row.can_be_undefined});
  return ops;
}

}  // namespace assay::ir
