#pragma once

#include "vectors/cases/int8/rescalings.h"

namespace assay::tfl::add {

int8::Rescalings rescalings(const Case& valid);

}  // namespace assay::tfl::add
