// What the plans of both kernels are made of.
#pragma once

#include "conformance/backends/adapter/window.h"
#include "conformance/backends/simd/routines/filter/filter.h"
#include "conformance/backends/simd/routines/filter/kernels.h"

namespace assay::simd {

// An axis without the outer taps that fall in the padding for every output. The border is then
// never wider than x, however large the dilation.
struct LiveAxis {
  explicit LiveAxis(const adapter::Axis& axis);

  std::ptrdiff_t first = 0;  // the tap
  std::ptrdiff_t taps = 0;   // may be 0
  std::ptrdiff_t dilation = 1;
  std::ptrdiff_t border = 0;  // before x
  std::ptrdiff_t start = 0;   // of the first window, counted from that of the border
  std::ptrdiff_t extent;      // with both borders
};

Image image_for(const adapter::Window& window, const Filter& filter);

Panels blank_panels(std::ptrdiff_t count, std::ptrdiff_t pairs, std::ptrdiff_t lanes);

// Sets a panel's bias and multiplier in one lane, whose vectors lie `lanes` apart.
void set_channel(std::int32_t* lane, std::ptrdiff_t lanes, const Filter& filter,
                 std::ptrdiff_t channel);

// Of weights number `first` and the next, of `count` that lie `step` apart. An odd one gets a 0.
inline std::int32_t pair_of(const std::int8_t* weights, std::ptrdiff_t step, std::ptrdiff_t first,
                            std::ptrdiff_t count, std::int32_t zero = 0) {
  const std::int32_t high = first + 1 < count ? (weights[(first + 1) * step] - zero) << 16 : 0;
  return ((weights[first * step] - zero) & 0xffff) | high;
}

inline std::ptrdiff_t divide_up(std::ptrdiff_t a, std::ptrdiff_t b) { return (a + b - 1) / b; }

template <typename Plan>
adapter::Kernel kernel_for(Plan plan, void (*run)(const Plan&, const std::int8_t*, std::int8_t*)) {
  return [run, kept = std::make_shared<Plan>(std::move(plan))](const adapter::Buffers& at) {
    run(*kept, static_cast<const std::int8_t*>(at.a), static_cast<std::int8_t*>(at.y));
  };
}

}  // namespace assay::simd
