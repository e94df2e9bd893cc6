// The weights, bias and scales of a layer, checked.
#pragma once

#include <memory>

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/routines/sums/layout.h"

namespace assay::simd {

inline constexpr const char* kFilterTypes = "i8 i8xi4 i16 i16-b32 i16xi4 f32";

// The weights are the second input and the bias the third. Without a bias, the sums of an i16 x
// take the wide rescaling, unless `bias_type` is INT32.
Scaling filter_scaling(assay_call* call, std::ptrdiff_t channels, std::string_view bias_type);

Terms filter_terms(const assay_call* call, std::ptrdiff_t channels, Channels order,
                   std::int32_t w_zero = 0);

// Sums is DenseSums or DepthwiseSums.
template <typename Sums>
adapter::Kernel layer_kernel(Sums sums, const Terms& terms, const Scaling& scaling) {
  return [kept = std::make_shared<Sums>(std::move(sums)), size = size_of(scaling.result),
          finish = finisher_of(scaling, terms.sum_type(), terms.greatest_sum)](
             const adapter::Buffers& at) {
    (*kept)(at.a, [&](const std::byte* band, std::ptrdiff_t first, std::ptrdiff_t count) {
      finish(band, count, static_cast<std::byte*>(at.y) + first * size);
    });
  };
}

}  // namespace assay::simd
