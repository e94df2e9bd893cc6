#pragma once

#include <string>

#include "reference/core/attributes.h"
#include "reference/core/shape.h"

namespace assay::frame {

// How many lanes apart neighbours on each axis are. The shape is not empty of elements.
Integers row_major_steps(const Shape& shape);

// The affine map from an index to first + steps[0] * d0 + steps[1] * d1 + ...
std::string address_map(const Integers& steps, std::int64_t first);

}  // namespace assay::frame
