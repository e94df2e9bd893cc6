#include "reference/affine/integer.h"

#include <gmpxx.h>

#include <numeric>

namespace assay::affine {

struct Integer::Big {
  static mpz_class of(const Integer& x) { return x.big_ ? x.big_->value : mpz_class(x.small_); }

  static Integer to_integer(const mpz_class& value) {
    if (value.fits_slong_p()) return value.get_si();
    Integer result;
    result.big_ = std::make_shared<const Big>(value);
    return result;
  }

  mpz_class value;
};

Integer Integer::from_decimal(const std::string& digits) {
  return Big::to_integer(mpz_class(digits, 10));
}

std::string Integer::decimal() const {
  return big_ ? big_->value.get_str() : std::to_string(small_);
}

Integer Integer::wide(char operation, const Integer& a, const Integer& b) {
  const mpz_class x = Big::of(a);
  const mpz_class y = Big::of(b);
  if (operation == '+') return Big::to_integer(x + y);
  if (operation == '*') return Big::to_integer(x * y);
  if (operation == '<') return cmp(x, y);
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
  return Big::to_integer(quotient);
}

Integer gcd(const Integer& a, const Integer& b) {
  if (a.big_ || b.big_ || a.small_ == INT64_MIN || b.small_ == INT64_MIN) {
    return Integer::Big::to_integer(mpz_class(gcd(Integer::Big::of(a), Integer::Big::of(b))));
  }
  return std::gcd(a.small_, b.small_);
}

}  // namespace assay::affine
