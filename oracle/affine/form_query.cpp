#include "oracle/affine/form_query.h"

#include <algorithm>

namespace assay::affine {
namespace {

constexpr std::size_t kMostPairedQuotients = 8;

// The quotients that these polynomials rest on. The others would just slow Z3 down.
std::vector<std::size_t> quotients_in(const NormalForm& form,
                                      const std::vector<Polynomial>& polynomials) {
  const std::vector<Monomial>& monomials = form.monomials();
  std::vector<bool> used(monomials.size());
  const auto use = [&](const Polynomial& polynomial) {
    for (const Term& term : polynomial) used[term.monomial] = true;
  };
  std::ranges::for_each(polynomials, use);
  std::ranges::for_each(form.conditions(), use);
  std::vector<std::size_t> quotients;
  for (std::size_t index = monomials.size(); index-- > 0;) {
    if (!used[index]) continue;
    for (const std::size_t factor : monomials[index].factors) used[factor] = true;
    use(monomials[index].dividend);
    use(monomials[index].divisor);
    if (monomials[index].is_quotient()) quotients.push_back(index);
  }
  return quotients;
}

std::vector<Polynomial> subjects_of(const Question& question) {
  std::vector<Polynomial> subjects = question.lhs_forms;
  for (std::size_t i = 0; i < question.rhs_forms.size(); ++i) {
    if (question.lhs.is_set) {
      subjects.push_back(question.rhs_forms[i]);
    } else {
      subjects[i] = plus_multiple(subjects[i], -1, question.rhs_forms[i]);
    }
  }
  return subjects;
}

}  // namespace

z3::expr pose(const Question& question, const FormEncoding& encoding, Hints hints,
              smt::Solver& solver) {
  const NormalForm& form = question.form;
  const auto hint = [&](const z3::expr& factor) {
    for (const Polynomial& divisor : form.conditions()) {
      solver.assume(z3::implies(factor >= 0, multiplied_out(encoding.of(divisor) * factor) >= 0));
    }
  };
  const auto hint_sign = [&](const z3::expr& value) {
    hint(value - 1);
    hint(-value - 1);
  };
  // Two quotients may be one number in other words, one apart if one is a ceiling, or a divisor
  // apart.
  const auto relate = [&](const z3::expr& q, const z3::expr& other) {
    for (int gap = 0; gap <= 2; ++gap) hint(q - other - gap);
    for (const Polynomial& divisor : form.conditions()) {
      hint(multiplied_out(q - encoding.of(divisor) * (other + 1)));
      hint(multiplied_out(encoding.of(divisor) * other - 1 - q));
    }
  };
  const std::vector<Polynomial> subjects = subjects_of(question);
  const std::vector<std::size_t> quotients = quotients_in(form, subjects);
  for (const Polynomial& divisor : form.conditions()) solver.assume(encoding.of(divisor) > 0);
  for (const z3::expr& value : encoding.of(subjects)) hint_sign(value);
  for (const std::size_t index : quotients) {
    const Monomial& quotient = form.monomials()[index];
    const z3::expr q = encoding.monomial(index);
    const z3::expr divisor = encoding.of(quotient.divisor);
    const z3::expr remainder = multiplied_out(encoding.of(quotient.dividend) - divisor * q);
    solver.assume(remainder >= 0 && remainder < divisor);
    if (!constant_of(quotient.divisor)) hint_sign(q);
    if (hints == Hints::few && !constant_of(quotient.divisor)) continue;
    hint(remainder);
    hint(divisor - 1 - remainder);
    if (hints == Hints::few || quotients.size() > kMostPairedQuotients) continue;
    for (const std::size_t other : quotients) {
      if (other != index) relate(q, encoding.monomial(other));
    }
  }
  const z3::expr_vector left = encoding.of(question.lhs_forms);
  return agree(question.lhs, left, question.rhs, encoding.of(question.rhs_forms));
}

}  // namespace assay::affine
