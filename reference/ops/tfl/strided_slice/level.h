#pragma once

#include "reference/core/op.h"

namespace assay::tfl::strided_slice {

// Core is what TensorFlow, TFLite, TFLite Micro and onert-micro all get right. The labels in the
// source (D1, U2, ...) are those of the op's manual page.
Level level(const Case& valid);

}  // namespace assay::tfl::strided_slice
