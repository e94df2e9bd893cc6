// Cancelling a symbol against its divisor. A quotient of a multiple of s is no multiple of s: two
// divisions of one kind may swap only if nothing stands between them.
#include <algorithm>
#include <optional>

#include "reference/affine/fold.h"
#include "reference/ops/affine/map_op.h"
#include "vectors/ops/affine/simplify/faults/rewriting.h"

namespace assay::affine::simplify {
namespace {

using enum Kind;

// Where a quotient is wrongly taken for a multiple.
struct Leniency {
  bool in_sums = false;
  bool in_products = false;
};

// For the division `dividend KIND s`.
struct Canceller {
  bool is_multiple(const Expr& e, bool may_swap = true) const {
    if (e.is_leaf()) return e == s || e.is_constant(0);
    if (is_quotient(e)) return may_swap && e.is(kind) && is_multiple(e.lhs());
    if (e.is(mul)) {
      const bool below = may_swap && lenient.in_products;
      return is_multiple(e.lhs(), below) || is_multiple(e.rhs(), below);
    }
    const bool below = may_swap && lenient.in_sums && e.is(add);
    return is_multiple(e.lhs(), below) && is_multiple(e.rhs(), below);
  }

  // Trusts that `e` is a multiple, and gives nothing on meeting a leaf that cannot be one.
  Rewrite divided(const Expr& e) const {
    if (e.is(symbol)) return 1;
    if (e.is_leaf()) return e.is_constant(0) ? Rewrite(0) : std::nullopt;
    const bool divides_left = !e.is(mul) || is_multiple(e.lhs(), lenient.in_products);
    const bool divides_right = e.is(mul) ? !divides_left : !is_quotient(e);
    const Rewrite lhs = divides_left ? divided(e.lhs()) : e.lhs();
    const Rewrite rhs = divides_right ? divided(e.rhs()) : e.rhs();
    return lhs && rhs ? Rewrite(folded(e.kind(), *lhs, *rhs)) : std::nullopt;
  }

  Kind kind;
  Expr s;
  Leniency lenient = {};
};

bool divides_by_symbol(const Expr& e) { return is_quotient(e) && e.rhs().is(symbol); }

RewriteRule cancelling(Leniency in_check, Leniency in_rewrite) {
  return [=](const Expr& e) -> Rewrite {
    if (!divides_by_symbol(e) || !Canceller{e.kind(), e.rhs(), in_check}.is_multiple(e.lhs()))
      return std::nullopt;
    return Canceller{e.kind(), e.rhs(), in_rewrite}.divided(e.lhs());
  };
}

// Leaves alone what it would cancel rightly, which spares a proof.
RewriteRule miscancelling(Leniency in_check, Leniency in_rewrite) {
  return [wrong = cancelling(in_check, in_rewrite), right = cancelling({}, {})](const Expr& e) {
    const Rewrite result = wrong(e);
    return result == right(e) ? std::nullopt : result;
  };
}

// The dividend once it is simplified, if only before that it passed for a multiple.
Rewrite stale_multiple(const Expr& e) {
  if (!divides_by_symbol(e)) return std::nullopt;
  const Canceller canceller{e.kind(), e.rhs(), {.in_sums = true}};
  if (!canceller.is_multiple(e.lhs())) return std::nullopt;
  const Rewrite dividend = rewritten(e.lhs(), cancelling({}, {}));
  return dividend && !canceller.is_multiple(*dividend) ? dividend : std::nullopt;
}

Rewrite cancelling_twice(const Expr& e) {
  const Rewrite dividend = stale_multiple(e);
  return dividend ? Canceller{e.kind(), e.rhs()}.divided(*dividend) : std::nullopt;
}

bool has_null_quotient(const Expr& e) { return stale_multiple(e) && !cancelling_twice(e); }

std::optional<FaultEffect> crashing_on_null(const Case& valid, Trace* /*trace*/) {
  const Map map = fold(map_of(valid));
  const auto crashes = [](const Expr& result) { return result.contains(has_null_quotient); };
  if (map.is_set || std::ranges::none_of(map.results, crashes)) return std::nullopt;
  return FaultEffect::suffers(Misbehaviour::crashes);
}

}  // namespace

Faults cancelling_faults() {
  constexpr Leniency kInSums{.in_sums = true};
  constexpr Leniency kInProducts{.in_products = true};
  constexpr Pass kPass = Pass::semi_affine_results;
  return {
      {"simplify-cancels-across-product", "two divisions are swapped across a product (W7)",
       rewriting(miscancelling(kInProducts, kInProducts), kPass)},
      {"simplify-cancels-wrong-factor", "a symbol is cancelled from the wrong factor (W8)",
       rewriting(miscancelling({}, kInProducts), kPass)},
      {"simplify-cancels-across-sum", "two divisions are swapped across a sum (W9)",
       rewriting(miscancelling(kInSums, kInSums), kPass)},
      {"simplify-cancels-twice", "one factor of a symbol is cancelled by two divisions (W11)",
       rewriting(cancelling_twice, kPass)},
      {"simplify-null-quotient", "a crash when the symbol to cancel is already gone (C1)",
       crashing_on_null},
  };
}

}  // namespace assay::affine::simplify
