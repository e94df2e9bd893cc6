#include "oracle/smt/solver.h"

namespace assay::smt {

Solver::Solver(z3::context& context, unsigned work, const QueryLog& log)
    : z3_(context, z3::solver::simple()), work_(work), log_(log) {
  z3_.set("rlimit", work);
  // Z3 4.8.12 does not count all of its nonlinear work. This only ends a query that escaped so.
  z3_.set("timeout", 60000U);
}

Proof Solver::prove(const z3::expr& claim, std::string_view name) {
  const Scope scope(*this);
  z3_.add(!claim);
  return check(z3_, name);
}

Proof Solver::prove_by_sat(const z3::expr& claim, std::string_view name) {
  const auto step = [&](const char* tactic) { return z3::tactic(claim.ctx(), tactic); };
  z3::solver sat = (step("simplify") & step("bit-blast") & step("sat")).mk_solver();
  sat.set("rlimit", work_);
  sat.add(!claim);
  return check(sat, name);
}

Proof Solver::prove_by_bit_blasting(const z3::expr& claim, std::string_view name) {
  z3::solver finite = z3::tactic(claim.ctx(), "qffpbv").mk_solver();
  finite.add(!claim);
  return check(finite, name);
}

Proof Solver::check(z3::solver& solver, std::string_view name) {
  const z3::check_result result = solver.check();
  if (result == z3::sat) model_ = solver.get_model();
  if (log_) {
    constexpr std::array kStatus{"unsat", "sat", "unknown"};
    log_(name, "(set-logic ALL)\n" + solver.to_smt2(kStatus.at(result)));
  }
  if (result == z3::unknown) return Proof::unknown;
  return result == z3::unsat ? Proof::proved : Proof::refuted;
}

affine::Integer Solver::value_of(const z3::expr& term) const {
  const z3::expr value = model_->eval(term, /*model_completion=*/true);
  return affine::Integer::from_decimal(Z3_get_numeral_string(value.ctx(), value));
}

z3::expr number(z3::context& context, const affine::Integer& value) {
  return value.narrow() ? context.int_val(*value.narrow())
                        : context.int_val(value.decimal().c_str());
}

}  // namespace assay::smt
