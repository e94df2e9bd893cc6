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
  using Result = typename Block::Result;
  const auto lanes = static_cast<std::ptrdiff_t>(Block::lanes());
  const std::ptrdiff_t turn = lanes < channels ? lanes : lanes % channels;
  const auto* from = static_cast<const typename Block::Sum*>(sums);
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

template <typename T, bool only_shifts_right>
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

  // The same with no left shift, and a last shift of 1.
  HWY_INLINE WideVector shrunk(const Sum* sums, std::ptrdiff_t channel, std::size_t vector) const {
    const std::size_t next = vector * hn::Lanes(Wide());
    const std::size_t at = channel + next;
    const Wide d;
    const WideVector high =
        rounded_high(hn::Add(hn::LoadU(d, sums + next), hn::LoadU(d, biases + at)),
                     hn::LoadU(d, mantissas + at));
    const WideVector nudged = hn::Add(high, hn::BroadcastSignBit(high));
    return hn::ShiftRight<1>(hn::Add(hn::Shr(nudged, hn::LoadU(d, first_shifts + at)), wide(1)));
  }

  HWY_INLINE void operator()(const Sum* sums, std::ptrdiff_t channel, T* y) const {
    if constexpr (only_shifts_right) {
      store_four(shrunk(sums, channel, 0), shrunk(sums, channel, 1), shrunk(sums, channel, 2),
                 shrunk(sums, channel, 3), range, y);
    } else {
      store_four(scaled(sums, channel, 0), scaled(sums, channel, 1), scaled(sums, channel, 2),
                 scaled(sums, channel, 3), range, y);
    }
  }

  const std::int32_t* biases;
  const std::int32_t* left_shifts;
  const std::int32_t* mantissas;
  const std::int32_t* first_shifts;
  const std::int32_t* last_shifts;
  OutputRange range;
};

template <typename T, bool only_shifts_right>
void finish_fixed(const FixedPlan& plan, const void* sums, std::ptrdiff_t count, void* y) {
  finish_all(FixedBlock<T, only_shifts_right>{plan.biases.data(), plan.left_shifts.data(),
                                              plan.mantissas.data(), plan.first_shifts.data(),
                                              plan.last_shifts.data(), plan.range},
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

template <typename T>
void finish_any_fixed(const FixedPlan& plan, const void* sums, std::ptrdiff_t count, void* y) {
  (plan.only_shifts_right ? finish_fixed<T, true> : finish_fixed<T, false>)(plan, sums, count, y);
}

FinishKernel<FixedPlan> fixed_for(Element result) {
  if (result == Element::i8) return finish_any_fixed<std::int8_t>;
  return result == Element::ui8 ? finish_any_fixed<std::uint8_t> : finish_any_fixed<std::int16_t>;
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
HWY_EXPORT(wide_for);
HWY_EXPORT(for_floats);

FinishKernel<FixedPlan> fixed_kernel(Element result) {
  return HWY_DYNAMIC_DISPATCH(fixed_for)(result);
}
FinishKernel<RealPlan<double>> wide_kernel(SumType type) {
  return HWY_DYNAMIC_DISPATCH(wide_for)(type);
}
FinishKernel<RealPlan<float>> float_kernel() { return HWY_DYNAMIC_DISPATCH(for_floats)(); }

}  // namespace assay::simd
#endif
