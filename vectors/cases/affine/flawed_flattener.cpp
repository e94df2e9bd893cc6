#include "vectors/cases/affine/flawed_flattener.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "reference/affine/fold.h"
#include "vectors/cases/affine/c_arithmetic.h"

namespace assay::affine {
namespace {

using enum Kind;
using enum Flaw;

class FlawedFlattener {
 public:
  FlawedFlattener(Map map, Flaw flaw) : map_(std::move(map)), flaw_(flaw) {}

  std::optional<FlawedRows> run() && {
    std::vector<Row> rows;
    for (const Expr& result : map_.results) rows.push_back(visit(result));
    if (gave_up_) return std::nullopt;
    for (Row& row : rows) row = widen(row, columns());
    return FlawedRows{std::move(map_), std::move(rows), std::move(locals_), fired_};
  }

 private:
  bool fires(Flaw flaw, bool condition) {
    if (flaw != flaw_ || !condition) return false;
    fired_ = true;
    return true;
  }

  Row give_up() {
    gave_up_ = true;
    return Row(columns());
  }

  std::size_t columns() const { return map_.variables() + locals_.size() + 1; }
  Expr tree(const Row& row) const { return rebuild(row, map_, locals_); }

  Row unit(std::size_t column, std::int64_t coefficient = 1) const {
    Row row(columns());
    row[column] = coefficient;
    return row;
  }

  std::int64_t stored(const Integer& value) {
    if (!value.narrow()) return give_up().back();
    const bool is_wide = value < INT32_MIN || value > INT32_MAX;
    return *(fires(narrow_coefficients, is_wide) ? wrapped_to_32_bits(value) : value).narrow();
  }

  Row leaf(const Expr& node) {
    if (node.is(constant)) return unit(columns() - 1, stored(node.value()));
    if (fires(symbols_misplaced, node.is(symbol) && map_.symbols != map_.dims))
      return unit(std::min(map_.symbols + node.value(), columns() - 1));
    return unit(map_.column_of(node));
  }

  Row visit(const Expr& node) {
    if (gave_up_) return give_up();
    if (node.is_leaf()) return leaf(node);
    Row lhs = visit(node.lhs());
    const Row rhs = visit(node.rhs());
    if (fires(row_not_widened, lhs.size() < columns() && lhs.back() != 0)) lhs.resize(columns());
    lhs = widen(lhs, columns());
    if (node.is(add)) return add_multiple(lhs, 1, rhs);
    if (!node.rhs().is(constant)) return local(folded(node.kind(), tree(lhs), tree(rhs)));
    const std::int64_t c = rhs.back();
    if (node.is(mul)) return add_multiple(Row(columns()), c, lhs);
    if (c <= 0) return give_up();
    return node.is(mod) ? remainder(lhs, c) : quotient(node.kind(), lhs, c);
  }

  Row add_multiple(Row sum, std::int64_t factor, const Row& row) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = stored(sum[i] + Integer(factor) * row[i]);
    return sum;
  }

  Row remainder(const Row& dividend, std::int64_t c) {
    const Row q = quotient(floordiv, dividend, c);
    Row row = widen(dividend, columns());
    const bool is_exact =
        std::ranges::all_of(row, [&](std::int64_t entry) { return entry % c == 0; });
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (fires(overwrites_local, !is_exact && q[i] != 0 && row[i] != 0)) row[i] = 0;
    }
    return add_multiple(row, -c, q);
  }

  std::int64_t common_factor(const Row& dividend, std::int64_t c) {
    Integer common = c;
    for (std::size_t i = 0; i + 1 < dividend.size(); ++i) common = gcd(common, dividend[i]);
    const Integer with_constant = gcd(common, dividend.back());
    return *(fires(gcd_skips_constant, common != with_constant) ? common : with_constant).narrow();
  }

  Row quotient(Kind kind, Row dividend, std::int64_t c) {
    const std::int64_t common = common_factor(dividend, c);
    for (std::int64_t& coefficient : dividend) coefficient /= common;
    if (c == common) return dividend;
    if (fires(stale_ceildiv_bias, kind == ceildiv && common > 1)) {
      dividend.back() = stored(Integer(dividend.back()) + (c - 1));
      kind = floordiv;
    }
    return local(folded(kind, tree(dividend), c / common));
  }

  Row local(const Expr& wanted) {
    if (locals_.size() == kMaxLocals || !is_within_limits({.results = {wanted}})) return give_up();
    const auto found = std::ranges::find_if(locals_, [&](const Expr& known) {
      return known == wanted ||
             fires(local_ignores_rounding, is_quotient(known) && is_quotient(wanted) &&
                                               known.lhs() == wanted.lhs() &&
                                               known.rhs() == wanted.rhs());
    });
    const auto position = static_cast<std::size_t>(found - locals_.begin());
    if (position == locals_.size()) locals_.push_back(wanted);
    return unit(map_.variables() + position);
  }

  Map map_;
  Flaw flaw_;
  std::vector<Expr> locals_;
  bool fired_ = false;
  bool gave_up_ = false;
};

}  // namespace

Map FlawedRows::rebuilt() const {
  Map map = folded.with({});
  for (const Row& row : rows) map.results.push_back(rebuild(row, map, locals));
  return map;
}

std::optional<FlawedRows> flatten_with(Flaw flaw, const Map& map) {
  return FlawedFlattener(map, flaw).run();
}

}  // namespace assay::affine
