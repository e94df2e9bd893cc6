#include "vectors/cases/affine/mlir_replica.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "reference/affine/fold.h"
#include "reference/affine/integer.h"
#include "vectors/cases/affine/flawed_flattener.h"

namespace assay::affine {
namespace {

using enum Kind;

// Nested remainders make the work exponential, in MLIR too.
constexpr int kMostRemainderTests = 2000;

void gather_terms(const Expr& sum, std::vector<Expr>& terms) {
  if (sum.is(add)) {
    gather_terms(sum.lhs(), terms);
    gather_terms(sum.rhs(), terms);
  } else {
    terms.push_back(sum);
  }
}

class SlippingMlir {
 public:
  SlippingMlir(const Map& map, Slips slips) : space_{map.dims, map.symbols}, slips_(slips) {}

  Prediction run(Map map, Stage stage) && {
    for (Expr& result : map.results) result = parsed(result);
    if (stage == Stage::flattening) map = flattened(map);
    if (stage == Stage::simplifying && map.is_set) map = simplified_set(map);
    if (stage == Stage::simplifying && !map.is_set) {
      for (Expr& result : map.results) result = simplified_result(result);
    }
    return {std::move(map), met_};
  }

 private:
  // What stands right above a part of a dividend.
  enum class Above { division, sum, product, chosen_factor };

  // Ask only where the answer decides a step.
  bool slips(Slip slip) {
    met_ |= slips_ & only(slip);
    return (slips_ & only(slip)).any();
  }

  Expr made(Kind kind, const Expr& lhs, const Expr& rhs) {
    return misfolded(folded(kind, lhs, rhs));
  }

  Expr misfolded(const Expr& e) {
    if (!e.contains(looks_like_remainder) || !slips(Slip::sum_for_negation)) return e;
    if (looks_like_remainder(e)) return made(mod, e.lhs(), e.rhs().lhs().rhs());
    return made(e.kind(), misfolded(e.lhs()), misfolded(e.rhs()));
  }

  Expr parsed(const Expr& e) {
    return e.is_leaf() ? e : made(e.kind(), parsed(e.lhs()), parsed(e.rhs()));
  }

  std::optional<FlawedRows> rows_of(const Map& map) {
    std::optional<FlawedRows> flat = flatten_with(Flaw::overwrites_local, map);
    if (flat && flat->shows_flaw && !slips(Slip::overwritten_local))
      return flatten_with(Flaw::none, map);
    return flat;
  }

  Map flattened(const Map& map) {
    const std::optional<FlawedRows> flat = rows_of(map);
    return flat ? flat->rebuilt() : map;
  }

  Map simplified_set(const Map& set) {
    if (!std::ranges::all_of(set.results, is_pure) && slips(Slip::lost_constraints))
      return {.dims = set.dims, .symbols = set.symbols, .is_set = true};
    return flattened(set);
  }

  Expr simplified_result(const Expr& given) {
    Expr e = is_pure(given) ? given : cancelled(given);
    std::optional<FlawedRows> flat = rows_of(space_.with({e}));
    if (!flat) return e;
    // A semi-affine sum is sorted, unless rebuilding leaves it as it was.
    if (!is_pure(e) && (flat->rebuilt().results[0] != e || slips(Slip::sorts_rebuilt_sum)))
      sort_terms(flat->rows[0], flat->locals);
    return flat->rebuilt().results[0];
  }

  // Terms "dim OP symbol" have no OP in their key, and each comes out as the first with that key.
  void sort_terms(Row& row, const std::vector<Expr>& locals) {
    const Row right = row;
    std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> firsts;
    for (std::size_t i = 0; i < locals.size(); ++i) {
      const Expr& term = locals[i];
      const std::size_t column = space_.variables() + i;
      if (right[column] != 0 && term.is_leaf()) slips(Slip::leaf_local);
      if (right[column] == 0 || term.is_leaf() || !term.lhs().is(dim) || !term.rhs().is(symbol))
        continue;
      const std::pair key(term.lhs().value(), term.rhs().value());
      const std::size_t first = firsts.emplace(key, column).first->second;
      if (first == column || !slips(Slip::shared_key)) continue;
      row[first] = (Integer(row[first]) + right[first]).narrow().value_or(0);
      row[column] = 0;
    }
  }

  // The pass over a semi-affine result that cancels a dividend against its divisor.
  Expr cancelled(const Expr& e) {
    if (e.is_leaf()) return e;
    const Kind kind = e.kind();
    const Expr lhs = cancelled(e.lhs());
    const Expr rhs = cancelled(e.rhs());
    if (!divides(kind)) return made(kind, lhs, rhs);
    if (is_rounded_down(lhs, rhs) && (kind == mod || slips(Slip::quotient_for_remainder))) return 0;
    if (!rhs.is(symbol) || !passes_for_multiple(e.lhs(), rhs, kind, Above::division))
      return made(kind, lhs, rhs);
    if (kind == mod) return 0;
    if (passes_for_multiple(lhs, rhs, kind, Above::division) || slips(Slip::stale_check)) {
      if (const std::optional<Expr> quotient = without_factor(lhs, rhs, kind)) return *quotient;
      slips(Slip::null_quotient);
    }
    return made(kind, lhs, rhs);
  }

  // Whether the sum is x - x mod q, for some x.
  bool is_rounded_down(const Expr& sum, const Expr& q) {
    std::vector<Expr> terms;
    gather_terms(sum, terms);
    for (const Expr& term : terms) {
      if (!term.is(mul) || !term.rhs().is_constant(-1)) continue;
      const Expr& remainder = term.lhs();
      if (!remainder.is(mod) || remainder.rhs() != q) continue;
      if (++remainder_tests_ > kMostRemainderTests) return false;
      Expr others = 0;
      for (const Expr& other : terms) {
        if (&other != &term) others = made(add, others, other);
      }
      if (simplified_result(made(add, others, made(mul, remainder.lhs(), -1))).is_constant(0))
        return true;
    }
    return false;
  }

  // Two divisions of one kind may swap, but rightly only if nothing stands between them.
  bool may_swap_below(Above above) {
    if (above == Above::division) return true;
    if (above == Above::sum) return slips(Slip::across_sum);
    return slips(Slip::across_product) ||
           (above == Above::chosen_factor && slips(Slip::wrong_factor));
  }

  // Whether the symbol `s` can be cancelled from `e`, below a division of this kind.
  bool passes_for_multiple(const Expr& e, const Expr& s, Kind kind, Above above) {
    if (e.is_leaf()) return e == s || e.is_constant(0);
    if (is_quotient(e))
      return e.is(kind) && passes_for_multiple(e.lhs(), s, kind, Above::division) &&
             may_swap_below(above);
    if (e.is(mul))
      return passes_for_multiple(e.lhs(), s, kind, Above::product) ||
             passes_for_multiple(e.rhs(), s, kind, Above::product);
    const Kind below = e.is(mod) ? mod : kind;
    return passes_for_multiple(e.lhs(), s, below, Above::sum) &&
           passes_for_multiple(e.rhs(), s, below, Above::sum);
  }

  // It trusts that `e` is a multiple of `s`, and so takes any symbol for `s`.
  std::optional<Expr> without_factor(const Expr& e, const Expr& s, Kind kind) {
    if (e.is(symbol)) return 1;
    if (e.is_leaf()) return e.is_constant(0) ? std::optional(e) : std::nullopt;
    const Kind below = divides(e.kind()) ? e.kind() : kind;
    const bool from_left =
        !e.is(mul) || passes_for_multiple(e.lhs(), s, kind, Above::chosen_factor);
    const bool from_right = e.is(mul) ? !from_left : !is_quotient(e);
    const std::optional<Expr> lhs = from_left ? without_factor(e.lhs(), s, below) : e.lhs();
    const std::optional<Expr> rhs = from_right ? without_factor(e.rhs(), s, below) : e.rhs();
    return lhs && rhs ? std::optional(made(e.kind(), *lhs, *rhs)) : std::nullopt;
  }

  Map space_;
  Slips slips_;
  Slips met_;
  int remainder_tests_ = 0;
};

}  // namespace

bool looks_like_remainder(const Expr& e) {
  if (!e.is(add) || !e.rhs().is(add) || !e.rhs().rhs().is_constant(-1)) return false;
  const Expr& product = e.rhs().lhs();
  return product.is(mul) && product.lhs() == Expr(floordiv, e.lhs(), product.rhs());
}

Prediction predict(const Map& map, Stage stage, Slips slips) {
  return SlippingMlir(map, slips).run(map, stage);
}

}  // namespace assay::affine
