// An activation on 8 bits works out its 256 results when it is prepared.
#pragma once

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

// Of an op with one input, and an output of that type.
struct Activation {
  explicit Activation(assay_call* call);

  Element type;
  Affine x;
  Affine y;
};

// `steps` takes x less its zero point, and gives y less its own, which need not lie in its type.
adapter::Kernel table_kernel(assay_call* call,
                             const std::function<std::int64_t(std::int32_t)>& steps);

// The same for a function of the real value, which is rounded to f32.
adapter::Kernel real_table_kernel(assay_call* call, float (*function)(float));

// LOGISTIC and TANH in fixed point.
adapter::Kernel sigmoid_kernel(assay_call* call, bool is_tanh);

}  // namespace assay::simd
