// Which elements one entry takes from an axis. W is signed and at least 64 bits wide.
#pragma once

#include "reference/numeric/word.h"

namespace assay::slicing {

template <Wordlike W>
constexpr W wrap(W index, W extent) {
  return select(index < W(0), index + extent, index);
}

// Where a range can begin and end: 0 and d going forward, d - 1 and -1 going backward.
template <Wordlike W>
constexpr W first_position(W extent, W stride) {
  return select(W(0) < stride, W(0), extent - W(1));
}

template <Wordlike W>
constexpr W last_position(W extent, W stride) {
  return select(W(0) < stride, extent, W(-1));
}

template <Wordlike W>
constexpr W range_position(W index, W extent, W stride) {
  const W low = select(W(0) < stride, W(0), W(-1));
  return clamp(wrap(index, extent), low, low + extent);
}

// max(0, ceil((stop - start) / stride)). Only non-negative numbers are divided.
template <Wordlike W>
constexpr W range_length(W start, W stop, W stride) {
  const W distance = select(W(0) < stride, stop - start, start - stop);
  const W step = select(W(0) < stride, stride, W(0) - stride);
  return (select(W(0) < distance, distance, W(0)) + step - W(1)) / step;
}

template <Wordlike W>
struct Range {
  W start;
  W stop;
  W length;
};

template <Wordlike W, typename Condition>
constexpr Range<W> resolve_range(W extent, W begin, W end, W stride, Condition begin_masked,
                                 Condition end_masked, Condition offset) {
  const W start =
      select(begin_masked, first_position(extent, stride), range_position(begin, extent, stride));
  const W plain_stop =
      select(end_masked, last_position(extent, stride), range_position(end, extent, stride));
  const W stop = select(offset, start + end, plain_stop);
  return {start, stop, range_length(start, stop, stride)};
}

template <Wordlike W>
constexpr auto offset_is_defined(W stop, W extent, W stride) {
  return !(stop < W(0)) && stop < select(W(0) < stride, extent + W(1), extent);
}

}  // namespace assay::slicing
