// A plain kernel in 64 bits, for the layers that the vector kernels cannot take.
#pragma once

#include "conformance/backends/adapter/window.h"
#include "conformance/backends/simd/routines/filter/filter.h"

namespace assay::simd {

// How far apart the weights of two output channels lie, and those of two taps. A tap has a weight
// for each of `inputs` neighbouring channels of x.
struct WeightSteps {
  std::ptrdiff_t channel;
  std::ptrdiff_t tap;
  std::ptrdiff_t inputs;
};

// Whether no x can take a sum out of 32 bits, and the padded copy of x is of a sane size.
bool suits_vectors(const adapter::Window& window, const Filter& filter, WeightSteps steps);

adapter::Kernel wide_kernel(const adapter::Window& window, const Filter& filter, WeightSteps steps);

}  // namespace assay::simd
