#pragma once

#include <vector>

#include "assay/kit.h"

namespace assay::xnnpack {

// The ops with one input that is not constant. The binary ops are in main.cpp.
std::vector<assay_op> layer_ops();

}  // namespace assay::xnnpack
