#pragma once

#include "vectors/cases/traits.h"

namespace assay::vector::extractelement {

Traits traits();

}  // namespace assay::vector::extractelement
