// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/ops/tfl/mean/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/ops/tfl/mean/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "conformance/backends/simd/routines/rescale-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

HWY_INLINE auto load_terms(const float* x) { return hn::LoadU(hn::ScalableTag<float>(), x); }

template <typename T>
HWY_INLINE WideVector load_terms(const T* x) {
  return load_wide(x);
}

template <typename T, typename Sum>
void add_along(const T* x, std::ptrdiff_t count, Sum* total) {
  const hn::ScalableTag<Sum> d;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  std::ptrdiff_t i = 0;
  if (count >= lanes) {
    auto sum = load_terms(x);
    for (i = lanes; i + lanes <= count; i += lanes) sum = hn::Add(sum, load_terms(x + i));
    *total += hn::GetLane(hn::SumOfLanes(d, sum));
  }
  for (; i < count; ++i) *total += x[i];
}

// A few rows at a time, so that the next vector finds them in the cache.
template <typename T, typename Sum>
void add_rows(const T* x, std::ptrdiff_t rows, std::ptrdiff_t count, Sum* totals) {
  const hn::ScalableTag<Sum> d;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  for (std::ptrdiff_t first = 0; first < rows; first += 16) {
    const std::ptrdiff_t end = HWY_MIN(first + 16, rows);
    std::ptrdiff_t i = 0;
    for (; i + lanes <= count; i += lanes) {
      auto sum = hn::LoadU(d, totals + i);
      for (std::ptrdiff_t row = first; row < end; ++row)
        sum = hn::Add(sum, load_terms(x + row * count + i));
      hn::StoreU(sum, d, totals + i);
    }
    for (; i < count; ++i) {
      Sum sum = totals[i];
      for (std::ptrdiff_t row = first; row < end; ++row) sum += x[row * count + i];
      totals[i] = sum;
    }
  }
}

// Loops that are kept and loops that are reduced take turns, as neighbours of one kind have merged.
template <typename T, typename Sum>
void add_all(const Loops<2>& loops, const T* x, Sum* sums) {
  const Loops<2>::Loop inner = loops.at(0);
  const bool is_reduced = inner.steps[1] == 0;
  loops.for_each_from(is_reduced ? 1 : 2, [&](const Loops<2>::Offsets& at) {
    if (is_reduced) {
      add_along(x + at[0], inner.count, sums + at[1]);
    } else {
      add_rows(x + at[0], loops.at(1).count, inner.count, sums + at[1]);
    }
  });
}

void add_short_sums(const Reduction& reduction, const void* x, void* sums) {
  const Loops<2>& loops = reduction.loops;
  auto* whole = static_cast<std::int32_t*>(sums);
  switch (reduction.type) {
    case Element::i8: add_all(loops, static_cast<const std::int8_t*>(x), whole); break;
    case Element::ui8: add_all(loops, static_cast<const std::uint8_t*>(x), whole); break;
    case Element::i16: add_all(loops, static_cast<const std::int16_t*>(x), whole); break;
    default: add_all(loops, static_cast<const float*>(x), static_cast<float*>(sums));
  }
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(add_short_sums);

void add_up(const Reduction& reduction, const void* x, void* sums) {
  if (!reduction.is_long) {
    HWY_DYNAMIC_DISPATCH(add_short_sums)(reduction, x, sums);
    return;
  }
  with_element(reduction.type, [&]<typename T>(T) {
    reduction.loops.for_each_from(0, [&](const Loops<2>::Offsets& at) {
      static_cast<double*>(sums)[at[1]] += static_cast<const T*>(x)[at[0]];
    });
  });
}

}  // namespace assay::simd
#endif
