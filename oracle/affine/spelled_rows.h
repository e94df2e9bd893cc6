#pragma once

#include <optional>

#include "reference/affine/flatten.h"

namespace assay::affine {

// What a row says, term by term. Unlike rebuild() it folds nothing, so a judge can rely on it.
inline Expr spell_row(const Row& row, const Map& space, const std::vector<Expr>& locals) {
  std::optional<Expr> sum;
  const auto add = [&](const Expr& term) { sum = sum ? Expr(Kind::add, *sum, term) : term; };
  for (std::size_t column = 0; column + 1 < row.size(); ++column) {
    if (row[column] == 0) continue;
    const Expr factor =
        column < space.variables() ? space.variable(column) : locals.at(column - space.variables());
    add(row[column] == 1 ? factor : Expr(Kind::mul, factor, row[column]));
  }
  if (row.back() != 0 || !sum) add(row.back());
  return *sum;
}

}  // namespace assay::affine
