// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/routines/table/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/routines/table/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "conformance/backends/simd/routines/rescale-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

#if HWY_TARGET <= HWY_AVX2 || !HWY_ARCH_X86  // narrower vectors are no faster than a plain loop
using Levels = hn::ScalableTag<std::uint8_t>;

// A shuffle reads 16 entries, and each higher bit of a level chooses between two halves.
template <int entries>
HWY_INLINE hn::Vec<Levels> find(const std::uint8_t* table, hn::Vec<Levels> levels) {
  const Levels d;
  if constexpr (entries == 16) {
    return hn::TableLookupBytes(hn::LoadDup128(d, table), hn::And(levels, hn::Set(d, 15)));
  } else {
    return hn::IfThenElse(hn::TestBit(levels, hn::Set(d, entries / 2)),
                          find<entries / 2>(table + entries / 2, levels),
                          find<entries / 2>(table, levels));
  }
}
#endif

void look_up_all(const ByteTable& table, const std::uint8_t* x, std::uint8_t* y,
                 std::ptrdiff_t count) {
  std::ptrdiff_t i = 0;
#if HWY_TARGET <= HWY_AVX2 || !HWY_ARCH_X86
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(Levels()));
  const ByteTable near = table;  // which no store can change, so it may stay in registers
  for (; i + lanes <= count; i += lanes)
    hn::StoreU(find<256>(near.data(), hn::LoadU(Levels(), x + i)), Levels(), y + i);
#endif
  for (; i < count; ++i) y[i] = table[x[i]];
}

HWY_INLINE void interpolate_vector(const Sigmoid& f, const std::int16_t* x, std::int16_t* y) {
  const int bits = f.is_tanh ? 8 : 9;
  const WideVector product = hn::Mul(load_wide(x), wide(f.multiplier));
  const WideVector s = hn::ShiftRightSame(
      hn::Add(product, wide(static_cast<std::int32_t>(1U << f.shift >> 1))), f.shift);
  const WideVector size = hn::Abs(s);
  const WideVector index = hn::Min(hn::ShiftRightSame(size, bits), wide(255));
  const WideVector point = hn::GatherIndex(Wide(), f.points, index);
  const WideVector rise = hn::Mul(hn::And(size, wide((1 << bits) - 1)), hn::ShiftRight<16>(point));
  const WideVector height =
      hn::IfThenElse(hn::Lt(index, wide(255)),
                     hn::Add(hn::ShiftLeftSame(hn::And(point, wide(0xffff)), bits), rise),
                     wide(f.is_tanh ? 65535 << 8 : 32767 << 10));
  const WideVector p = f.is_tanh ? hn::ShiftRight<8>(hn::Add(height, wide(128 - (1 << 23))))
                                 : hn::ShiftRight<10>(hn::Add(height, wide(512)));
  const WideVector mirrored = hn::Sub(wide(f.is_tanh ? 0 : 32768), p);
  store_one(hn::IfThenElse(hn::Lt(s, wide(0)), mirrored, p), {0, INT16_MIN, INT16_MAX}, y);
}

// The lanes after the last whole vector go through a padded copy.
void interpolate_all(const Sigmoid& given, const std::int16_t* x, std::int16_t* y,
                     std::ptrdiff_t count) {
  const Sigmoid f = given;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(Wide()));
  const std::ptrdiff_t whole = count - count % lanes;
  for (std::ptrdiff_t i = 0; i < whole; i += lanes) interpolate_vector(f, x + i, y + i);
  std::array<std::int16_t, hn::MaxLanes(Wide())> copies{};
  std::copy(x + whole, x + count, copies.begin());
  interpolate_vector(f, copies.data(), copies.data());
  std::copy_n(copies.begin(), count - whole, y + whole);
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(look_up_all);
HWY_EXPORT(interpolate_all);

void look_up(const ByteTable& table, const std::uint8_t* x, std::uint8_t* y, std::ptrdiff_t count) {
  HWY_DYNAMIC_DISPATCH(look_up_all)(table, x, y, count);
}
void interpolate(const Sigmoid& sigmoid, const std::int16_t* x, std::int16_t* y,
                 std::ptrdiff_t count) {
  HWY_DYNAMIC_DISPATCH(interpolate_all)(sigmoid, x, y, count);
}

}  // namespace assay::simd
#endif
