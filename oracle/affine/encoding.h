// Expressions and normal forms as Z3 integers.
#pragma once

#include "oracle/affine/question.h"
#include "oracle/smt/solver.h"
#include "reference/affine/print.h"

namespace assay::affine {

z3::expr_vector variables_of(z3::context& context, const Map& space);

// The direct translation, with Z3's own div and mod. `defined` gathers the divisor conditions.
z3::expr encode(const Expr& expr, const Map& space, const z3::expr_vector& variables,
                z3::expr& defined);

// As a sum of monomials, which Z3's linear reasoning can then treat as variables.
z3::expr multiplied_out(const z3::expr& term);

// That two lists of values make the maps, or the sets, agree.
z3::expr agree(const Map& lhs, const z3::expr_vector& left, const Map& rhs,
               const z3::expr_vector& right);

// Each quotient is a variable of its own, tied down only by its bounds.
class FormEncoding {
 public:
  FormEncoding(z3::context& context, const NormalForm& form, const Map& space);

  const z3::expr_vector& variables() const { return variables_; }
  z3::expr monomial(std::size_t index) const { return monomials_[static_cast<int>(index)]; }
  z3::expr of(const Polynomial& polynomial) const;
  z3::expr_vector of(const std::vector<Polynomial>& polynomials) const;
  z3::expr bounds(std::size_t quotient) const;

 private:
  const NormalForm& form_;
  z3::expr_vector variables_;
  z3::expr_vector monomials_;
};

}  // namespace assay::affine
