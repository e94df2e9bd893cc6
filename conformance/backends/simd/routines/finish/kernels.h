#pragma once

#include "conformance/backends/simd/routines/aligned.h"
#include "conformance/backends/simd/routines/finish/finisher.h"

namespace assay::simd {

// Each array has an item for each channel, and then starts over for kFinisherSlack more. So vectors
// run across the pixels, and few channels waste no lanes.
struct FixedPlan {
  std::ptrdiff_t channels;
  Aligned<std::int32_t> biases;
  Aligned<std::int32_t> left_shifts;
  Aligned<std::int32_t> mantissas;
  Aligned<std::int32_t> first_shifts;
  Aligned<std::int32_t> last_shifts;
  OutputRange range;
};

// For ratios below a half. The bias and both roundings fold into one addend, and a result is
// (sum * mantissa + addend) >> 32 >> shift. A negative total takes 2^31 less, to send its ties
// down.
struct FoldedPlan {
  std::ptrdiff_t channels;  // counted twice if they are odd
  Aligned<std::int32_t> mantissas;
  Aligned<std::int64_t> even_addends;
  Aligned<std::int64_t> odd_addends;
  Aligned<std::int32_t> shifts;
  Aligned<std::int32_t> biases;  // for the sign of a total
  std::size_t ratio_mask;        // 0 if all channels have the same, which spares the cache
  OutputRange range;
};

template <typename T>
struct RealPlan {
  std::ptrdiff_t channels;
  Aligned<T> biases;
  Aligned<T> factors;  // for the wide rescaling
  T low;
  T high;
};

template <typename Plan>
using FinishKernel = void (*)(const Plan& plan, const void* sums, std::ptrdiff_t count, void* y);

FinishKernel<FixedPlan> fixed_kernel(Element result);
FinishKernel<FoldedPlan> folded_kernel(bool keeps_negatives);  // for i8
FinishKernel<RealPlan<double>> wide_kernel(SumType type);
FinishKernel<RealPlan<float>> float_kernel();

}  // namespace assay::simd
