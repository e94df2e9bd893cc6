#include "fuzz/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {

Faults faults() {
  Faults all;
  for (const Faults& group :
       {parameter_faults(), rounding_faults(), saturation_faults(), power_of_two_faults(),
        plain_value_faults(), broadcast_faults(), loop_faults()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace assay::tfl::sub
