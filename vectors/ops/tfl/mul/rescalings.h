#pragma once

#include "vectors/cases/int8/rescalings.h"

namespace assay::tfl::mul {

int8::Rescalings rescalings(const Case& valid);

}  // namespace assay::tfl::mul
