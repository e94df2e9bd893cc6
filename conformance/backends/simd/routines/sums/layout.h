// Where a layer keeps its copy of x and its sums.
#pragma once

#include <functional>

#include "conformance/backends/adapter/window.h"
#include "conformance/backends/simd/routines/sums/terms.h"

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

Image image_for(const adapter::Window& window, const Terms& terms, std::ptrdiff_t repeats);

// So many sums are made before they are handed on, which keeps them in the first cache.
inline constexpr std::ptrdiff_t kBandSums = 4096;

// Takes the sums of whole pixels, and the place of the first among those of the whole batch.
using Sink = std::function<void(const std::byte* sums, std::ptrdiff_t first, std::ptrdiff_t count)>;

// Parts of the memory that all layers of a thread share, so that it stays in the cache.
class Scratch {
 public:
  // Returns the offset of a new part, which is aligned and has slack.
  std::ptrdiff_t reserve(std::ptrdiff_t bytes);
  // Valid until the next call on any Scratch.
  std::byte* memory() const;

 private:
  std::ptrdiff_t size_ = 0;
};

inline std::ptrdiff_t round_up(std::ptrdiff_t count, std::ptrdiff_t unit) {
  return (count + unit - 1) / unit * unit;
}

}  // namespace assay::simd
