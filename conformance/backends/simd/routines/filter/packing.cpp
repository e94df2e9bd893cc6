#include "conformance/backends/simd/routines/filter/packing.h"

namespace assay::simd {

LiveAxis::LiveAxis(const adapter::Axis& axis) : extent(axis.size) {
  const std::ptrdiff_t travel = (axis.outputs - 1) * axis.stride;
  const std::ptrdiff_t least =
      divide_up(std::max<std::ptrdiff_t>(axis.padding - travel, 0), axis.dilation);
  const std::ptrdiff_t end =
      std::min(axis.taps, divide_up(axis.size + axis.padding, axis.dilation));
  if (least >= end) return;
  first = least;
  taps = end - least;
  if (taps > 1) dilation = axis.dilation;
  const std::ptrdiff_t position = first * axis.dilation - axis.padding;
  border = std::max<std::ptrdiff_t>(-position, 0);
  start = border + position;
  extent = std::max(border + axis.size, start + travel + (taps - 1) * dilation + 1);
}

Image image_for(const adapter::Window& window, const Filter& filter) {
  const LiveAxis rows(window.rows);
  const LiveAxis columns(window.columns);
  const std::ptrdiff_t pitch = columns.extent * window.channels;
  // For the last vector, and for the partner of an odd tap.
  const std::ptrdiff_t spare = vector_lanes() + columns.dilation * window.channels;
  return {.batch = window.batch,
          .rows = window.rows.size,
          .row_size = window.columns.size * window.channels,
          .pitch = pitch,
          .origin = rows.border * pitch + columns.border * window.channels,
          .zero = static_cast<std::int16_t>(filter.x_zero),
          .lanes = Aligned<std::int16_t>(rows.extent * pitch + spare)};
}

Panels blank_panels(std::ptrdiff_t count, std::ptrdiff_t pairs, std::ptrdiff_t lanes) {
  const std::ptrdiff_t size = (kWeights + pairs) * lanes;
  return {count, size, Aligned<std::int32_t>(count * size)};
}

void set_channel(std::int32_t* lane, std::ptrdiff_t lanes, const Filter& filter,
                 std::ptrdiff_t channel) {
  const Multiplier multiplier = filter.multipliers[channel];
  lane[kBias * lanes] = filter.bias ? filter.bias[channel] : 0;
  lane[kLeftShift * lanes] = multiplier.left_shift();
  lane[kMantissa * lanes] = multiplier.mantissa;
  lane[kFirstShift * lanes] = multiplier.first_shift();
  lane[kLastShift * lanes] = multiplier.last_shift();
}

}  // namespace assay::simd
