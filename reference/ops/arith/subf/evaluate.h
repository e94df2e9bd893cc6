#pragma once

#include <optional>

#include "reference/core/op.h"
#include "reference/numeric/rounding.h"

namespace assay::arith::subf {

// The fastmath flags that can change one subtraction.
struct FastMath {
  bool no_nans;
  bool no_infinities;
  bool no_signed_zeros;
};

FastMath fastmath_of(const Case& test);
Rounding rounding_of(const Case& test);

// The Reject or the Unspecified, if the case has no answer.
std::optional<Expectation> verify(const Case& test);

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace);

}  // namespace assay::arith::subf
