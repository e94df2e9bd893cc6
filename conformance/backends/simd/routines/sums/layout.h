// Where a layer keeps its copy of x and its sums.
#pragma once

#include <concepts>
#include <utility>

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

// Takes the sums of whole pixels, the place of the first among those of the batch, and their count.
template <typename T>
concept Sink = std::invocable<T, const std::byte*, std::ptrdiff_t, std::ptrdiff_t>;

// Parts of the memory that all layers of a thread share, so that it stays in the cache.
class Scratch {
 public:
  // Returns the offset of a new part, which is aligned and has slack.
  std::ptrdiff_t reserve(std::ptrdiff_t bytes);
  // Valid until the next call on any Scratch.
  std::byte* memory() const {
    if (std::ssize(shared_) < size_) grow();
    return shared_.data();
  }

 private:
  void grow() const;

  static inline constinit thread_local std::span<std::byte> shared_;
  std::ptrdiff_t size_ = 0;
};

inline std::ptrdiff_t divide_up(std::ptrdiff_t a, std::ptrdiff_t b) { return (a + b - 1) / b; }

inline std::ptrdiff_t round_up(std::ptrdiff_t a, std::ptrdiff_t unit) {
  return divide_up(a, unit) * unit;
}

}  // namespace assay::simd
