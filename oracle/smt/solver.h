// Z3, with budgets that count work and not time, so that a verdict is the same on a loaded machine.
// Only files of oracle/ may include this.
#pragma once

#include <z3++.h>

#include "oracle/smt/query_log.h"
#include "reference/affine/integer.h"

namespace assay::smt {

class Solver {
 public:
  // `work` is in Z3's resource units, for each query.
  Solver(z3::context& context, unsigned work, const QueryLog& log);

  // Assumptions last until the Scope that was open at the time ends.
  class Scope {
   public:
    explicit Scope(Solver& solver) : solver_(solver) { solver_.z3_.push(); }
    ~Scope() { Z3_solver_pop(solver_.z3_.ctx(), solver_.z3_, 1); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Solver& solver_;
  };

  void assume(const z3::expr& fact) { z3_.add(fact); }

  // Whether the claim follows from the assumptions.
  Proof prove(const z3::expr& claim, std::string_view name);

  // For a claim on bit-vectors alone, without the assumptions.
  Proof prove_by_sat(const z3::expr& claim, std::string_view name);
  // Z3's older solver for arithmetic proves less of products, but counts all of its work.
  void use_older_arithmetic() { z3_.set("arith.solver", 2U); }
  unsigned work() const { return work_; }

  // Without the assumptions or the budget.
  Proof prove_by_bit_blasting(const z3::expr& claim, std::string_view name);

  // In the counterexample of the last claim that was refuted.
  affine::Integer value_of(const z3::expr& term) const;

 private:
  Proof check(z3::solver& solver, std::string_view name);

  z3::solver z3_;
  unsigned work_;
  const QueryLog& log_;
  std::optional<z3::model> model_;
};

z3::expr number(z3::context& context, const affine::Integer& value);

// That q is u floordiv c, for a positive c. Z3 does far better with this than with its own `div`.
inline z3::expr is_quotient(const z3::expr& q, const z3::expr& u, const z3::expr& c) {
  return c * q <= u && u < c * q + c;
}

}  // namespace assay::smt
