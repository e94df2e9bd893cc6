#include "oracle/affine/form_certificate.h"

#include <algorithm>

#include "oracle/affine/encoding.h"

namespace assay::affine {
namespace {

class Checker {
 public:
  Checker(const Question& question, z3::context& context, smt::Solver& solver)
      : question_(question),
        context_(context),
        solver_(solver),
        encoding_(context, question.form, question.lhs) {}

  Proof run() {
    z3::expr all = context_.bool_val(true);
    for (const auto& [map, forms] : {std::pair{&question_.lhs, &question_.lhs_forms},
                                     {&question_.rhs, &question_.rhs_forms}}) {
      for (std::size_t i = 0; i < forms->size(); ++i)
        all = all && is_identity(value(map->results[i]), encoding_.of((*forms)[i]));
    }
    require(all, "sums");
    return verdict_;
  }

 private:
  z3::expr is_identity(const z3::expr& a, const z3::expr& b) const {
    return is_linear_ ? a == b : multiplied_out(a - b) == 0;
  }

  void require(const z3::expr& claim, std::string_view name) {
    const Proof proof = solver_.prove(claim, name);
    if (proof != Proof::proved && verdict_ != Proof::refuted) verdict_ = proof;
  }

  // The tree's own value, with each quotient below it replaced by one that has been checked.
  z3::expr value(const Expr& expr) {
    if (expr.is(Kind::constant)) return context_.int_val(expr.value());
    if (expr.is_leaf())
      return encoding_.variables()[static_cast<int>(question_.lhs.column_of(expr))];
    const z3::expr a = value(expr.lhs());
    const z3::expr b = value(expr.rhs());
    if (expr.is(Kind::add)) return a + b;
    if (expr.is(Kind::mul)) return a * b;
    const z3::expr q = checked_quotient(expr.is(Kind::ceildiv) ? a + b - 1 : a, b);
    return expr.is(Kind::mod) ? a - b * q : q;
  }

  z3::expr checked_quotient(const z3::expr& dividend, const z3::expr& divisor) {
    const NormalForm::Division& step = question_.form.divisions().at(next_++);
    const z3::expr whole = encoding_.of(step.whole);
    z3::expr q = step.rest ? whole + encoding_.monomial(*step.rest) : whole;
    if (is_linear_) {
      const z3::expr given = step.rest ? encoding_.bounds(*step.rest) : context_.bool_val(true);
      require(z3::implies(given, smt::is_quotient(q, dividend, divisor)), "division");
      return q;
    }
    // With products, what is checked are the premises of L1 and L2, which unlike that stay linear.
    const z3::expr left_over = dividend - divisor * whole;
    if (!step.rest) {
      const z3::expr remainder = multiplied_out(left_over);
      const z3::expr size = multiplied_out(divisor);
      require(z3::implies(size > 0, remainder >= 0 && remainder < size), "division");
      return q;
    }
    const Monomial& rest = question_.form.monomials()[*step.rest];
    const z3::expr common = smt::number(context_, step.common);
    const z3::expr dropped = multiplied_out(left_over - common * encoding_.of(rest.dividend));
    require(is_identity(divisor, common * encoding_.of(rest.divisor)) && dropped >= 0 &&
                dropped < common,
            "division");
    return q;
  }

  const Question& question_;
  z3::context& context_;
  smt::Solver& solver_;
  FormEncoding encoding_;
  bool is_linear_ = std::ranges::all_of(question_.lhs.results, is_pure) &&
                    std::ranges::all_of(question_.rhs.results, is_pure);
  std::size_t next_ = 0;
  Proof verdict_ = Proof::proved;
};

}  // namespace

Proof certify_forms(const Question& question, z3::context& context, smt::Solver& solver) {
  return Checker(question, context, solver).run();
}

}  // namespace assay::affine
