#include "vectors/cases/affine/maps.h"

#include <array>
#include <string_view>

#include "reference/affine/fold.h"
#include "reference/affine/parse.h"
#include "reference/core/text.h"

namespace assay::affine {
namespace {

using enum Kind;

std::int64_t random_divisor(Random& random) {
  return random.one_in(4) ? random.between(1, 32) : random.pick({2, 2, 3, 4, 4, 5, 6, 8, 12, 16});
}

Expr random_constant(Random& random) {
  return random.either_sign(random.one_in(3) ? random.between(0, 2) : random_divisor(random));
}

Kind random_division(Random& random) { return random.pick({floordiv, floordiv, ceildiv, mod}); }

class Grower {
 public:
  Grower(Random& random, Purity purity) : random_(random), purity_(purity) {}

  Expr grow(int depth, bool dims) {
    if (depth == 0 || random_.one_in(12))
      return random_.one_in(5) ? random_constant(random_) : random_variable(random_, dims);
    if (dims && !earlier_.empty() && random_.one_in(6)) return random_.pick(earlier_);
    const Kind kind = random_.one_in(2) ? random_.pick({add, add, add, mul})
                                        : random_.pick({add, mul, floordiv, ceildiv, mod});
    const Expr lhs = grow(depth - 1, dims);
    earlier_.emplace_back(kind, lhs, right_operand(kind, depth - 1, dims));
    return earlier_.back();
  }

 private:
  Expr right_operand(Kind kind, int depth, bool dims) {
    if (kind == add) {
      const Expr term = grow(static_cast<int>(random_.between(depth / 2, depth)), dims);
      return random_.one_in(3) ? Expr(mul, term, -1) : term;
    }
    if (purity_ == Purity::semi_affine && random_.one_in(2)) {
      return random_.one_in(5) ? grow(1, false) : random_variable(random_, false);
    }
    return kind == mul ? random_constant(random_) : Expr(random_divisor(random_));
  }

  Random& random_;
  Purity purity_;
  std::vector<Expr> earlier_;
};

// x and y are any expressions; a, b and c positive constants; q a constant or a symbol; s a symbol;
// m and n look like multiples of s.
constexpr std::array<std::string_view, 19> kRules{
    // Remainders, as they are written out.
    "x - (x floordiv q) * q", "x + (x floordiv c) * -c", "(x - x mod q) mod q",
    "(x floordiv q) * q + x mod q",
    // Known divisors, and like terms.
    "(x * (a * c) + y) floordiv c", "(x * (a * c)) ceildiv c", "(x * c + y) mod c",
    "(x mod (a * c)) mod c", "x * a + x * b",
    // Locals that are found again, or that fold to constants.
    "x mod c + (x floordiv c) * a", "((x - (x + a)) floordiv c) mod c",
    // From here on, semi-affine: a symbol cancels against its divisor.
    "(x * s) floordiv s", "(m + n) floordiv s", "(m + n) ceildiv s", "(m floordiv a) floordiv s",
    "(m ceildiv a) ceildiv s", "(m mod n) floordiv s",
    // Terms that are sorted when a sum is rebuilt.
    "(x * s + y floordiv s) * a", "x floordiv s + y mod q + x * s"};
constexpr std::size_t kPureRules = 11;

const std::vector<Expr>& rule_trees() {
  static const std::vector<Expr> trees = [] {
    std::vector<Expr> parsed;
    for (const std::string_view rule : kRules) {
      parsed.push_back(
          parse_or_throw(text("()[x, y, a, b, c, q, s, m, n] -> (", rule, ")"), "rule").results[0]);
    }
    return parsed;
  }();
  return trees;
}

Expr substituted(const Expr& pattern, const std::vector<Expr>& values) {
  if (pattern.is_leaf()) return pattern.is(constant) ? pattern : values[pattern.value()];
  return {pattern.kind(), substituted(pattern.lhs(), values), substituted(pattern.rhs(), values)};
}

// A multiple of s, or a quotient of one, which a careless rule takes for one too.
Expr apparent_multiple(Random& random, const Expr& s, Kind quotient, int depth) {
  if (depth == 0 || random.one_in(3)) return s;
  const Expr inner = apparent_multiple(random, s, quotient, depth - 1);
  if (random.one_in(2)) return {quotient, inner, random.one_in(8) ? s : Expr(random.between(2, 4))};
  return {mul, inner, random.one_in(2) ? Expr(random_divisor(random)) : random_variable(random)};
}

std::vector<Expr> random_bindings(Random& random, Purity purity) {
  const Expr s = random_variable(random, false);
  const auto operand = [&] {
    return random.one_in(3) ? random_expr(random, 1, purity) : random_variable(random);
  };
  const Kind quotient = random.pick({floordiv, ceildiv});
  const auto multiple = [&] { return apparent_multiple(random, s, quotient, 2); };
  const bool by_symbol = purity == Purity::semi_affine && !random.one_in(4);
  return {operand(),
          operand(),
          random.between(1, 4),
          random_divisor(random),
          random.between(2, 8),
          by_symbol ? s : Expr(random.between(2, 8)),
          s,
          multiple(),
          multiple()};
}

Expr changed_node(Random& random, const Expr& node, Purity purity) {
  if (random.one_in(node.is_leaf() ? 2 : 5)) {
    const Kind kind = random.one_in(3) ? random.pick({add, mul}) : random_division(random);
    const bool by_symbol = purity == Purity::semi_affine && random.one_in(3);
    return {kind, node, by_symbol ? random_variable(random, false) : Expr(random.between(2, 4))};
  }
  if (node.is(constant))
    return random.pick({node.value() + 1, node.value() - 1, -node.value(), 2 * node.value()});
  if (node.is_leaf()) return random_variable(random, node.is(dim));
  if (random.one_in(6)) return {node.kind(), node.rhs(), node.lhs()};
  if (divides(node.kind()) && !random.one_in(4))
    return {random_division(random), node.lhs(), node.rhs()};
  return {random.pick({add, mul, floordiv, ceildiv, mod}), node.lhs(), node.rhs()};
}

Expr with_node_changed(Random& random, const Expr& expr, std::size_t position, Purity purity) {
  if (position == 0) return changed_node(random, expr, purity);
  if (position <= expr.lhs().size())
    return {expr.kind(), with_node_changed(random, expr.lhs(), position - 1, purity), expr.rhs()};
  return {expr.kind(), expr.lhs(),
          with_node_changed(random, expr.rhs(), position - 1 - expr.lhs().size(), purity)};
}

}  // namespace

Expr random_variable(Random& random, bool dims) {
  return {dims && !random.one_in(3) ? dim : symbol, random.one_in(3) ? 1 : 0};
}

Expr random_expr(Random& random, int depth, Purity purity, bool dims) {
  while (true) {
    const Expr expr = Grower(random, purity).grow(depth, dims);
    if (is_usable(expr, purity)) return expr;
  }
}

Expr mutated(Random& random, const Expr& expr, Purity purity) {
  // The root is what a rule tests first, and so where a sibling operator most easily slips through.
  const std::size_t position = random.one_in(5) ? 0 : random.below(expr.size());
  return with_node_changed(random, expr, position, purity);
}

Expr near_miss(Random& random, Purity purity) {
  const Expr& rule =
      rule_trees()[random.below(purity == Purity::pure ? kPureRules : kRules.size())];
  while (true) {
    Expr expr = substituted(rule, random_bindings(random, purity));
    for (int changes = random.pick({0, 1, 1, 1, 1, 2, 2, 2}); changes > 0; --changes)
      expr = mutated(random, expr, purity);
    if (random.one_in(5)) expr = Expr(add, expr, random_expr(random, 1, purity));
    if (is_usable(expr, purity)) return expr;
  }
}

bool is_usable(const Expr& expr, Purity purity) {
  const auto is_bad = [](const Expr& e) {
    if (e.is(mul)) return e.lhs().has_dims() && e.rhs().has_dims();
    if (!divides(e.kind())) return false;
    const Expr divisor = fold(e.rhs());
    return e.rhs().has_dims() || (divisor.is(constant) && divisor.value() <= 0);
  };
  return !expr.contains(is_bad) && (purity == Purity::semi_affine || is_pure(fold(expr)));
}

Map as_set(Random& random, Map map) {
  map.is_set = true;
  for (std::size_t i = 0; i < map.results.size(); ++i) map.is_equality.push_back(random.one_in(3));
  return map;
}

}  // namespace assay::affine
