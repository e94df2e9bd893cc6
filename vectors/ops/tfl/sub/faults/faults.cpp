#include "reference/core/concatenate.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {

Faults faults() {
  return concatenate(parameter_faults(), rounding_faults(), saturation_faults(),
                     power_of_two_faults(), plain_value_faults(), broadcast_faults(),
                     loop_faults());
}

}  // namespace assay::tfl::sub
