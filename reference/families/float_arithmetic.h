// What the ops that compute in floating point share: the choices of a profile, and the trace.
#pragma once

#include "reference/core/op.h"
#include "reference/numeric/soft_float.h"

namespace assay {

// The steps of a - b. Under a flushing profile they start from flushed operands.
template <Word W>
constexpr FloatSubtraction<W> subtract_under(const Profile::Choices& choices,
                                             const SoftFloat<W>& arithmetic, W a, W b,
                                             Rounding rounding) {
  if (!choices.flushes_subnormals) return arithmetic.subtract(a, b, rounding);
  FloatSubtraction<W> steps =
      arithmetic.subtract(arithmetic.flush(a), arithmetic.flush(b), rounding);
  steps.result = arithmetic.flush(steps.result);
  return steps;
}

// The NaNs that a lane computed from a and b may hold.
Freedom allowed_nans(const Profile::Choices& choices, const FloatFormat& format, std::size_t lane,
                     Bits a, Bits b);

// Ends in a step named "difference".
void note_subtraction(Trace& trace, const Profile::Choices& choices, ElementType type, Bits a,
                      Bits b, Rounding rounding);

}  // namespace assay
