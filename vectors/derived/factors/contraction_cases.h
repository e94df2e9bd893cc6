// Building a layer of a contraction from the values of its factors.
#pragma once

#include "reference/patterns/contraction.h"
#include "vectors/factors/factor.h"

namespace assay::derived {

// The sizes of the op's layer. Its `result` is left empty.
frame::Layer layer_in(const FactorValues& values);

Case built_contraction(Draw& draw, const FactorValues& values);
Case varied_contraction(const Case& valid, const FactorValues& values);

}  // namespace assay::derived
