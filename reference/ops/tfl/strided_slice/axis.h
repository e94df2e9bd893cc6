// Which elements one entry takes from an axis. W is signed and at least 64 bits wide.
#pragma once

#include "reference/numeric/word.h"

namespace assay::tfl::strided_slice {

template <Word W>
constexpr W wrap(W index, W extent) {
  return select(index < W(0), index + extent, index);
}

// Where a range can begin and end: 0 and d going forward, d - 1 and -1 going backward.
template <Word W>
constexpr W first_position(W extent, W stride) {
  return select(W(0) < stride, W(0), extent - W(1));
}

template <Word W>
constexpr W last_position(W extent, W stride) {
  return select(W(0) < stride, extent, W(-1));
}

template <Word W>
constexpr W range_position(W index, W extent, W stride) {
  const W low = select(W(0) < stride, W(0), W(-1));
  return clamp(wrap(index, extent), low, low + extent);
}

// max(0, ceil((stop - start) / stride)). Only non-negative numbers are divided.
template <Word W>
constexpr W range_length(W start, W stop, W stride) {
  const W distance = select(W(0) < stride, stop - start, start - stop);
  const W step = select(W(0) < stride, stride, W(0) - stride);
  return (select(W(0) < distance, distance, W(0)) + step - W(1)) / step;
}

}  // namespace assay::tfl::strided_slice
