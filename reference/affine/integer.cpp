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

Integer Integer::big_sum(const Integer& a, const Integer& b) {
  return Big::to_integer(Big::of(a) + Big::of(b));
}

Integer Integer::big_product(const Integer& a, const Integer& b) {
  return Big::to_integer(Big::of(a) * Big::of(b));
}

Integer Integer::big_floor_div(const Integer& a, const Integer& b) {
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), Big::of(a).get_mpz_t(), Big::of(b).get_mpz_t());
  return Big::to_integer(quotient);
}

int Integer::big_compare(const Integer& a, const Integer& b) { return cmp(Big::of(a), Big::of(b)); }

Integer gcd(const Integer& a, const Integer& b) {
  if (a.big_ || b.big_ || a.small_ == INT64_MIN || b.small_ == INT64_MIN) {
    return Integer::Big::to_integer(mpz_class(gcd(Integer::Big::of(a), Integer::Big::of(b))));
  }
  return std::gcd(a.small_, b.small_);
}

}  // namespace assay::affine
