#pragma once

#include "vectors/cases/family.h"

namespace assay::tfl::strided_slice {

Families index_families();
Families mask_families();
Families copy_families();
Families fast_path_families();
Families domain_families();

}  // namespace assay::tfl::strided_slice
