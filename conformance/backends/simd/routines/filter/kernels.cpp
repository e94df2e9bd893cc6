// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/routines/filter/kernels.h"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/routines/filter/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "conformance/backends/simd/routines/rescale-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

// A tile of this many rows shares each load of weights. The sums of one are variables with names,
// as SVE's vectors cannot be put in an array.
constexpr std::ptrdiff_t kTileRows = 4;

std::ptrdiff_t lanes() { return static_cast<std::ptrdiff_t>(hn::Lanes(Wide())); }

HWY_INLINE WideVector part(const std::int32_t* panel, std::ptrdiff_t index) {
  return hn::LoadU(Wide(), panel + index * lanes());
}

HWY_INLINE void accumulate(WideVector& sum, WideVector x, WideVector w) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  const WideVector low =
      hn::Mul(hn::ShiftRight<16>(hn::ShiftLeft<16>(x)), hn::ShiftRight<16>(hn::ShiftLeft<16>(w)));
  sum = hn::Add(sum, hn::Add(low, hn::Mul(hn::ShiftRight<16>(x), hn::ShiftRight<16>(w))));
#else
  const hn::Repartition<std::int16_t, Wide> halves;
  WideVector second = hn::Zero(Wide());
  const WideVector first = hn::ReorderWidenMulAccumulate(
      Wide(), hn::BitCast(halves, x), hn::BitCast(halves, w), hn::Zero(Wide()), second);
  sum = hn::Add(sum, hn::RearrangeToOddPlusEven(first, second));
#endif
}

HWY_NOINLINE void store_some(ByteVector bytes, std::int8_t* y, std::ptrdiff_t count) {
  std::array<std::int8_t, hn::MaxLanes(Wide())> copies;
  hn::StoreU(bytes, Bytes(), copies.data());
  std::memcpy(y, copies.data(), count);
}

// Where a vector of outputs goes, in each row of a tile.
struct Destination {
  std::int8_t* y;
  std::ptrdiff_t row_step;
  std::ptrdiff_t room;  // lanes left in the row
  OutputRange range;
};

HWY_INLINE ByteVector result(WideVector sum, const std::int32_t* panel, const OutputRange& range) {
  return to_bytes(rescale(sum, part(panel, kLeftShift), part(panel, kMantissa),
                          part(panel, kFirstShift), part(panel, kLastShift)),
                  range);
}

HWY_INLINE void store(ByteVector bytes, const Destination& to, std::ptrdiff_t row) {
  if (HWY_LIKELY(to.room >= lanes())) {
    hn::StoreU(bytes, Bytes(), to.y + row * to.row_step);
  } else {
    store_some(bytes, to.y + row * to.row_step, to.room);
  }
}

// All results come before the first store, which might change the panel for all the compiler knows.
template <bool is_tall>
HWY_INLINE void finish(const std::int32_t* panel, const Destination& to, WideVector sum0,
                       WideVector sum1, WideVector sum2, WideVector sum3) {
  const ByteVector first = result(sum0, panel, to.range);
  if constexpr (is_tall) {
    const ByteVector second = result(sum1, panel, to.range);
    const ByteVector third = result(sum2, panel, to.range);
    store(result(sum3, panel, to.range), to, 3);
    store(third, to, 2);
    store(second, to, 1);
  }
  store(first, to, 0);
}

// The last vector of a row overlaps the one before, so that the border stays as it is.
HWY_NOINLINE void widen(const Image& image, const std::int8_t* x) {
  const hn::ScalableTag<std::int16_t> d;
  const hn::Rebind<std::int8_t, decltype(d)> bytes;
  const auto step = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  const std::ptrdiff_t size = image.row_size;
  const auto zero = hn::Set(d, image.zero);
  for (std::ptrdiff_t row = 0; row < image.rows; ++row, x += size) {
    std::int16_t* to = image.lanes.data() + image.origin + row * image.pitch;
    if (size < step) {
      for (std::ptrdiff_t i = 0; i < size; ++i)
        to[i] = static_cast<std::int16_t>(x[i] - image.zero);
      continue;
    }
    for (std::ptrdiff_t next = 0; next < size; next += step) {
      const std::ptrdiff_t i = HWY_MIN(next, size - step);
      hn::StoreU(hn::Sub(hn::PromoteTo(d, hn::LoadU(bytes, x + i)), zero), d, to + i);
    }
  }
}

template <bool is_broad>
HWY_INLINE void accumulate_row(WideVector& left, WideVector& right, const std::int16_t* x,
                               WideVector left_weights, WideVector right_weights) {
  std::int32_t pair = 0;
  std::memcpy(&pair, x, sizeof pair);
  accumulate(left, wide(pair), left_weights);
  if constexpr (is_broad) accumulate(right, wide(pair), right_weights);
}

// Tiles from `windows` up to `end`. A tall one has four pixels, and a broad one two panels.
template <bool is_tall, bool is_broad>
HWY_NOINLINE void dense_tiles(const DensePlan& plan, const std::int16_t* image,
                              const std::ptrdiff_t* windows, const std::ptrdiff_t* end,
                              const std::int32_t* left, Destination to) {
  constexpr std::ptrdiff_t kRows = is_tall ? kTileRows : 1;
  const std::int32_t* right = is_broad ? left + plan.panels.size : left;
  for (; windows != end; windows += kRows, to.y += kRows * to.row_step) {
    WideVector left0 = part(left, kBias);
    WideVector left1 = left0;
    WideVector left2 = left0;
    WideVector left3 = left0;
    WideVector right0 = part(right, kBias);
    WideVector right1 = right0;
    WideVector right2 = right0;
    WideVector right3 = right0;
    std::ptrdiff_t index = kWeights;
    for (const std::ptrdiff_t run : plan.runs) {
      const std::int16_t* x = image + run;
      for (const std::int16_t* last = x + 2 * plan.run_pairs; x != last; x += 2, ++index) {
        const WideVector left_weights = part(left, index);
        const WideVector right_weights = part(right, index);
        accumulate_row<is_broad>(left0, right0, x + windows[0], left_weights, right_weights);
        if constexpr (is_tall) {
          accumulate_row<is_broad>(left1, right1, x + windows[1], left_weights, right_weights);
          accumulate_row<is_broad>(left2, right2, x + windows[2], left_weights, right_weights);
          accumulate_row<is_broad>(left3, right3, x + windows[3], left_weights, right_weights);
        }
      }
    }
    finish<is_tall>(left, to, left0, left1, left2, left3);
    if constexpr (is_broad) {
      finish<is_tall>(right, {to.y + lanes(), to.row_step, to.room - lanes(), to.range}, right0,
                      right1, right2, right3);
    }
  }
}

template <bool is_broad>
void dense_column(const DensePlan& plan, const std::int16_t* image, const std::ptrdiff_t* windows,
                  std::ptrdiff_t pixels, const std::int32_t* panel, Destination to) {
  const std::ptrdiff_t tall = pixels - pixels % kTileRows;
  dense_tiles<true, is_broad>(plan, image, windows, windows + tall, panel, to);
  if (tall == pixels) return;
  to.y += tall * to.row_step;
  dense_tiles<false, is_broad>(plan, image, windows + tall, windows + pixels, panel, to);
}

void dense_band(const DensePlan& plan, const std::ptrdiff_t* windows, std::ptrdiff_t pixels,
                std::int8_t* y) {
  const std::int32_t* panel = plan.panels.lanes.data();
  for (std::ptrdiff_t group = 0; group < plan.groups; ++group) {
    const std::int16_t* image = plan.image.lanes.data() + group * plan.group_inputs;
    for (std::ptrdiff_t channel = 0; channel < plan.group_outputs; channel += 2 * lanes()) {
      const Destination to{y + group * plan.group_outputs + channel,
                           plan.groups * plan.group_outputs, plan.group_outputs - channel,
                           plan.range};
      const bool is_broad = to.room > lanes();
      (is_broad ? dense_column<true> : dense_column<false>)(plan, image, windows, pixels, panel,
                                                            to);
      panel += (is_broad ? 2 : 1) * plan.panels.size;
    }
  }
}

void dense(const DensePlan& plan, const std::int8_t* x, std::int8_t* y) {
  constexpr std::ptrdiff_t kBand = 64;  // pixels that stay in the cache while the panels pass
  const std::ptrdiff_t pixels = std::ssize(plan.windows);
  const std::ptrdiff_t channels = plan.groups * plan.group_outputs;
  for (std::ptrdiff_t image = 0; image < plan.image.batch; ++image) {
    widen(plan.image, x + image * plan.image.rows * plan.image.row_size);
    for (std::ptrdiff_t first = 0; first < pixels; first += kBand) {
      dense_band(plan, &plan.windows[first], HWY_MIN(kBand, pixels - first),
                 y + (image * pixels + first) * channels);
    }
  }
}

// This and the next write whole vectors. What is too much is overwritten, or falls between strips.
HWY_INLINE void pair_lanes(const std::int16_t* x, std::ptrdiff_t tap_step, std::int32_t* to,
                           std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; i += lanes()) {
    const WideVector low = load_wide(reinterpret_cast<const std::uint16_t*>(x + i));
    hn::StoreU(hn::Or(low, hn::ShiftLeft<16>(load_wide(x + i + tap_step))), Wide(), to + i);
  }
}

HWY_INLINE void repeat_pair(const std::int16_t* x, std::ptrdiff_t tap_step, std::int32_t* to,
                            std::ptrdiff_t count) {
  const hn::CappedTag<std::int32_t, 8> d;  // multipliers are small, and wider stores would overlap
  const auto pair = hn::Set(d, static_cast<std::uint16_t>(*x) | x[tap_step] << 16);
  hn::StoreU(pair, d, to);
  const auto step = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  for (std::ptrdiff_t i = step; HWY_UNLIKELY(i < count); i += step) hn::StoreU(pair, d, to + i);
}

HWY_INLINE void fill_strip(const DepthwisePlan& plan, const std::int16_t* x, std::int32_t* to,
                           std::ptrdiff_t pixels) {
  const std::ptrdiff_t channels = plan.channels;
  const std::ptrdiff_t multiplier = plan.multiplier;
  const std::ptrdiff_t pixel_step = plan.pixel_step;
  const std::ptrdiff_t tap_step = plan.tap_step;
  if (multiplier > 1) {
    for (std::ptrdiff_t pixel = 0; pixel < pixels; ++pixel, x += pixel_step) {
      std::ptrdiff_t channel = 0;
      do {
        repeat_pair(x + channel, tap_step, to, multiplier);
        to += multiplier;
      } while (HWY_UNLIKELY(++channel < channels));
    }
  } else if (pixel_step == channels) {
    pair_lanes(x, tap_step, to, pixels * channels);
  } else {
    for (std::ptrdiff_t pixel = 0; pixel < pixels; ++pixel)
      pair_lanes(x + pixel * pixel_step, tap_step, to + pixel * channels, channels);
  }
}

// The rows of the border stay zero.
HWY_NOINLINE void fill_strips(const DepthwisePlan& plan) {
  const Image& image = plan.image;
  const std::ptrdiff_t top = image.origin / image.pitch;
  for (std::ptrdiff_t row = top; row < top + image.rows; ++row) {
    for (const DepthwisePlan::Strip& strip : plan.strips) {
      fill_strip(plan, image.lanes.data() + row * image.pitch + strip.from,
                 plan.pairs.data() + row * plan.pitch + strip.to, strip.pixels);
    }
  }
}

// One row of the result, or four.
template <bool is_tall>
HWY_NOINLINE void depthwise_tiles(const DepthwisePlan& plan, std::ptrdiff_t row, std::int8_t* y) {
  const std::ptrdiff_t step = plan.row_step;
  const std::ptrdiff_t size = plan.result_row_size;
  const OutputRange range = plan.range;
  std::ptrdiff_t turn = 0;
  for (std::ptrdiff_t lane = 0; lane < size; lane += lanes()) {
    const std::int32_t* panel = plan.panels.lanes.data() + turn * plan.panels.size;
    if (++turn == plan.panels.count) turn = 0;
    WideVector sum0 = part(panel, kBias);
    WideVector sum1 = sum0;
    WideVector sum2 = sum0;
    WideVector sum3 = sum0;
    std::ptrdiff_t index = kWeights;
    for (const std::ptrdiff_t tap : plan.taps) {
      const std::int32_t* x = plan.pairs.data() + row * step + lane + tap;
      const WideVector weights = part(panel, index++);
      accumulate(sum0, hn::LoadU(Wide(), x), weights);
      if constexpr (is_tall) {
        accumulate(sum1, hn::LoadU(Wide(), x + step), weights);
        accumulate(sum2, hn::LoadU(Wide(), x + 2 * step), weights);
        accumulate(sum3, hn::LoadU(Wide(), x + 3 * step), weights);
      }
    }
    finish<is_tall>(panel, {y + row * size + lane, size, size - lane, range}, sum0, sum1, sum2,
                    sum3);
  }
}

void depthwise(const DepthwisePlan& plan, const std::int8_t* x, std::int8_t* y) {
  for (std::ptrdiff_t image = 0; image < plan.image.batch; ++image) {
    widen(plan.image, x + image * plan.image.rows * plan.image.row_size);
    fill_strips(plan);
    std::ptrdiff_t row = 0;
    for (; row + kTileRows <= plan.result_rows; row += kTileRows)
      depthwise_tiles<true>(plan, row, y);
    for (; row < plan.result_rows; ++row) depthwise_tiles<false>(plan, row, y);
    y += plan.result_rows * plan.result_row_size;
  }
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(lanes);
HWY_EXPORT(dense);
HWY_EXPORT(depthwise);

std::ptrdiff_t vector_lanes() { return HWY_DYNAMIC_DISPATCH(lanes)(); }

void run_dense(const DensePlan& plan, const std::int8_t* x, std::int8_t* y) {
  HWY_DYNAMIC_DISPATCH(dense)(plan, x, y);
}
void run_depthwise(const DepthwisePlan& plan, const std::int8_t* x, std::int8_t* y) {
  HWY_DYNAMIC_DISPATCH(depthwise)(plan, x, y);
}

}  // namespace assay::simd
#endif
