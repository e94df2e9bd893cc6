#include "conformance/backends/simd/routines/filter/depthwise.h"

#include <numeric>

#include "conformance/backends/simd/routines/filter/packing.h"
#include "conformance/backends/simd/routines/filter/wide.h"

namespace assay::simd {
namespace {

// How a row of pairs is laid out.
struct Layout {
  std::vector<DepthwisePlan::Strip> strips;
  std::vector<std::ptrdiff_t> taps;  // where each horizontal pair of taps starts
  std::ptrdiff_t pitch = 0;
};

// Pairs of taps that lie a whole number of strides apart read one strip, from different pixels.
Layout layout_of(const adapter::Window& window, std::ptrdiff_t outputs) {
  const LiveAxis columns(window.columns);
  const std::ptrdiff_t lanes = vector_lanes();
  const std::ptrdiff_t pairs = divide_up(columns.taps, 2);
  const std::ptrdiff_t distance = 2 * columns.dilation;
  const std::ptrdiff_t phases = window.columns.stride / std::gcd(window.columns.stride, distance);
  const std::ptrdiff_t shift = phases * distance / window.columns.stride;
  Layout layout;
  for (std::ptrdiff_t phase = 0; phase < std::min(phases, pairs); ++phase) {
    const std::ptrdiff_t pixels = window.columns.outputs + (pairs - 1 - phase) / phases * shift;
    layout.strips.push_back(
        {(columns.start + phase * distance) * window.channels, layout.pitch, pixels});
    layout.pitch += (divide_up(pixels * outputs, lanes) + 1) * lanes;
  }
  for (std::ptrdiff_t pair = 0; pair < pairs; ++pair)
    layout.taps.push_back(layout.strips[pair % phases].to + pair / phases * shift * outputs);
  return layout;
}

// As many panels as it takes for a vector to start with the first channel again, or for a row.
Panels depthwise_panels(const adapter::Window& window, const Filter& filter) {
  const LiveAxis rows(window.rows);
  const LiveAxis columns(window.columns);
  const std::ptrdiff_t lanes = vector_lanes();
  const std::ptrdiff_t outputs = std::ssize(filter.multipliers);
  const std::ptrdiff_t period =
      std::min(std::lcm(outputs, lanes), window.columns.outputs * outputs);
  Panels panels =
      blank_panels(divide_up(period, lanes), rows.taps * divide_up(columns.taps, 2), lanes);
  for (std::ptrdiff_t place = 0; place < period; ++place) {
    const std::ptrdiff_t channel = place % outputs;
    std::int32_t* lane = panels.lanes.data() + place / lanes * panels.size + place % lanes;
    set_channel(lane, lanes, filter, channel);
    std::ptrdiff_t index = kWeights;
    for (std::ptrdiff_t i = rows.first; i < rows.first + rows.taps; ++i) {
      const std::int8_t* weights =
          filter.weights + (i * window.columns.taps + columns.first) * outputs + channel;
      for (std::ptrdiff_t j = 0; j < columns.taps; j += 2)
        lane[index++ * lanes] = pair_of(weights, outputs, j, columns.taps);
    }
  }
  return panels;
}

}  // namespace

adapter::Kernel depthwise_kernel(const adapter::Window& window, std::ptrdiff_t multiplier,
                                 const Filter& filter) {
  const LiveAxis rows(window.rows);
  const std::ptrdiff_t outputs = window.channels * multiplier;
  const WeightSteps steps{.channel = 1, .tap = outputs, .inputs = 1};
  if (!suits_vectors(window, filter, steps)) return wide_kernel(window, filter, steps);
  const Layout layout = layout_of(window, outputs);
  std::vector<std::ptrdiff_t> taps;
  for (std::ptrdiff_t i = 0; i < rows.taps; ++i) {
    for (const std::ptrdiff_t tap : layout.taps)
      taps.push_back((rows.start + i * rows.dilation) * layout.pitch + tap);
  }
  return kernel_for<DepthwisePlan>({.image = image_for(window, filter),
                                    .panels = depthwise_panels(window, filter),
                                    .range = filter.range,
                                    .channels = window.channels,
                                    .multiplier = multiplier,
                                    .pixel_step = window.columns.stride * window.channels,
                                    .tap_step = LiveAxis(window.columns).dilation * window.channels,
                                    .strips = layout.strips,
                                    .pitch = layout.pitch,
                                    .pairs = Aligned<std::int32_t>(rows.extent * layout.pitch),
                                    .taps = std::move(taps),
                                    .row_step = window.rows.stride * layout.pitch,
                                    .result_rows = window.rows.outputs,
                                    .result_row_size = window.columns.outputs * outputs},
                                   run_depthwise);
}

}  // namespace assay::simd
