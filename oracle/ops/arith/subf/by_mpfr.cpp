// MPFR's own exponent range is far wider than any type's, so it rounds as if there were no limit.
// Its rules for NaN, infinity and the sign of zero are those of the op.
#include <mpfr.h>

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "oracle/formulas/shapes.h"
#include "oracle/opinion/opinion.h"
#include "oracle/ops/arith/subf/formats.h"
#include "oracle/ops/arith/subf/mpfr_codec.h"
#include "oracle/ops/arith/subf/operands.h"
#include "oracle/ops/arith/subf/opinion.h"
#include "oracle/ops/arith/subf/rounding.h"

namespace assay::opinion {
namespace {

using subf::Rounding;

class Real {
 public:
  explicit Real(mpfr_prec_t precision) { mpfr_init2(value_, precision); }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

 private:
  mpfr_t value_;
};

void subtract(mpfr_ptr difference, mpfr_srcptr a, mpfr_srcptr b, Rounding rounding) {
  switch (rounding) {
    // With the single bit of f8E8M0FNU, MPFR breaks a tie away from zero, as that type wants.
    case Rounding::to_nearest_even: mpfr_sub(difference, a, b, MPFR_RNDN); break;
    case Rounding::downward: mpfr_sub(difference, a, b, MPFR_RNDD); break;
    case Rounding::upward: mpfr_sub(difference, a, b, MPFR_RNDU); break;
    case Rounding::toward_zero: mpfr_sub(difference, a, b, MPFR_RNDZ); break;
    case Rounding::to_nearest_away: {
      // MPFR has no such mode. After truncation, one more bit is set just from the midpoint on.
      Real longer(mpfr_get_prec(difference) + 1);
      mpfr_sub(longer.get(), a, b, MPFR_RNDZ);
      mpfr_set(difference, longer.get(), MPFR_RNDA);
      break;
    }
  }
}

}  // namespace

Opinion subf_by_mpfr(const Operand& a, const Operand& b, std::string_view rounding) {
  if (const auto refusal = subf::refusal(a, b, rounding)) return *refusal;
  const Rounding mode = *subf::find_rounding(rounding);
  subf::MpfrCodec codec(*subf::find_format(a.type));
  Real left(codec.precision());
  Real right(codec.precision());
  Real difference(codec.precision());
  Output result = subf::zeros_like(a);
  const std::size_t count = lane_count(a.shape);
  for (std::size_t lane = 0; lane < count; ++lane) {
    codec.decode(subf::code_at(a, lane), left.get());
    codec.decode(subf::code_at(b, lane), right.get());
    subtract(difference.get(), left.get(), right.get(), mode);
    const subf::Code code = codec.encode(difference.get(), mode);
    std::memcpy(&result.data[lane * a.element_size], &code, a.element_size);
  }
  return computed(std::move(result));
}

}  // namespace assay::opinion
