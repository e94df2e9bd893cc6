#pragma once

#include "reference/core/op.h"

namespace assay::arith::subf {

inline constexpr Rule kTwoInputs{"arith.subf.C1", "There are two inputs and one output"};
inline constexpr Rule kFloatType{"arith.subf.C2", "The operands are floats"};
inline constexpr Rule kSameType{"arith.subf.C3", "a, b and the result have one type"};
inline constexpr Rule kSameShape{"arith.subf.C4", "a and b have one shape"};

inline constexpr Rule kCanonicalOperands{
    "arith.subf.U1", "The leading bit of an f80 is set just when its exponent is not 0"};

}  // namespace assay::arith::subf
