// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/routines/pool/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/routines/pool/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The taps of one window that lie inside x. There is at least one.
struct Patch {
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
  std::ptrdiff_t row_step;
  std::ptrdiff_t column_step;
  std::int8_t low;
  std::int8_t high;
};

// Each of these three pools lanes() neighbouring channels.
template <typename D>
struct Greatest {
  static std::ptrdiff_t lanes() { return static_cast<std::ptrdiff_t>(hn::Lanes(D())); }

  static HWY_INLINE void pool(const Patch& patch, const std::int8_t* x, std::int8_t* y) {
    auto greatest = hn::Set(D(), patch.low);
    for (std::ptrdiff_t i = 0; i < patch.rows; ++i) {
      for (std::ptrdiff_t j = 0; j < patch.columns; ++j)
        greatest =
            hn::Max(greatest, hn::LoadU(D(), x + i * patch.row_step + j * patch.column_step));
    }
    hn::StoreU(hn::Min(greatest, hn::Set(D(), patch.high)), D(), y);
  }
};

template <typename D>
struct Mean {
  // Up to here a sum is exact in f32, and no quotient rounds up to a whole number.
  static constexpr std::ptrdiff_t kMostTaps = 65535;

  static std::ptrdiff_t lanes() { return static_cast<std::ptrdiff_t>(hn::Lanes(D())); }

  static HWY_INLINE void pool(const Patch& patch, const std::int8_t* x, std::int8_t* y) {
    const hn::Rebind<std::int8_t, D> bytes;
    const hn::Rebind<float, D> floats;
    auto sum = hn::Zero(D());
    for (std::ptrdiff_t i = 0; i < patch.rows; ++i) {
      for (std::ptrdiff_t j = 0; j < patch.columns; ++j) {
        const auto tap = hn::LoadU(bytes, x + i * patch.row_step + j * patch.column_step);
        sum = hn::Add(sum, hn::PromoteTo(D(), tap));
      }
    }
    const std::ptrdiff_t taps = patch.rows * patch.columns;
    const auto exact = hn::ConvertTo(floats, sum);
    const auto half = hn::CopySignToAbs(hn::Set(floats, static_cast<float>(taps >> 1)), exact);
    const auto mean = hn::Div(hn::Add(exact, half), hn::Set(floats, static_cast<float>(taps)));
    hn::StoreU(hn::Clamp(hn::DemoteTo(bytes, hn::ConvertTo(D(), mean)), hn::Set(bytes, patch.low),
                         hn::Set(bytes, patch.high)),
               bytes, y);
  }
};

struct MeanOfAnySize {
  static std::ptrdiff_t lanes() { return 1; }

  static HWY_INLINE void pool(const Patch& patch, const std::int8_t* x, std::int8_t* y) {
    std::int64_t sum = 0;
    for (std::ptrdiff_t i = 0; i < patch.rows; ++i) {
      for (std::ptrdiff_t j = 0; j < patch.columns; ++j)
        sum += x[i * patch.row_step + j * patch.column_step];
    }
    const std::int64_t taps = patch.rows * patch.columns;
    const std::int64_t mean = (sum < 0 ? sum - taps / 2 : sum + taps / 2) / taps;
    *y = std::clamp(static_cast<std::int8_t>(mean), patch.low, patch.high);
  }
};

struct Inside {
  Inside(const adapter::Axis& axis, std::ptrdiff_t output)
      : first(std::max<std::ptrdiff_t>(output * axis.stride - axis.padding, 0)),
        count(std::min(output * axis.stride - axis.padding + axis.taps, axis.size) - first) {}

  std::ptrdiff_t first;
  std::ptrdiff_t count;
};

// The last block of channels overlaps the one before. False if there are too few for one block.
template <typename Block>
bool pool_by(const Pool& pool, const std::int8_t* x, std::int8_t* y) {
  const auto [batch, rows, columns, channels] = pool.window;
  const std::ptrdiff_t lanes = Block::lanes();
  if (channels < lanes) return false;
  const std::ptrdiff_t row_step = columns.size * channels;
  for (std::ptrdiff_t row = 0; row < batch * rows.outputs; ++row) {
    const Inside down(rows, row % rows.outputs);
    const std::int8_t* top = x + (row / rows.outputs * rows.size + down.first) * row_step;
    for (std::ptrdiff_t column = 0; column < columns.outputs; ++column, y += channels) {
      const Inside across(columns, column);
      const Patch patch{down.count, across.count, row_step, channels, pool.low, pool.high};
      for (std::ptrdiff_t next = 0; next < channels; next += lanes) {
        const std::ptrdiff_t channel = std::min(next, channels - lanes);
        Block::pool(patch, top + across.first * channels + channel, y + channel);
      }
    }
  }
  return true;
}

void means(const Pool& pool, const std::int8_t* x, std::int8_t* y) {
  using Whole = Mean<hn::ScalableTag<std::int32_t>>;
  using Part = Mean<hn::CappedTag<std::int32_t, 4>>;
  const bool is_small = pool.window.rows.taps * pool.window.columns.taps <= Whole::kMostTaps;
  if (is_small && pool_by<Whole>(pool, x, y)) return;
  if (is_small && pool_by<Part>(pool, x, y)) return;
  pool_by<MeanOfAnySize>(pool, x, y);
}

void maxima(const Pool& pool, const std::int8_t* x, std::int8_t* y) {
  if (pool_by<Greatest<hn::ScalableTag<std::int8_t>>>(pool, x, y)) return;
  if (pool_by<Greatest<hn::CappedTag<std::int8_t, 8>>>(pool, x, y)) return;
  pool_by<Greatest<hn::CappedTag<std::int8_t, 1>>>(pool, x, y);
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(means);
HWY_EXPORT(maxima);

void average_pool(const Pool& pool, const std::int8_t* x, std::int8_t* y) {
  HWY_DYNAMIC_DISPATCH(means)(pool, x, y);
}
void max_pool(const Pool& pool, const std::int8_t* x, std::int8_t* y) {
  HWY_DYNAMIC_DISPATCH(maxima)(pool, x, y);
}

}  // namespace assay::simd
#endif
