#include "vectors/format/decimal.h"

#include <gmpxx.h>
#include <mpfr.h>

#include <algorithm>
#include <memory>

namespace assay {
namespace {

// More than any format has, so that cutting here and noting what was lost rounds nothing.
constexpr int kPrecision = 120;
constexpr long kBeyondAnyFormat = 1 << 20;

BinaryNumber binary_number(mpfr_srcptr cut, bool inexact) {
  const bool negative = mpfr_signbit(cut) != 0;
  if (mpfr_zero_p(cut) != 0) return {negative, 0, 0};
  mpz_class integer;
  const long exponent = mpfr_get_z_2exp(integer.get_mpz_t(), cut);
  Bits significand = 0;
  mpz_export(&significand, nullptr, -1, 1, 0, 0, integer.get_mpz_t());
  return {negative, significand | (inexact ? 1 : 0),
          static_cast<int>(std::clamp(exponent, -kBeyondAnyFormat, kBeyondAnyFormat))};
}

}  // namespace

std::optional<Bits> parse_float(const std::string& text, const FloatFormat& format) {
  // "0x3f800000" is far more likely bits in the wrong list than the integer 1065353216.
  const bool looks_like_bits = text.find_first_of("xX") != std::string::npos &&
                               text.find_first_of("pP") == std::string::npos;
  if (text.empty() || looks_like_bits) return std::nullopt;

  __mpfr_struct storage;
  mpfr_init2(&storage, kPrecision);
  const std::unique_ptr<__mpfr_struct, void (*)(mpfr_ptr)> number(&storage, mpfr_clear);
  char* end = nullptr;
  const bool inexact = mpfr_strtofr(number.get(), text.c_str(), &end, 0, MPFR_RNDZ) != 0;
  if (end != text.c_str() + text.size()) return std::nullopt;

  if (mpfr_nan_p(number.get()) != 0) return format.canonical_nan();
  if (mpfr_inf_p(number.get()) == 0) {
    return nearest_code(format, binary_number(number.get(), inexact));
  }
  if (!format.infinity()) return std::nullopt;
  return *format.infinity() | (mpfr_signbit(number.get()) != 0 ? format.sign_mask() : 0);
}

}  // namespace assay
