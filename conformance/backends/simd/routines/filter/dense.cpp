#include "conformance/backends/simd/routines/filter/dense.h"

#include "conformance/backends/simd/routines/filter/packing.h"
#include "conformance/backends/simd/routines/filter/wide.h"

namespace assay::simd {
namespace {

// The stretches in which a window's lanes are adjacent, both in the image and in the weights.
struct Runs {
  std::ptrdiff_t size;
  std::vector<std::ptrdiff_t> in_image;
  std::vector<std::ptrdiff_t> in_weights;
};

Runs runs_of(const adapter::Window& window, std::ptrdiff_t inputs, std::ptrdiff_t pitch) {
  const LiveAxis rows(window.rows);
  const LiveAxis columns(window.columns);
  const bool taps_touch = inputs == window.channels && columns.dilation == 1;
  const std::ptrdiff_t taps = taps_touch ? columns.taps : 1;
  Runs runs{taps * inputs};
  for (std::ptrdiff_t i = 0; i < rows.taps; ++i) {
    for (std::ptrdiff_t j = 0; j < columns.taps; j += taps) {
      runs.in_image.push_back((rows.start + i * rows.dilation) * pitch +
                              (columns.start + j * columns.dilation) * window.channels);
      runs.in_weights.push_back(((rows.first + i) * window.columns.taps + columns.first + j) *
                                inputs);
    }
  }
  return runs;
}

std::vector<std::ptrdiff_t> windows_of(const adapter::Window& window, std::ptrdiff_t pitch) {
  std::vector<std::ptrdiff_t> windows;
  for (std::ptrdiff_t i = 0; i < window.rows.outputs; ++i) {
    for (std::ptrdiff_t j = 0; j < window.columns.outputs; ++j)
      windows.push_back(i * window.rows.stride * pitch +
                        j * window.columns.stride * window.channels);
  }
  return windows;
}

Panels dense_panels(const Filter& filter, std::ptrdiff_t groups, std::ptrdiff_t channel_size,
                    const Runs& runs) {
  const std::ptrdiff_t lanes = vector_lanes();
  const std::ptrdiff_t outputs = std::ssize(filter.multipliers) / groups;
  const std::ptrdiff_t group_panels = divide_up(outputs, lanes);
  Panels panels = blank_panels(groups * group_panels,
                               std::ssize(runs.in_weights) * divide_up(runs.size, 2), lanes);
  for (std::ptrdiff_t channel = 0; channel < groups * outputs; ++channel) {
    const std::ptrdiff_t panel = channel / outputs * group_panels + channel % outputs / lanes;
    std::int32_t* lane = panels.lanes.data() + panel * panels.size + channel % outputs % lanes;
    set_channel(lane, lanes, filter, channel);
    std::ptrdiff_t index = kWeights;
    for (const std::ptrdiff_t run : runs.in_weights) {
      const std::int8_t* weights = filter.weights + channel * channel_size + run;
      for (std::ptrdiff_t i = 0; i < runs.size; i += 2)
        lane[index++ * lanes] = pair_of(weights, 1, i, runs.size, filter.w_zero);
    }
  }
  return panels;
}

}  // namespace

adapter::Kernel dense_kernel(const adapter::Window& window, std::ptrdiff_t groups,
                             const Filter& filter) {
  const std::ptrdiff_t inputs = window.channels / groups;
  const std::ptrdiff_t taps = window.rows.taps * window.columns.taps;
  const WeightSteps steps{.channel = taps * inputs, .tap = inputs, .inputs = inputs};
  if (!suits_vectors(window, filter, steps)) return wide_kernel(window, filter, steps);
  Image image = image_for(window, filter);
  const std::ptrdiff_t pitch = image.pitch;
  const Runs runs = runs_of(window, inputs, pitch);
  return kernel_for<DensePlan>({.image = std::move(image),
                                .panels = dense_panels(filter, groups, steps.channel, runs),
                                .range = filter.range,
                                .groups = groups,
                                .group_inputs = inputs,
                                .group_outputs = std::ssize(filter.multipliers) / groups,
                                .windows = windows_of(window, pitch),
                                .runs = runs.in_image,
                                .run_pairs = divide_up(runs.size, 2)},
                               run_dense);
}

}  // namespace assay::simd
