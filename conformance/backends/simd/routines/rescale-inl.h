// Vectors of 32-bit lanes, and their way back to i8. Included once for each instruction set.
#if defined(ASSAY_SIMD_RESCALE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_SIMD_RESCALE_INL_H
#undef ASSAY_SIMD_RESCALE_INL_H
#else
#define ASSAY_SIMD_RESCALE_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "conformance/backends/simd/routines/quantized.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::ScalableTag<std::int32_t>;
using WideVector = hn::Vec<Wide>;
using Bytes = hn::Rebind<std::int8_t, Wide>;
using ByteVector = hn::Vec<Bytes>;

HWY_INLINE WideVector wide(std::int32_t value) { return hn::Set(Wide(), value); }

template <typename T>
HWY_INLINE WideVector load_wide(const T* from) {
  return hn::PromoteTo(Wide(), hn::LoadU(hn::Rebind<T, Wide>(), from));
}

// (x * mantissa + 2^30) >> 31. No mantissa is negative, so it cannot saturate.
HWY_INLINE WideVector rounded_high(WideVector x, WideVector mantissa) {
#if HWY_TARGET == HWY_SCALAR
  const std::int64_t product = std::int64_t{hn::GetLane(x)} * hn::GetLane(mantissa);
  return wide(static_cast<std::int32_t>((product + (1 << 30)) >> 31));
#elif HWY_TARGET == HWY_NEON
  return WideVector(vqrdmulhq_s32(x.raw, mantissa.raw));
#else
  const hn::Repartition<std::uint64_t, Wide> pairs;
  const auto half = hn::Set(pairs, 1 << 30);
  const WideVector odd_x = hn::BitCast(Wide(), hn::ShiftRight<32>(hn::BitCast(pairs, x)));
  const WideVector odd_mantissa =
      hn::BitCast(Wide(), hn::ShiftRight<32>(hn::BitCast(pairs, mantissa)));
  const auto even = hn::Add(hn::BitCast(pairs, hn::MulEven(x, mantissa)), half);
  const auto odd = hn::Add(hn::BitCast(pairs, hn::MulEven(odd_x, odd_mantissa)), half);
  return hn::OddEven(hn::BitCast(Wide(), hn::Add(odd, odd)),
                     hn::BitCast(Wide(), hn::ShiftRight<31>(even)));
#endif
}

// By the parts of each lane's Multiplier. Taking 1 from a negative lane sends its ties down.
HWY_INLINE WideVector rescale(WideVector x, WideVector left_shift, WideVector mantissa,
                              WideVector first_shift, WideVector last_shift) {
  const WideVector high = rounded_high(hn::Shl(x, left_shift), mantissa);
  const WideVector nudged = hn::Sub(high, hn::And(hn::BroadcastSignBit(high), last_shift));
  return hn::Shr(hn::Add(hn::Shr(nudged, first_shift), last_shift), last_shift);
}

HWY_INLINE ByteVector to_bytes(WideVector x, const OutputRange& range) {
  const WideVector moved = hn::Add(x, wide(range.zero));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Highway takes three instructions for this.
  const ByteVector bytes{_mm512_maskz_cvtsepi32_epi8(0xffff, moved.raw)};
#else
  const ByteVector bytes = hn::DemoteTo(Bytes(), moved);
#endif
  return hn::Clamp(bytes, hn::Set(Bytes(), static_cast<std::int8_t>(range.low)),
                   hn::Set(Bytes(), static_cast<std::int8_t>(range.high)));
}

template <typename T>
HWY_INLINE void store_one(WideVector x, const OutputRange& range, T* to) {
  const hn::Rebind<T, Wide> narrow;
  const WideVector held = hn::Clamp(x, wide(range.low - range.zero), wide(range.high - range.zero));
  hn::StoreU(hn::DemoteTo(narrow, hn::Add(held, wide(range.zero))), narrow, to);
}

// Adds the zero point to four vectors, clamps them, and stores them one after another.
template <typename T>
HWY_INLINE void store_four(WideVector a, WideVector b, WideVector c, WideVector d,
                           const OutputRange& range, T* to) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (sizeof(T) == 1) {
    // Packing first leaves a quarter of the work. It takes a part from each vector in turn.
    const __m512i zero = _mm512_set1_epi16(static_cast<std::int16_t>(range.zero));
    const __m512i front = _mm512_adds_epi16(_mm512_packs_epi32(a.raw, b.raw), zero);
    const __m512i back = _mm512_adds_epi16(_mm512_packs_epi32(c.raw, d.raw), zero);
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const hn::ScalableTag<T> bytes;
    const hn::Vec<decltype(bytes)> packed{_mm512_maskz_permutexvar_epi32(
        0xffff, order,
        hwy::IsSigned<T>() ? _mm512_packs_epi16(front, back) : _mm512_packus_epi16(front, back))};
    hn::StoreU(hn::Clamp(packed, hn::Set(bytes, static_cast<T>(range.low)),
                         hn::Set(bytes, static_cast<T>(range.high))),
               bytes, to);
    return;
  }
#endif
  store_one(a, range, to);
  store_one(b, range, to + hn::Lanes(Wide()));
  store_one(c, range, to + 2 * hn::Lanes(Wide()));
  store_one(d, range, to + 3 * hn::Lanes(Wide()));
}

}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
