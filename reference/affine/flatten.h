// Flattening, as MLIR's SimpleAffineExprFlattener does it: each expression becomes a row of
// coefficients over [dims, symbols, locals, constant].
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "reference/affine/expr.h"

namespace assay::affine {

// The constant is last. A row made before some local has no column for it; widen() adds that.
using Row = std::vector<std::int64_t>;
Row widen(Row row, std::size_t columns);

// It stands for `lhs KIND rhs`, both rows over the columns before its own. Unless it is opaque,
// that is a floordiv by a constant k, and so k * q <= lhs <= k * q + k - 1.
struct Local {
  std::int64_t divisor() const { return rhs.back(); }

  Expr text;  // its folded tree; a later local with an equal one is this one
  bool is_opaque;
  Kind kind;
  Row lhs;
  Row rhs;
};

struct Flattening {
  // The row of one node of the folded map, in post-order. A prover checks these one by one.
  struct Step {
    Expr node;
    Row row;
  };

  std::size_t columns() const { return folded.variables() + locals.size() + 1; }

  Map folded;
  std::vector<Local> locals = {};
  std::vector<Row> rows = {};
  std::vector<Step> steps = {};
};

struct FlattenFailure {
  enum class Cause { divisor, overflow, past_limit };
  Cause cause;
  std::string message;
};

inline constexpr std::size_t kMaxLocals = 1000;

// All results share their locals. `on_local` sees each new one as it is made.
std::variant<Flattening, FlattenFailure> flatten_map(
    const Map& map, const std::function<void(const Local&)>& on_local = {});

// The folded sum of a row's terms, with locals[i] for local i.
Expr rebuild(const Row& row, const Map& space, const std::vector<Expr>& locals);

// The map that the rows and the locals' texts spell. Written out, it may be past the limits.
Map simplified(const Flattening& flattening);

}  // namespace assay::affine
