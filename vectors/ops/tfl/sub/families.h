#pragma once

#include "vectors/cases/family.h"

namespace assay::tfl::sub {

Families all_families();

Families rounding_families();
Families quantization_families();
Families plain_value_families();
Families shape_families();
Families fast_path_families();
Families shortcut_families();
Families rare_value_families();
Families domain_families();
Families margin_families();

}  // namespace assay::tfl::sub
