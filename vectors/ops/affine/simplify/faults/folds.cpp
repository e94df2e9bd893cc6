// Rules that fire on what only looks like their pattern.
#include <optional>

#include "reference/affine/fold.h"
#include "vectors/cases/affine/mlir_replica.h"
#include "vectors/ops/affine/simplify/faults/rewriting.h"

namespace assay::affine::simplify {
namespace {

using enum Kind;

bool is_by_positive(const Expr& e, Kind kind) {
  return e.is_by_constant(kind) && e.rhs().value() > 0;
}

Rewrite sum_for_negation(const Expr& e) {
  return looks_like_remainder(e) ? Rewrite(folded(mod, e.lhs(), e.rhs().lhs().rhs()))
                                 : std::nullopt;
}

// x + (x floordiv c - c)
Rewrite sum_for_product(const Expr& e) {
  if (!e.is(add) || !e.rhs().is_by_constant(add)) return std::nullopt;
  const Expr c = folded(mul, e.rhs().rhs(), -1);
  if (e.rhs().lhs() != Expr(floordiv, e.lhs(), c)) return std::nullopt;
  return folded(mod, e.lhs(), c);
}

// x + (x floordiv c) * c
Rewrite remainder_of_either_sign(const Expr& e) {
  if (!e.is(add) || !is_by_positive(e.rhs(), mul)) return std::nullopt;
  const Expr& c = e.rhs().rhs();
  if (e.rhs().lhs() != Expr(floordiv, e.lhs(), c)) return std::nullopt;
  return folded(mod, e.lhs(), c);
}

// (x - x mod q) floordiv q
Rewrite quotient_for_remainder(const Expr& e) {
  if (!is_quotient(e) || !e.lhs().is(add)) return std::nullopt;
  const Expr minus_remainder(mul, Expr(mod, e.lhs().lhs(), e.rhs()), -1);
  return e.lhs().rhs() == minus_remainder ? Rewrite(0) : std::nullopt;
}

// x - (x + c)
Rewrite cancelling_constant_too(const Expr& e) {
  if (!e.is(add) || !e.rhs().is(mul) || !e.rhs().rhs().is_constant(-1)) return std::nullopt;
  const Expr& subtrahend = e.rhs().lhs();
  return subtrahend.is_by_constant(add) && subtrahend.lhs() == e.lhs() ? Rewrite(0) : std::nullopt;
}

Rewrite truncating_constants(const Expr& e) {
  if (!is_by_positive(e, floordiv) || !e.lhs().is(constant) || e.lhs().value() >= 0)
    return std::nullopt;
  return e.lhs().value() / e.rhs().value();
}

// (x mod a) mod c, where a >= c
Rewrite inner_mod_dropped(const Expr& e) {
  if (!is_by_positive(e, mod) || !is_by_positive(e.lhs(), mod)) return std::nullopt;
  if (e.lhs().rhs().value() < e.rhs().value()) return std::nullopt;
  return folded(mod, e.lhs().lhs(), e.rhs());
}

// (x ceildiv a) floordiv c
Rewrite unlike_quotients_merged(const Expr& e) {
  if (!is_by_positive(e, floordiv) || !is_by_positive(e.lhs(), ceildiv)) return std::nullopt;
  return folded(floordiv, e.lhs().lhs(), folded(mul, e.lhs().rhs(), e.rhs()));
}

}  // namespace

Faults fold_faults() {
  return {
      {"simplify-sum-for-negation", "x + ((x floordiv q) * q - 1) is folded to x mod q (W1)",
       rewriting(sum_for_negation)},
      {"simplify-sum-for-product", "x + (x floordiv c - c) is folded to x mod c",
       rewriting(sum_for_product)},
      {"simplify-remainder-sign", "the fold to mod ignores the sign of the factor",
       rewriting(remainder_of_either_sign)},
      {"simplify-quotient-for-remainder",
       "(x - x mod q) floordiv q is folded to 0 in a semi-affine result (W4)",
       rewriting(quotient_for_remainder, Pass::semi_affine_results)},
      {"simplify-cancels-constant", "x - (x + c) is folded to 0",
       rewriting(cancelling_constant_too)},
      {"simplify-constants-truncate", "floordiv of a negative constant rounds toward zero",
       rewriting(truncating_constants)},
      {"simplify-drops-inner-mod", "(x mod a) mod c becomes x mod c though c does not divide a",
       rewriting(inner_mod_dropped)},
      {"simplify-merges-unlike-quotients", "(x ceildiv a) floordiv c becomes x floordiv (a * c)",
       rewriting(unlike_quotients_merged)},
  };
}

}  // namespace assay::affine::simplify
