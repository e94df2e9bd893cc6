#include "fuzz/affine/traits.h"

namespace assay::affine::flatten {

Traits traits() { return map_traits(); }

}  // namespace assay::affine::flatten
