#include "conformance/backends/simd/routines/sums/layout.h"

namespace assay::simd {

LiveAxis::LiveAxis(const adapter::Axis& axis) : extent(axis.size) {
  const auto taps_before = [&](std::ptrdiff_t position) {
    return divide_up(std::max<std::ptrdiff_t>(position, 0), axis.dilation);
  };
  const std::ptrdiff_t travel = (axis.outputs - 1) * axis.stride;
  const std::ptrdiff_t least = taps_before(axis.padding - travel);
  const std::ptrdiff_t end = std::min(axis.taps, taps_before(axis.size + axis.padding));
  if (least >= end) return;
  first = least;
  taps = end - least;
  if (taps > 1) dilation = axis.dilation;
  const std::ptrdiff_t position = first * axis.dilation - axis.padding;
  border = std::max<std::ptrdiff_t>(-position, 0);
  start = border + position;
  extent = std::max(border + axis.size, start + travel + (taps - 1) * dilation + 1);
}

Image image_for(const adapter::Window& window, const Terms& terms, std::ptrdiff_t repeats) {
  const LiveAxis rows(window.rows);
  const LiveAxis columns(window.columns);
  const std::ptrdiff_t pitch = columns.extent * window.channels * repeats;
  const std::ptrdiff_t merged = columns.extent == window.columns.size ? window.rows.size : 1;
  return {.rows = window.rows.size / merged,
          .row_size = merged * window.columns.size * window.channels,
          .repeats = repeats,
          .pitch = pitch,
          .origin = rows.border * pitch + columns.border * window.channels * repeats,
          .size = rows.extent * pitch,
          .offset = terms.offset,
          .border = terms.border};
}

std::ptrdiff_t Scratch::reserve(std::ptrdiff_t bytes) {
  const std::ptrdiff_t slack =
      std::max<std::ptrdiff_t>(kKernelSlack, kFinisherSlack * sizeof(double));
  return std::exchange(size_, round_up(size_ + bytes + slack, 64));
}

void Scratch::grow() const {
  thread_local Aligned<std::byte> owner;
  owner = Aligned<std::byte>(size_);
  shared_ = {owner.data(), static_cast<std::size_t>(size_)};
}

}  // namespace assay::simd
