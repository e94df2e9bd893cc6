#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace assay::simd {

// Zeroed, and aligned to a cache line.
template <typename T>
class Aligned {
 public:
  explicit Aligned(std::ptrdiff_t count = 0) : items_(new (kAlignment) T[count]()) {}

  T* data() const { return items_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Release {
    void operator()(T* items) const { operator delete[](items, kAlignment); }
  };

  std::unique_ptr<T, Release> items_;
};

}  // namespace assay::simd
