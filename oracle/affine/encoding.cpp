#include "oracle/affine/encoding.h"

#include <utility>

#include "reference/core/text.h"

namespace assay::affine {
namespace {

z3::expr is_inside(const Map& set, const z3::expr_vector& values) {
  z3::expr inside = values.ctx().bool_val(true);
  for (int i = 0; std::cmp_less(i, values.size()); ++i)
    inside = inside && (set.is_equality[i] ? values[i] == 0 : values[i] >= 0);
  return inside;
}

}  // namespace

z3::expr_vector variables_of(z3::context& context, const Map& space) {
  z3::expr_vector variables(context);
  for (std::size_t i = 0; i < space.variables(); ++i)
    variables.push_back(context.int_const(to_text(space.variable(i)).c_str()));
  return variables;
}

z3::expr encode(const Expr& expr, const Map& space, const z3::expr_vector& variables,
                z3::expr& defined) {
  if (expr.is(Kind::constant)) return variables.ctx().int_val(expr.value());
  if (expr.is_leaf()) return variables[static_cast<int>(space.column_of(expr))];
  const z3::expr a = encode(expr.lhs(), space, variables, defined);
  const z3::expr b = encode(expr.rhs(), space, variables, defined);
  if (expr.is(Kind::add)) return a + b;
  if (expr.is(Kind::mul)) return a * b;
  if (!expr.rhs().is(Kind::constant) || expr.rhs().value() <= 0) defined = defined && b > 0;
  if (expr.is(Kind::floordiv)) return a / b;
  return expr.is(Kind::ceildiv) ? -(-a / b) : z3::mod(a, b);
}

z3::expr multiplied_out(const z3::expr& term) {
  z3::params options(term.ctx());
  options.set("som", true);
  options.set("som_blowup", 10000U);
  return term.simplify(options);
}

z3::expr agree(const Map& lhs, const z3::expr_vector& left, const Map& rhs,
               const z3::expr_vector& right) {
  if (lhs.is_set) return is_inside(lhs, left) == is_inside(rhs, right);
  z3::expr all = left.ctx().bool_val(true);
  for (int i = 0; std::cmp_less(i, left.size()); ++i) all = all && left[i] == right[i];
  return all;
}

FormEncoding::FormEncoding(z3::context& context, const NormalForm& form, const Map& space)
    : form_(form), variables_(variables_of(context, space)), monomials_(context) {
  monomials_.push_back(context.int_val(1));
  for (const z3::expr& variable : variables_) monomials_.push_back(variable);
  for (std::size_t index = monomials_.size(); index < form.monomials().size(); ++index) {
    const std::vector<std::size_t>& factors = form.monomials()[index].factors;
    z3::expr value =
        factors.empty() ? context.int_const(text("q", index).c_str()) : monomial(factors[0]);
    for (std::size_t i = 1; i < factors.size(); ++i) value = value * monomial(factors[i]);
    monomials_.push_back(value);
  }
}

z3::expr FormEncoding::of(const Polynomial& polynomial) const {
  z3::expr_vector terms(monomials_.ctx());
  for (const Term& term : polynomial) {
    const z3::expr coefficient = smt::number(terms.ctx(), term.coefficient);
    terms.push_back(term.monomial == 0 ? coefficient : coefficient * monomial(term.monomial));
  }
  if (terms.size() > 1) return z3::sum(terms);
  return terms.empty() ? terms.ctx().int_val(0) : terms[0];
}

z3::expr_vector FormEncoding::of(const std::vector<Polynomial>& polynomials) const {
  z3::expr_vector values(monomials_.ctx());
  for (const Polynomial& polynomial : polynomials) values.push_back(of(polynomial));
  return values;
}

z3::expr FormEncoding::bounds(std::size_t quotient) const {
  const Monomial& definition = form_.monomials()[quotient];
  return smt::is_quotient(monomial(quotient), of(definition.dividend), of(definition.divisor));
}

}  // namespace assay::affine
