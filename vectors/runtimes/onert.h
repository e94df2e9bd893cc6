// Predicts the wrong answers of Samsung ONE's runtime.
#pragma once

#include "reference/patterns/weighted_sum.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/runtimes/prediction.h"

namespace assay::runtimes::onert {

bool slice(const Case& valid, const Computed& got);
bool reshape(const Case& valid, const Computed& got);

// A broadcast in which an extent of 1 meets one of 0.
bool empty_broadcast(const Case& valid, const Computed& got);

// ARG_MAX or ARG_MIN of i8.
bool unsigned_position(const Case& valid, const Computed& got);
bool gather_without_batches(const Case& valid, const Computed& got);
// BROADCAST_TO takes the halves of its i64 extents for as many extents.
bool broadcast_to_halves(const Case& valid, const Computed& got);

// In 8 bits, with multipliers that may be below 2^-32.
bool add(const Case& valid, const Computed& got);
bool sub(const Case& valid, const Computed& got);
// The same for either convolution. CONV_2D also takes no notice of groups.
bool convolution(const Case& valid, const Computed& got);

// A pool keeps its leading padding in 8 bits.
bool has_wide_padding(const Case& valid);
bool average_pool(const Case& valid, const Computed& got);

// Under VALID, the dilated filter passes x by more than a stride, so the count of outputs is the
// quotient of a negative number. The runtime takes that number for unsigned.
bool has_oversized_filter(const int8::Window& window);
bool wrapped_shape(const int8::Window& window, Shape right, const Case& valid, const Computed& got);

}  // namespace assay::runtimes::onert
