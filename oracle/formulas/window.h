// Where the filter of a convolution or a pool lies on an image [B, H, W, C].
#pragma once

#include <cstdint>

#include "oracle/opinion/question.h"
#include "oracle/opinion/refusal.h"

namespace assay::opinion {

// One axis. Every size is within int32, so that no product of two overflows.
struct Slide {
  std::int64_t input = 1;
  std::int64_t filter = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  bool is_padded = false;

  std::int64_t reach() const { return (filter - 1) * dilation + 1; }
  std::int64_t outputs() const;
  // The position of an output's first tap, which is negative in the leading padding.
  std::int64_t start(std::int64_t output) const;
};

struct Window {
  Slide down, across;

  // `image` has rank 4. Dilations are left at 1, since a pool has none.
  static Window over(const Shape& image, std::int64_t filter_h, std::int64_t filter_w,
                     const AttributeLookup& attributes);

  Refusal check() const;

  Shape result_shape(std::int64_t batch, std::int64_t channels) const {
    return {batch, down.outputs(), across.outputs(), channels};
  }
};

}  // namespace assay::opinion
