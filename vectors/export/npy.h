#pragma once

#include <string>

#include "reference/core/tensor.h"

namespace assay {

// NumPy's format 1.0. A type that NumPy lacks is written as the bits of its lanes.
std::string to_npy(const Tensor& tensor);

}  // namespace assay
