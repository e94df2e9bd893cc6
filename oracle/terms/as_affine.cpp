#include "oracle/terms/as_affine.h"

#include <algorithm>

#include "oracle/terms/decider.h"

namespace assay::terms {
namespace {

// Any term that is not exact arithmetic becomes a symbol.
class MapBuilder {
 public:
  affine::Expr expression_of(Term x, std::size_t depth = 0) {
    if (const auto found = done_.find(x.id()); found != done_.end()) return found->second;
    const affine::Expr built = build(x, depth);
    return done_.emplace(x.id(), built).first->second;
  }

  affine::Map map_of(const affine::Expr& result) const { return {0, symbols_, {result}}; }

 private:
  static std::optional<affine::Kind> exact_kind_of(Term x) {
    if (x.kind() == Kind::floor_quotient) return affine::Kind::floordiv;
    if (x.kind() == Kind::floor_remainder) return affine::Kind::mod;
    if (x.kind() != Kind::add && x.kind() != Kind::multiply) return std::nullopt;
    const int a = signed_bits(x.operand(0));
    const int b = signed_bits(x.operand(1));
    if (x.kind() == Kind::add)
      return std::max(a, b) < x.width() ? std::optional(affine::Kind::add) : std::nullopt;
    return a + b <= x.width() ? std::optional(affine::Kind::mul) : std::nullopt;
  }

  affine::Expr build(Term x, std::size_t depth) {
    if (x.kind() == Kind::sign_extend) return expression_of(x.operand(0), depth);
    if (x.is_constant() && signed_bits(x) <= 64) return as_signed(x.value(), x.width()).get_si();
    const std::optional<affine::Kind> kind = exact_kind_of(x);
    if (!kind || depth >= affine::kMaxMapDepth)
      return {affine::Kind::symbol, static_cast<std::int64_t>(symbols_++)};
    const affine::Expr lhs = expression_of(x.operand(0), depth + 1);
    return {*kind, lhs, expression_of(x.operand(1), depth + 1)};
  }

  std::map<TermId, affine::Expr> done_;
  std::size_t symbols_ = 0;
};

}  // namespace

bool are_equal_as_maps(affine::Prover& prover, Term left, Term right, Term excuse) {
  MapBuilder builder;
  const affine::Expr lhs = builder.expression_of(left);
  const affine::Expr rhs = builder.expression_of(right);
  affine::Map facts{.is_set = true};
  for (const Term one : alternatives_in(excuse)) {
    const bool is_negated = is_a_negation(one);
    const Term less = is_negated ? one.operand(0) : one;
    if (less.kind() != Kind::signed_less) continue;
    const affine::Expr greater = builder.expression_of(less.operand(is_negated ? 1 : 0));
    const affine::Expr minus_lesser(affine::Kind::mul,
                                    builder.expression_of(less.operand(is_negated ? 0 : 1)), -1);
    facts.results.emplace_back(affine::Kind::add,
                               affine::Expr(affine::Kind::add, greater, minus_lesser),
                               is_negated ? -1 : 0);
    facts.is_equality.push_back(false);
  }
  const std::array maps{only_within(builder.map_of(lhs), facts), builder.map_of(rhs)};
  return std::ranges::all_of(maps, affine::is_within_limits) &&
         prover.decide(maps[0], maps[1]).verdict == Proof::proved;
}

}  // namespace assay::terms
