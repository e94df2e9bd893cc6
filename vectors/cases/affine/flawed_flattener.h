// MLIR's flattener with one flaw.
#pragma once

#include <optional>
#include <vector>

#include "reference/affine/flatten.h"

namespace assay::affine {

enum class Flaw {
  none,
  overwrites_local,
  gcd_skips_constant,
  stale_ceildiv_bias,
  local_ignores_rounding,
  row_not_widened,
  symbols_misplaced,
  narrow_coefficients,
};

struct FlawedRows {
  Map rebuilt() const;

  Map folded;
  std::vector<Row> rows;
  std::vector<Expr> locals;
  bool shows_flaw;
};

// The map is folded already. It gives up where the reference does.
std::optional<FlawedRows> flatten_with(Flaw flaw, const Map& map);

}  // namespace assay::affine
