// The faults that the convolutions and FULLY_CONNECTED share.
#pragma once

#include "vectors/cases/int8/faults/kinds.h"

namespace assay::int8 {

Catalogue sum_faults(std::string_view prefix);
// Those, and the ones of a window.
Catalogue convolution_faults(std::string_view prefix);

}  // namespace assay::int8
