// The faults that ADD and MUL share.
#pragma once

#include "vectors/cases/int8/faults/kinds.h"

namespace assay::int8 {

Catalogue binary_faults(std::string_view prefix, bool shifts_left, std::string_view step);

}  // namespace assay::int8
