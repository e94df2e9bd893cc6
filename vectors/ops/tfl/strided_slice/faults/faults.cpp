#include "reference/core/concatenate.h"
#include "vectors/ops/tfl/strided_slice/faults/subjects.h"

namespace assay::tfl::strided_slice {

Faults faults() { return concatenate(index_faults(), mask_faults(), copy_faults()); }

}  // namespace assay::tfl::strided_slice
