// The kernels of the ops that have weights, and the plans that they follow.
//
// Each first widens x to 16 bits and takes its zero point off, inside a border of zeros. So padding
// needs no code, and a vector may be read past the end of a row. Two neighbouring 16-bit numbers
// are a pair, and one instruction multiplies a vector of pairs and sums each. Products of bytes
// would go twice as fast, but x86 saturates their sums.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <vector>

#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

// The 32-bit lanes of a vector, on the instruction set in use.
std::ptrdiff_t vector_lanes();

// Zeroed, and aligned to a cache line.
template <typename T>
class Aligned {
 public:
  explicit Aligned(std::ptrdiff_t count) : items_(new (kAlignment) T[count]()) {}

  T* data() const { return items_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Release {
    void operator()(T* items) const { operator delete[](items, kAlignment); }
  };

  std::unique_ptr<T, Release> items_;
};

// The widened copy of one image of the batch.
struct Image {
  std::ptrdiff_t batch;
  std::ptrdiff_t rows;      // of x
  std::ptrdiff_t row_size;  // of x, in lanes
  std::ptrdiff_t pitch;     // from a row of the copy to the next
  std::ptrdiff_t origin;    // where x starts in the copy
  std::int16_t zero;
  Aligned<std::int16_t> lanes;
};

// A panel has all that a vector of outputs needs: these vectors, then one for each pair of weights.
enum PanelPart { kBias, kLeftShift, kMantissa, kFirstShift, kLastShift, kWeights };

struct Panels {
  std::ptrdiff_t count;
  std::ptrdiff_t size;  // of one, in lanes
  Aligned<std::int32_t> lanes;
};

// A lane is an output channel, and each pair of x goes to all lanes.
struct DensePlan {
  Image image;
  Panels panels;  // group after group
  OutputRange range;
  std::ptrdiff_t groups;
  std::ptrdiff_t group_inputs;
  std::ptrdiff_t group_outputs;
  std::vector<std::ptrdiff_t> windows;  // where that of each output pixel starts in the image
  std::vector<std::ptrdiff_t> runs;     // where a window's stretches of adjacent lanes start
  std::ptrdiff_t run_pairs;
};

// The lanes run along a row of the result, across its pixels, so few channels waste none. The image
// is copied once more, into strips in which a lane has its own pair of horizontal taps.
struct DepthwisePlan {
  // Has every stride-th pixel of a row, which serves each pair of taps with that phase.
  struct Strip {
    std::ptrdiff_t from;  // in a row of the image
    std::ptrdiff_t to;    // in a row of pairs
    std::ptrdiff_t pixels;
  };

  Image image;
  Panels panels;  // they repeat along a row
  OutputRange range;
  std::ptrdiff_t channels;  // of x
  std::ptrdiff_t multiplier;
  std::ptrdiff_t pixel_step;  // in the image, from one window to the next
  std::ptrdiff_t tap_step;    // in the image, within a pair
  std::vector<Strip> strips;
  std::ptrdiff_t pitch;  // from a row of pairs to the next
  Aligned<std::int32_t> pairs;
  std::vector<std::ptrdiff_t> taps;  // in the pairs, for the first lane of the result
  std::ptrdiff_t row_step;           // in the pairs, from a row of the result to the next
  std::ptrdiff_t result_rows;
  std::ptrdiff_t result_row_size;
};

// They write to the plan's copies of x, so a plan serves one thread.
void run_dense(const DensePlan& plan, const std::int8_t* x, std::int8_t* y);
void run_depthwise(const DepthwisePlan& plan, const std::int8_t* x, std::int8_t* y);

}  // namespace assay::simd
