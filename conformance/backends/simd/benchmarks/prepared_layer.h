#pragma once

#include <memory>
#include <optional>

#include "conformance/backends/adapter/operator.h"
#include "reference/core/case.h"

namespace assay::simd {

// Our kernel for a case, ready to be timed. It has been checked against the reference.
class PreparedLayer {
 public:
  explicit PreparedLayer(const Case& test);

  void operator()(const void* x, void* y) const {
    kernel_({x, second_ ? second_->bytes().data() : nullptr, y});
  }

  std::size_t result_lanes = 0;
  std::size_t result_bytes = 0;

 private:
  adapter::Kernel kernel_;
  std::optional<Tensor> second_;
  std::shared_ptr<void> arena_;  // the kernel may point into it
};

}  // namespace assay::simd
