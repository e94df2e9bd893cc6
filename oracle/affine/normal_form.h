// A normal form: polynomials over variables and quotients floor(u / c). Equal forms mean equal
// values wherever every divisor is positive. The converse fails, which the prover's later stages
// make up for.
#pragma once

#include <optional>
#include <vector>

#include "reference/affine/expr.h"
#include "reference/affine/integer.h"

namespace assay::affine {

struct Term {
  std::size_t monomial;  // an index into NormalForm::monomials(); 0 is the number 1
  Integer coefficient;
  bool operator==(const Term&) const = default;
};

// By rising monomial, with no zero coefficient.
using Polynomial = std::vector<Term>;

std::optional<Integer> constant_of(const Polynomial& polynomial);
Polynomial plus_multiple(const Polynomial& a, const Integer& factor, const Polynomial& b);

// Monomials 1 to n are the variables. Each later one is a product or a quotient of earlier ones.
struct Monomial {
  bool is_quotient() const { return !divisor.empty(); }
  bool operator==(const Monomial&) const = default;

  std::vector<std::size_t> factors = {};  // of a product: two or more, in order, none a product
  Polynomial dividend = {};
  Polynomial divisor = {};
};

class NormalForm {
 public:
  // How one division was done: dividend = divisor * whole + common * d + (0 to common - 1) and
  // divisor = common * c. `rest` is floor(d / c), or absent if that is zero.
  struct Division {
    Polynomial whole;
    Integer common;
    std::optional<std::size_t> rest;
  };

  // Thrown when products multiply out to too many terms.
  struct TooLarge : std::exception {};

  // With `records`, it keeps each Division, in post-order, for a certificate.
  NormalForm(const Map& space, bool records);

  Polynomial of(const Expr& expr);

  const std::vector<Monomial>& monomials() const { return monomials_; }
  const std::vector<Division>& divisions() const { return divisions_; }
  // The divisors that are not positive constants.
  const std::vector<Polynomial>& conditions() const { return conditions_; }

  // No products and only constant divisors, all the way down.
  bool is_pure(const Polynomial& polynomial) const;

 private:
  std::size_t intern(Monomial monomial);
  std::vector<std::size_t> factors_of(std::size_t monomial) const;
  std::size_t product_of(std::vector<std::size_t> factors);
  Polynomial times(const Polynomial& a, const Polynomial& b);
  Polynomial take_multiples(Polynomial& dividend, const Polynomial& divisor);
  Polynomial quotient(Polynomial dividend, Polynomial divisor);

  const Map& space_;
  bool records_;
  std::vector<Monomial> monomials_;
  std::vector<bool> is_pure_;
  std::vector<Division> divisions_;
  std::vector<Polynomial> conditions_;
};

}  // namespace assay::affine
