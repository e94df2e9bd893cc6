// The identities behind folding, flattening and the normal form, for all coefficients. Each shows
// that a claimed quotient meets the bounds c * q <= u < c * q + c, which by L0 only one number
// does.
#include "oracle/theorems/theorem.h"

namespace assay::smt {
namespace {

void unique(Argument& p) {
  const auto x = p.integer("x");
  const auto c = p.positive("c");
  const auto q = p.quotient("q", x, c);
  p.claim(q == p.quotient("other", x + p.slip(), c));
}

void multiple_moves_out(Argument& p) {
  const auto x = p.integer("x");
  const auto k = p.integer("k");
  const auto c = p.positive("c");
  p.claim(is_quotient(k + p.quotient("q", x, c), c * k + x + p.slip(), c));
}

void common_factor_cancels(Argument& p) {
  const auto x = p.integer("x");
  const auto a = p.positive("a");
  const auto c = p.positive("c");
  const auto r = p.between("r", p.number(0), a - 1 + p.slip());
  const auto q = p.quotient("q", x, c);
  p.claim(a * (x - c * q) >= 0 && a * (c * q + c - 1 - x) >= 0);
  p.claim(is_quotient(q, a * x + r, a * c));
}

void ceiling(Argument& p) {
  const auto x = p.integer("x");
  const auto c = p.positive("c");
  p.claim(is_quotient(-p.quotient("q", x + c - 1 + p.slip(), c), -x, c));
}

void remainder_range(Argument& p) {
  const auto x = p.integer("x");
  const auto c = p.positive("c");
  const auto r = x - c * p.quotient("q", x, c);
  p.claim(r >= p.slip() && r < c);
}

void exact_quotient(Argument& p) {
  const auto k = p.integer("k");
  const auto c = p.positive("c");
  p.claim(is_quotient(k, c * k - p.slip(), c) && is_quotient(-k, -(c * k), c));
}

void nested_quotient(Argument& p) {
  const auto x = p.integer("x");
  const auto a = p.positive("a");
  const auto c = p.positive("c");
  const auto inner = p.quotient("inner", x, a);
  const auto q = p.quotient("q", inner, c);
  p.claim(a * (inner - c * q) >= 0 && a * (c * q + c - 1 - inner) >= 0);
  p.claim(is_quotient(q, x + p.slip(), a * c));
}

void nested_remainder(Argument& p) {
  const auto x = p.integer("x");
  const auto a = p.positive("a");
  const auto c = p.positive("c");
  const auto outer = p.quotient("outer", x, a * c);
  const auto q = p.quotient("q", x - a * c * outer, c);
  // So x mod c is x - c * (a * outer + q), which is (x mod ac) - c * q.
  p.claim(is_quotient(a * outer + q, x + p.slip(), c));
}

void ceiling_cancels(Argument& p) {
  const auto x = p.integer("x");
  const auto a = p.positive("a");
  const auto c = p.positive("c");
  const auto q = p.quotient("q", -x, c);
  p.claim(a * (-x - c * q) >= 0 && a * (c * q + c - 1 + x) >= 0);
  p.claim(is_quotient(q, -(a * x + p.slip()), a * c));
}

// A known divisor of both operands divides their sum and their remainder, and so on up a tree.
void known_divisors(Argument& p) {
  const auto g = p.positive("g");
  const auto x = p.integer("x");
  const auto y = p.positive("y");
  const auto q = p.quotient("q", g * x, g * y);
  p.claim(g * x + g * y == g * (x + y) && g * x - g * y * q == g * (x - y * q) + p.slip());
}

void product_sign(Argument& p) {
  const auto c = p.positive("c");
  const auto x = p.integer("x");
  p.claim(z3::implies(x >= 0, c * x >= p.slip()));
}

}  // namespace

std::vector<Theorem> affine_lemmas() {
  return {
      {"L0", "only one q has c * q <= x < c * q + c", unique},
      {"L1", "(c * k + x) floordiv c = k + x floordiv c, so (c * k + x) mod c = x mod c",
       multiple_moves_out},
      {"L2", "(a * x + r) floordiv (a * c) = x floordiv c, for 0 <= r < a", common_factor_cancels},
      {"L3", "x ceildiv c = (x + c - 1) floordiv c", ceiling},
      {"L4", "0 <= x - c * (x floordiv c) < c", remainder_range},
      {"L5", "(c * k) floordiv c = (c * k) ceildiv c = k", exact_quotient},
      {"L6", "(x floordiv a) floordiv c = x floordiv (a * c)", nested_quotient},
      {"L7", "(x mod (a * c)) mod c = x mod c", nested_remainder},
      {"L8", "(a * x) ceildiv (a * c) = x ceildiv c", ceiling_cancels},
      {"L9", "g divides g * x + g * y and (g * x) mod (g * y)", known_divisors},
      {"L10", "c * x >= 0 for x >= 0", product_sign}};
}

}  // namespace assay::smt
