#pragma once

#include "vectors/faults/fault.h"

namespace assay::tfl::sub {

Faults parameter_faults();
Faults rounding_faults();
Faults saturation_faults();
Faults power_of_two_faults();
Faults plain_value_faults();
Faults broadcast_faults();
Faults loop_faults();

}  // namespace assay::tfl::sub
