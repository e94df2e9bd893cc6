#pragma once

#include "reference/core/op.h"

namespace assay::tfl::reshape {

// The second input if it is a vector of i32, and else null.
const Tensor* shape_input(const Case& test);

// From that input, or else the attribute; with its -1.
Shape given_shape(const Case& test);

const OpDescriptor& descriptor();

}  // namespace assay::tfl::reshape
