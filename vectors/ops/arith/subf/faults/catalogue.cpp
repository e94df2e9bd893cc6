#include "reference/core/concatenate.h"
#include "vectors/ops/arith/subf/faults/kernel.h"

namespace assay::arith::subf {

Faults faults() {
  return concatenate(rounding_faults(), special_value_faults(), datapath_faults(), adapter_faults(),
                     loop_faults());
}

}  // namespace assay::arith::subf
