#include "fuzz/affine/traits.h"

namespace assay::affine::simplify {

Traits traits() { return map_traits(); }

}  // namespace assay::affine::simplify
