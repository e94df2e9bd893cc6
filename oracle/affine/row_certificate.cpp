#include "oracle/affine/row_certificate.h"

#include <utility>

#include "oracle/affine/encoding.h"
#include "oracle/affine/spelled_rows.h"
#include "reference/core/text.h"

namespace assay::affine {
namespace {

class RowChecker {
 public:
  RowChecker(const Flattening& flat, z3::context& context, smt::Solver& solver,
             const Refinement& refines)
      : flat_(flat),
        solver_(solver),
        refines_(refines),
        columns_(variables_of(context, flat.folded)) {
    for (const Local& local : flat.locals) {
      columns_.push_back(context.int_const(text("q", texts_.size()).c_str()));
      texts_.push_back(local.text);
    }
  }

  Certificate run(const Map& map) {
    if (map != flat_.folded) record(refines_(map, flat_.folded), "folding");
    for (std::size_t i = 0; i < flat_.locals.size(); ++i) {
      const Local& local = flat_.locals[i];
      record(keeps_value(definition(local.kind, local.lhs, local.rhs), local.text),
             text("the text of q", i));
    }
    for (std::size_t i = 0; i < flat_.rows.size(); ++i) {
      const Row row = widen(checked_row(flat_.folded.results[i]), flat_.columns());
      record(row == flat_.rows[i] ? Proof::proved : Proof::refuted, text("result ", i));
    }
    if (const Map simple = simplified(flat_); simple != flat_.folded && is_within_limits(simple)) {
      record(refines_(flat_.folded, simple), "rebuilding");
    }
    return certificate_;
  }

 private:
  void record(Proof proof, const std::string& step) {
    ++certificate_.steps;
    if (proof == Proof::proved || certificate_.verdict == Proof::refuted) return;
    certificate_.verdict = proof;
    certificate_.failed_step = step;
  }

  Expr spelled(const Row& row) const { return spell_row(row, flat_.folded, texts_); }
  Expr definition(Kind kind, const Row& lhs, const Row& rhs) const {
    return {kind, spelled(lhs), spelled(rhs)};
  }

  Proof keeps_value(const Expr& before, const Expr& after) const {
    const Map space{flat_.folded.dims, flat_.folded.symbols};
    return before == after ? Proof::proved : refines_(space.with({before}), space.with({after}));
  }

  z3::expr value(const Row& row) const {
    z3::expr sum = columns_.ctx().int_val(row.back());
    for (int i = 0; std::cmp_less(i + 1, row.size()); ++i) {
      if (row[i] != 0) sum = sum + columns_.ctx().int_val(row[i]) * columns_[i];
    }
    return sum;
  }

  // The bounds of the locals in which two rows differ, which are the ones that a division made.
  z3::expr bounds(const Row& a, const Row& b) const {
    z3::expr all = columns_.ctx().bool_val(true);
    for (std::size_t i = 0; i < flat_.locals.size(); ++i) {
      const Local& local = flat_.locals[i];
      const std::size_t column = flat_.folded.variables() + i;
      if (local.is_opaque || a[column] == b[column]) continue;
      all = all && smt::is_quotient(columns_[static_cast<int>(column)], value(local.lhs),
                                    value(local.rhs));
    }
    return all;
  }

  z3::expr rule(Kind kind, const Row& row, const Row& lhs, const Row& rhs) const {
    const z3::expr r = value(row);
    const z3::expr a = value(lhs);
    const z3::expr b = value(rhs);
    if (kind == Kind::add) return r == a + b;
    if (kind == Kind::mul) return r == a * b;
    if (kind == Kind::mod)
      return z3::implies(bounds(row, lhs), r >= 0 && r < b && z3::mod(a - r, b) == 0);
    const z3::expr is_right =
        kind == Kind::floordiv ? smt::is_quotient(r, a, b) : smt::is_quotient(-r, -a, b);
    return z3::implies(bounds(row, Row(row.size())), is_right);
  }

  Row checked_row(const Expr& node) {
    const Row lhs = node.is_leaf() ? Row{} : checked_row(node.lhs());
    const Row rhs = node.is_leaf() ? Row{} : checked_row(node.rhs());
    Row row = widen(flat_.steps.at(next_++).row, flat_.columns());
    Proof proof = Proof::unknown;
    if (!node.is_leaf() && (node.is(Kind::add) || node.rhs().is(Kind::constant))) {
      proof = solver_.prove(rule(node.kind(), row, lhs, rhs), "row");
    }
    // An opaque local has no bounds, and a reused one may have been defined in other words.
    if (proof != Proof::proved)
      proof = keeps_value(node.is_leaf() ? node : definition(node.kind(), lhs, rhs), spelled(row));
    record(proof, proof == Proof::proved ? "" : "the row of " + to_text(node));
    return row;
  }

  const Flattening& flat_;
  smt::Solver& solver_;
  const Refinement& refines_;
  z3::expr_vector columns_;
  std::vector<Expr> texts_;
  std::size_t next_ = 0;
  Certificate certificate_;
};

}  // namespace

Certificate certify_rows(const Map& map, const Flattening& flattening, z3::context& context,
                         smt::Solver& solver, const Refinement& refines) {
  return RowChecker(flattening, context, solver, refines).run(map);
}

}  // namespace assay::affine
