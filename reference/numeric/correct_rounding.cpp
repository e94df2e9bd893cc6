#include "reference/numeric/correct_rounding.h"

#include <bit>
#include <cstdint>

#include "reference/numeric/float_format.h"

namespace assay {

double value_by_mpfr(MpfrFunction function, double x) {
  // MPFR keeps constants such as pi for each thread, and would leak them at its end.
  struct Cache {
    ~Cache() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
  };
  [[maybe_unused]] thread_local const Cache cache;

  MPFR_DECL_INIT(y, kDouble.fraction_bits + 1);
  mpfr_set_d(y, x, MPFR_RNDN);
  const bool is_exact = function(y, y, MPFR_RNDZ) == 0;
  const auto bits = std::bit_cast<std::uint64_t>(mpfr_get_d(y, MPFR_RNDZ));
  return std::bit_cast<double>(is_exact ? bits : bits | 1);
}

float rounded_to_single(double x) {
  return single_of(*nearest_code(kSingle, *value_of(kDouble, std::bit_cast<std::uint64_t>(x))));
}

}  // namespace assay
