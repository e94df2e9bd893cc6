#include "fuzz/ops/tfl/strided_slice/faults/subjects.h"

namespace assay::tfl::strided_slice {

Faults faults() {
  Faults all;
  for (const Faults& group : {index_faults(), mask_faults(), copy_faults()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace assay::tfl::strided_slice
