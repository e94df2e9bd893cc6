#pragma once

#include "reference/ops/tfl/strided_slice/plan.h"

namespace assay::tfl::strided_slice {

// Core is what TensorFlow, TFLite, TFLite Micro and onert-micro all get right. The labels in the
// source (D1, U2, ...) are those of the op's manual page.
Level level(const Case& valid);

// What makes a case disputed.
bool shrinks_under_begin_mask(const Slice& slice);
bool has_empty_ellipsis(const Slice& slice);
bool has_mask_bit_on_implied_entry(const Slice& slice, const Case& test);

}  // namespace assay::tfl::strided_slice
