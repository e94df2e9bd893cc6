#include <algorithm>
#include <iterator>

#include "fuzz/ops/arith/subf/faults/kernel.h"

namespace assay::arith::subf {

Faults faults() {
  Faults all;
  for (const auto group :
       {rounding_faults, special_value_faults, datapath_faults, adapter_faults, loop_faults}) {
    std::ranges::move(group(), std::back_inserter(all));
  }
  return all;
}

}  // namespace assay::arith::subf
