// The rewrites that are made as a term is built. Each is trusted by every proof of a kernel, and
// tests/rules_test.cpp holds each against evaluation.
#include <optional>
#include <utility>

#include "oracle/exact/meaning.h"

namespace assay::exact {
namespace {

using Rewritten = std::optional<Term>;

bool has_constant(const Term& term, Kind kind) {
  return term.kind() == kind && term.operand(1).is_constant();
}

// k for a constant of k ones.
std::optional<int> mask_width(const Term& term) {
  const Value mask = term.number();
  if (!term.is_constant() || mask <= 0 || (mask & (mask + 1)) != 0) return std::nullopt;
  return width_of(term.range()) - 1;
}

// x f + y f is (x + y) f, as for a bias that was multiplied beforehand.
Rewritten factored(const Term& a, const Term& b) {
  const auto is_a_wide_product = [](const Term& x) {
    return x.kind() == Kind::multiply && !x.operand(1).is_constant() &&
           width_of(x.operand(1).range()) > 12;
  };
  if (!is_a_wide_product(a)) return std::nullopt;
  if (is_a_wide_product(b) && a.operand(1).is(b.operand(1)))
    return (a.operand(0) + b.operand(0)) * a.operand(1);
  if (b.kind() != Kind::add || !is_a_wide_product(b.operand(0))) return std::nullopt;
  const Rewritten both = factored(a, b.operand(0));
  return both ? *both + b.operand(1) : both;
}

// Constants move outward, so that the sum of the rest is a node of its own.
Rewritten rewrite_sum(const Term& a, const Term& b) {
  if (b.is(0)) return a;
  if (has_constant(a, Kind::add))
    return b.is_constant() ? a.operand(0) + (a.operand(1) + b) : a.operand(0) + b + a.operand(1);
  if (has_constant(b, Kind::add)) return a + b.operand(0) + b.operand(1);
  const Linear left(a);
  const Linear right(b);
  if (left.base.is(right.base)) return left.base * (Term(left.factor) + right.factor);
  return factored(a, b);
}

// Whatever can leave a product does, since a solver is never shown the product itself.
Rewritten take_out_of_product(const Term& x, const Term& other) {
  if (has_constant(x, Kind::multiply)) return x.operand(0) * other * x.operand(1);
  if (x.kind() == Kind::shift_left) return x.operand(0) * other << x.operand(1);
  if (const auto [low, high] = x.range(); high == low + 1)
    return select(equal(x, low), other * low, other * high);
  if (x.kind() != Kind::wrap) return std::nullopt;
  const Term power = x.operand(0);
  if (power.kind() != Kind::shift_left || !power.operand(0).is(1)) return std::nullopt;
  const Term count = power.operand(1);
  const Value top = x.operand(1).number() - 1;
  if (top == 0 || top >= kLongestShift) return std::nullopt;
  return select(less(count, top), other << count,
                select(equal(count, top), other * x.range().low, 0));
}

Rewritten rewrite_product(const Term& a, const Term& b) {
  if (!b.is_constant()) {
    const Rewritten simpler = take_out_of_product(a, b);
    return simpler ? simpler : take_out_of_product(b, a);
  }
  if (b.is(1)) return a;
  if (has_constant(a, Kind::multiply)) return a.operand(0) * (a.operand(1) * b);
  if (has_constant(a, Kind::add)) return a.operand(0) * b + a.operand(1) * b;
  return std::nullopt;
}

Rewritten rewrite_shift_right(const Term& a, const Term& b) {
  if (!b.is_constant()) return std::nullopt;
  const int count = count_of(b.number());
  if (count == 0) return a;
  if (has_constant(a, Kind::shift_right)) {
    const int both = count + count_of(a.operand(1).number());
    if (both <= kLongestShift) return a.operand(0) >> both;
  }
  const Linear x(a);
  int zeros = 0;
  while (zeros < count && (x.factor >> zeros & 1) == 0) ++zeros;
  if (zeros == 0) return std::nullopt;
  return (x.base * (x.factor >> zeros) + (x.constant >> zeros)) >> (count - zeros);
}

// A simpler term with the same low bits, if there is one.
Rewritten with_the_low_bits_of(const Term& x, int width, int sums_to_enter = 3) {
  if (x.is_constant()) return std::nullopt;
  constexpr int kWidestUnwrapped = 120;
  const bool drops_bits = x.kind() == Kind::wrap || x.kind() == Kind::bit_and;
  if (drops_bits && width_of(x.operand(0).range()) > kWidestUnwrapped) return std::nullopt;
  if (x.kind() == Kind::wrap && x.operand(1).number() >= width) return x.operand(0);
  if (x.kind() == Kind::bit_and && mask_width(x.operand(1)) >= width) return x.operand(0);
  if (const Linear linear(x); linear.factor % power_of_two(width) == 0) return linear.constant;
  if (x.kind() != Kind::add || sums_to_enter == 0) return std::nullopt;
  const Rewritten a = with_the_low_bits_of(x.operand(0), width, sums_to_enter - 1);
  const Rewritten b = with_the_low_bits_of(x.operand(1), width, sums_to_enter - 1);
  return a || b ? Rewritten(a.value_or(x.operand(0)) + b.value_or(x.operand(1))) : std::nullopt;
}

Rewritten rewrite_and(const Term& a, const Term& b) {
  if (a.is(b) || b.is(-1)) return a;
  const std::optional<int> width = mask_width(b);
  if (!width) return std::nullopt;
  if (Interval{0, b.number()}.contains(a.range())) return a;
  // So the tests of a pointer's alignment are a few terms, however far it has moved.
  constexpr int kBitsOfAnAlignment = 6;
  if (*width <= kBitsOfAnAlignment && has_constant(a, Kind::add) &&
      !(a.operand(1) & b).is(a.operand(1)))
    return (a.operand(0) + (a.operand(1) & b)) & b;
  const Rewritten simpler = with_the_low_bits_of(a, *width);
  return simpler ? *simpler & b : simpler;
}

Rewritten rewrite_xor(const Term& a, const Term& b) {
  if (b.is(0)) return a;
  if (a.is(b)) return 0;
  if (b.is(-1)) return -a - 1;
  if (b.is_constant() && has_constant(a, Kind::bit_xor)) return a.operand(0) ^ (a.operand(1) ^ b);
  return std::nullopt;
}

Rewritten rewrite_wrap(const Term& x, int width) {
  if (signed_range(width).contains(x.range())) return x;
  const Rewritten simpler = with_the_low_bits_of(x, width);
  return simpler ? wrap(*simpler, width) : simpler;
}

Rewritten rewrite_equal(const Term& a, const Term& b) {
  if (a.is(b)) return 1;
  if (a.is_truth() && b.is(1)) return a;
  if (a.is_truth() && b.is(0)) return !a;
  const Linear x(a);
  if (!b.is_constant() || x.base.is(a)) return std::nullopt;
  const Value rest = (b - x.constant).number();
  return rest % x.factor == 0 ? equal(x.base, rest / x.factor) : 0;
}

// Whether a - b is c - d by their forms.
bool differ_alike(const Term& a, const Term& b, const Term& c, const Term& d) {
  if (a.is(c) && b.is(d)) return true;
  if (a.is_constant() == b.is_constant() || c.is_constant() == d.is_constant()) return false;
  const Linear left(a.is_constant() ? b : a);
  const Linear right(c.is_constant() ? d : c);
  return left.base.is(right.base) && (a - b).is(c - d);
}

// Whether `sum` is `rest` plus a multiple of the factor, both wrapped alike or not at all.
bool adds_a_multiple(const Term& sum, const Term& rest, const Term& factor) {
  if (sum.kind() == Kind::wrap && rest.kind() == Kind::wrap && sum.operand(1).is(rest.operand(1)))
    return adds_a_multiple(sum.operand(0), rest.operand(0), factor);
  const auto is_a_multiple = [&](const Term& x) {
    return x.kind() == Kind::multiply && (x.operand(0).is(factor) || x.operand(1).is(factor));
  };
  if (rest.is(0)) return is_a_multiple(sum);
  return sum.kind() == Kind::add && sum.operand(0).is(rest) && is_a_multiple(sum.operand(1));
}

Rewritten rewrite_select(const Term& truth, const Term& a, const Term& b) {
  if (truth.is_constant()) return truth.is(0) ? b : a;
  if (a.is(b)) return a;
  if (is_a_negation(truth)) return select(truth.operand(0), b, a);
  if (a.kind() == Kind::select && a.operand(0).is(truth)) return select(truth, a.operand(1), b);
  if (b.kind() == Kind::select && b.operand(0).is(truth)) return select(truth, a, b.operand(2));
  if (a.is(1) && b.is(0)) return truth;
  if (a.is(0) && b.is(1)) return !truth;
  // A sum that skips its zeros.
  if (truth.kind() == Kind::equal && truth.operand(1).is(0) &&
      adds_a_multiple(b, a, truth.operand(0)))
    return b;
  if (truth.kind() != Kind::less) return std::nullopt;
  if (differ_alike(a, b, truth.operand(1), truth.operand(0))) return max(a, b);
  if (differ_alike(a, b, truth.operand(0), truth.operand(1))) return min(a, b);
  return std::nullopt;
}

Rewritten rewrite_extreme(Kind kind, const Term& a, const Term& b) {
  if (a.is(b) || a.range().high <= b.range().low) return kind == Kind::max ? b : a;
  if (b.range().high <= a.range().low) return kind == Kind::max ? a : b;
  return std::nullopt;
}

Rewritten rewrite(Kind kind, const Term& a, const Term& b, const Term& c) {
  const auto a_if = [&](bool holds) { return holds ? Rewritten(a) : std::nullopt; };
  switch (kind) {
    case Kind::add: return rewrite_sum(a, b);
    case Kind::multiply: return rewrite_product(a, b);
    case Kind::quotient: return a_if(b.is(1));
    case Kind::shift_left:
      return b.is_constant() ? Rewritten(a * power_of_two(count_of(b.number()))) : std::nullopt;
    case Kind::shift_right: return rewrite_shift_right(a, b);
    case Kind::bit_and: return rewrite_and(a, b);
    case Kind::bit_or: return a_if(a.is(b) || b.is(0));
    case Kind::bit_xor: return rewrite_xor(a, b);
    case Kind::wrap: return rewrite_wrap(a, static_cast<int>(b.number()));
    case Kind::less: return a.is(b) ? Rewritten(0) : std::nullopt;
    case Kind::equal: return rewrite_equal(a, b);
    case Kind::max:
    case Kind::min: return rewrite_extreme(kind, a, b);
    case Kind::select: return rewrite_select(a, b, c);
    case Kind::constant:
    case Kind::variable: break;
  }
  return std::nullopt;
}

bool keeps_its_constant_last(Kind kind) {
  return kind == Kind::add || kind == Kind::multiply || kind == Kind::equal ||
         kind == Kind::bit_and || kind == Kind::bit_or || kind == Kind::bit_xor;
}

}  // namespace

Linear::Linear(const Term& term) : base(term) {
  if (term.is_constant()) {
    constant = std::exchange(base, 0).number();
    return;
  }
  if (has_constant(base, Kind::add)) {
    constant = base.operand(1).number();
    base = base.operand(0);
  }
  if (has_constant(base, Kind::multiply)) {
    factor = base.operand(1).number();
    base = base.operand(0);
  }
}

Term make(Kind kind, const Term& a, const Term& b, const Term& c) {
  Graph* graph = a.is_constant() ? (b.is_constant() ? c : b).graph() : a.graph();
  if (!graph) {
    const bool can_grow = kind == Kind::add || kind == Kind::multiply || kind == Kind::shift_left;
    return can_grow ? range_of(kind, a.range(), b.range(), {}).low
                    : value_of(kind, a.number(), b.number(), c.number());
  }
  if (a.is_constant() && keeps_its_constant_last(kind)) return make(kind, b, a);
  const Rewritten simpler = rewrite(kind, a, b, c);
  return simpler ? *simpler : graph->node(kind, a, b, c);
}

}  // namespace assay::exact
