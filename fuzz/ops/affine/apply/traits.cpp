#include "fuzz/affine/traits.h"

namespace assay::affine::apply {

Traits traits() { return map_traits(); }

}  // namespace assay::affine::apply
