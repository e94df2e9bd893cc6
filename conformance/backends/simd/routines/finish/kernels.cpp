// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/routines/finish/kernels.h"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/routines/finish/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "conformance/backends/simd/routines/rescale-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

// A Block gives lanes() results at a time, from a given channel on. The last goes through a copy.
template <typename Block>
HWY_INLINE void finish_all(const Block block, std::ptrdiff_t channels, const void* sums,
                           std::ptrdiff_t count, void* y) {
  using Result = Block::Result;
  const auto lanes = static_cast<std::ptrdiff_t>(Block::lanes());
  const std::ptrdiff_t turn = lanes < channels ? lanes : lanes % channels;
  const auto* from = static_cast<const Block::Sum*>(sums);
  auto* to = static_cast<Result*>(y);
  std::ptrdiff_t channel = 0;
  for (; count >= lanes; count -= lanes, from += lanes, to += lanes) {
    block(from, channel, to);
    channel += channel + turn < channels ? turn : turn - channels;
  }
  if (count == 0) return;
  std::array<Result, 4 * hn::MaxLanes(Wide())> copies;
  block(from, channel, copies.data());
  std::memcpy(to, copies.data(), count * sizeof(Result));
}

template <typename T>
struct FixedBlock {
  using Sum = std::int32_t;
  using Result = T;

  static std::size_t lanes() { return 4 * hn::Lanes(Wide()); }

  HWY_INLINE WideVector scaled(const Sum* sums, std::ptrdiff_t channel, std::size_t vector) const {
    const std::size_t next = vector * hn::Lanes(Wide());
    const std::size_t at = channel + next;
    const Wide d;
    return rescale(hn::Add(hn::LoadU(d, sums + next), hn::LoadU(d, biases + at)),
                   hn::LoadU(d, left_shifts + at), hn::LoadU(d, mantissas + at),
                   hn::LoadU(d, first_shifts + at), hn::LoadU(d, last_shifts + at));
  }

  HWY_INLINE void operator()(const Sum* sums, std::ptrdiff_t channel, T* y) const {
    store_four(scaled(sums, channel, 0), scaled(sums, channel, 1), scaled(sums, channel, 2),
               scaled(sums, channel, 3), range, y);
  }

  const std::int32_t* biases;
  const std::int32_t* left_shifts;
  const std::int32_t* mantissas;
  const std::int32_t* first_shifts;
  const std::int32_t* last_shifts;
  OutputRange range;
};

template <typename T>
void finish_fixed(const FixedPlan& plan, const void* sums, std::ptrdiff_t count, void* y) {
  finish_all(FixedBlock<T>{plan.biases.data(), plan.left_shifts.data(), plan.mantissas.data(),
                           plan.first_shifts.data(), plan.last_shifts.data(), plan.range},
             plan.channels, sums, count, y);
}

// Sets the two halves of x * mantissa + addend. The addends start at that lane.
HWY_INLINE void multiply_add(WideVector x, WideVector mantissa, const std::int64_t* even_addends,
                             const std::int64_t* odd_addends, std::size_t lane, WideVector& upper,
                             WideVector& lower) {
#if HWY_TARGET == HWY_SCALAR
  const std::int64_t whole = std::int64_t{hn::GetLane(x)} * hn::GetLane(mantissa) +
                             (lane % 2 == 0 ? even_addends : odd_addends)[lane / 2];
  upper = wide(static_cast<std::int32_t>(whole >> 32));
  lower = wide(static_cast<std::int32_t>(whole));
#else
  const Wide d;
  const hn::Repartition<std::int64_t, Wide> pairs;
  const WideVector even =
      hn::BitCast(d, hn::Add(hn::MulEven(x, mantissa), hn::LoadU(pairs, even_addends + lane / 2)));
  const WideVector odd =
      hn::BitCast(d, hn::Add(hn::MulEven(hn::Reverse2(d, x), hn::Reverse2(d, mantissa)),
                             hn::LoadU(pairs, odd_addends + lane / 2)));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  upper.raw = _mm512_mask_shuffle_epi32(odd.raw, 0x5555, even.raw, _MM_PERM_CDAB);
  lower.raw = _mm512_mask_shuffle_epi32(even.raw, 0xaaaa, odd.raw, _MM_PERM_CDAB);
#else
  upper = hn::OddEven(odd, hn::Reverse2(d, even));
  lower = hn::OddEven(hn::Reverse2(d, odd), even);
#endif
#endif
}

template <bool keeps_negatives>
struct FoldedBlock {
  using Sum = std::int32_t;
  using Result = std::int8_t;

  static std::size_t lanes() { return 4 * hn::Lanes(Wide()); }

  HWY_INLINE WideVector scaled(const Sum* sums, std::size_t channel, std::size_t vector) const {
    const Wide d;
    const std::size_t next = vector * hn::Lanes(d);
    const WideVector sum = hn::LoadU(d, sums + next);
    const std::size_t ratio = (channel + next) & ratio_mask;
    WideVector upper;
    WideVector lower;
    multiply_add(sum, hn::LoadU(d, mantissas + ratio), even_addends + channel / 2,
                 odd_addends + channel / 2, next, upper, lower);
    if constexpr (keeps_negatives) {
      const WideVector total = hn::Add(sum, hn::LoadU(d, biases + channel + next));
      upper = hn::Add(upper, hn::BroadcastSignBit(hn::AndNot(lower, total)));
    }
    return hn::Shr(upper, hn::LoadU(d, shifts + ratio));
  }

  HWY_INLINE void operator()(const Sum* sums, std::ptrdiff_t channel, Result* y) const {
    store_four(scaled(sums, channel, 0), scaled(sums, channel, 1), scaled(sums, channel, 2),
               scaled(sums, channel, 3), range, y);
  }

  const std::int32_t* mantissas;
  const std::int64_t* even_addends;
  const std::int64_t* odd_addends;
  const std::int32_t* shifts;
  const std::int32_t* biases;
  std::size_t ratio_mask;
  OutputRange range;
};

template <bool keeps_negatives>
void finish_folded(const FoldedPlan& plan, const void* sums, std::ptrdiff_t count, void* y) {
  finish_all(FoldedBlock<keeps_negatives>{plan.mantissas.data(), plan.even_addends.data(),
                                          plan.odd_addends.data(), plan.shifts.data(),
                                          plan.biases.data(), plan.ratio_mask, plan.range},
             plan.channels, sums, count, y);
}

template <typename S, typename Real, typename T>
struct RealBlock {
  using Sum = S;
  using Result = T;
  using Reals = hn::ScalableTag<Real>;

  static std::size_t lanes() { return hn::Lanes(Reals()); }

  static HWY_INLINE hn::Vec<Reals> load(const Sum* sums) {
    if constexpr (std::is_same_v<Sum, Real>) {
      return hn::LoadU(Reals(), sums);
    } else {
      return hn::PromoteTo(Reals(), hn::LoadU(hn::Rebind<Sum, Reals>(), sums));
    }
  }

  HWY_INLINE void operator()(const Sum* sums, std::ptrdiff_t channel, T* y) const {
    const Reals d;
    const auto total = hn::Add(load(sums), hn::LoadU(d, biases + channel));
    if constexpr (std::is_same_v<T, float>) {
      hn::StoreU(hn::Clamp(total, hn::Set(d, low), hn::Set(d, high)), d, y);
    } else {
      const auto raised = hn::MulAdd(total, hn::LoadU(d, factors + channel), hn::Set(d, 0.5));
      const auto level = hn::Floor(hn::Clamp(raised, hn::Set(d, low), hn::Set(d, high)));
      const hn::Rebind<T, Reals> narrow;
      hn::StoreU(hn::DemoteTo(narrow, hn::DemoteTo(hn::Rebind<std::int32_t, Reals>(), level)),
                 narrow, y);
    }
  }

  const Real* biases;
  const Real* factors;
  Real low;
  Real high;
};

template <typename Sum, typename Real, typename T>
void finish_real(const RealPlan<Real>& plan, const void* sums, std::ptrdiff_t count, void* y) {
  finish_all(RealBlock<Sum, Real, T>{plan.biases.data(), plan.factors.data(), plan.low, plan.high},
             plan.channels, sums, count, y);
}

FinishKernel<FixedPlan> fixed_for(Element result) {
  if (result == Element::i8) return finish_fixed<std::int8_t>;
  return result == Element::ui8 ? finish_fixed<std::uint8_t> : finish_fixed<std::int16_t>;
}

FinishKernel<FoldedPlan> folded_for(bool keeps_negatives) {
  return keeps_negatives ? finish_folded<true> : finish_folded<false>;
}

FinishKernel<RealPlan<double>> wide_for(SumType type) {
  return type == SumType::i32 ? finish_real<std::int32_t, double, std::int16_t>
                              : finish_real<double, double, std::int16_t>;
}

FinishKernel<RealPlan<float>> for_floats() { return finish_real<float, float, float>; }

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(fixed_for);
HWY_EXPORT(folded_for);
HWY_EXPORT(wide_for);
HWY_EXPORT(for_floats);

FinishKernel<FixedPlan> fixed_kernel(Element result) {
  return HWY_DYNAMIC_DISPATCH(fixed_for)(result);
}
FinishKernel<FoldedPlan> folded_kernel(bool keeps_negatives) {
  return HWY_DYNAMIC_DISPATCH(folded_for)(keeps_negatives);
}
FinishKernel<RealPlan<double>> wide_kernel(SumType type) {
  return HWY_DYNAMIC_DISPATCH(wide_for)(type);
}
FinishKernel<RealPlan<float>> float_kernel() { return HWY_DYNAMIC_DISPATCH(for_floats)(); }

}  // namespace assay::simd
#endif
