// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/ops/tfl/sub/kernels.h"

#include "conformance/backends/simd/ops/tfl/sub/estimate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/ops/tfl/sub/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "conformance/backends/simd/routines/binary/rows-inl.h"
#include "conformance/backends/simd/routines/rescale-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

template <typename T>
using Tag = hn::ScalableTag<T>;

struct FloatBlock {
  static std::size_t lanes() { return hn::Lanes(Tag<float>()); }

  HWY_INLINE void operator()(const float* a, const float* b, float* y) const {
    const Tag<float> d;
    auto x = hn::Sub(hn::LoadU(d, a), hn::LoadU(d, b));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
    // x86 returns its second operand for a NaN or two zeros, which is just what the op asks.
    x = hn::Min(hn::Set(d, high), hn::Max(hn::Set(d, low), x));
#else
    x = hn::IfThenElse(hn::Lt(x, hn::Set(d, low)), hn::Set(d, low), x);
    x = hn::IfThenElse(hn::Gt(x, hn::Set(d, high)), hn::Set(d, high), x);
#endif
    hn::StoreU(x, d, y);
  }

  float low;
  float high;
};

template <typename T>
struct IntegerBlock {
  static std::size_t lanes() { return hn::Lanes(Tag<T>()); }

  HWY_INLINE void operator()(const T* a, const T* b, T* y) const {
    const Tag<T> d;
    const hn::RebindToUnsigned<Tag<T>> wrapping;
    const auto x =
        hn::Sub(hn::BitCast(wrapping, hn::LoadU(d, a)), hn::BitCast(wrapping, hn::LoadU(d, b)));
    hn::StoreU(hn::Clamp(hn::BitCast(d, x), hn::Set(d, low), hn::Set(d, high)), d, y);
  }

  T low;
  T high;
};

// A shift with ties away from zero adds a half, and one less to a negative number.
struct Rounding {
  explicit Rounding(int places)
      : shift(places), half(static_cast<std::int32_t>(1U << places >> 1)) {}

  // Of a number to which the half was added. It was negative if `sign` is below `zero`.
  HWY_INLINE WideVector finish(WideVector x, WideVector sign, std::int32_t zero = 0) const {
    const auto is_negative = hn::Lt(sign, wide(shift > 0 ? zero : INT32_MIN));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // Under a mask, this is one instruction.
    return hn::Shr(hn::IfThenElse(is_negative, hn::Sub(x, wide(1)), x), wide(shift));
#else
    return hn::ShiftRightSame(hn::Add(x, hn::VecFromMask(Wide(), is_negative)), shift);
#endif
  }

  int shift;
  std::int32_t half;
};

// (x * mantissa + bias) >> 31
HWY_INLINE WideVector multiply_high(WideVector x, std::int32_t mantissa, std::int64_t bias) {
#if HWY_TARGET == HWY_SCALAR
  return wide(static_cast<std::int32_t>((std::int64_t{hn::GetLane(x)} * mantissa + bias) >> 31));
#else
  const hn::Repartition<std::uint64_t, Wide> pairs;
  const WideVector odd_lanes = hn::BitCast(Wide(), hn::ShiftRight<32>(hn::BitCast(pairs, x)));
  const auto even =
      hn::Add(hn::BitCast(pairs, hn::MulEven(x, wide(mantissa))), hn::Set(pairs, bias));
  const auto odd =
      hn::Add(hn::BitCast(pairs, hn::MulEven(odd_lanes, wide(mantissa))), hn::Set(pairs, bias));
  return hn::OddEven(hn::BitCast(Wide(), hn::Add(odd, odd)),
                     hn::BitCast(Wide(), hn::ShiftRight<31>(even)));
#endif
}

// The real formula. One operand's scaler is a half, which only shortens its left shift. For the
// other, the left shift cancels most of the 31, and the rest splits into two 32-bit products.
template <typename T, bool a_is_halved>
class ExactBlock {
 public:
  explicit ExactBlock(const QuantizedSub& given)
      : params(given),
        flip_(params.adds ? -1 : 0),
        excess_((a_is_halved ? params.a_zero : -(params.b_zero ^ flip_)) * (1 << (kLeftShift - 1))),
        scaled_zero_(a_is_halved ? params.b_zero : params.a_zero),
        high_(scaler().mantissa >> kDropped),
        low_(scaler().mantissa & ((1 << kDropped) - 1)),
        operand_(scaler().right_shift),
        output_(params.y.right_shift) {}

  static std::size_t lanes() { return 4 * hn::Lanes(Wide()); }

  HWY_INLINE void operator()(const T* a, const T* b, T* y) const {
    const std::size_t next = hn::Lanes(Wide());
    store_four(result(difference(a, b)), result(difference(a + next, b + next)),
               result(difference(a + 2 * next, b + 2 * next)),
               result(difference(a + 3 * next, b + 3 * next)), params.range(), y);
  }

  QuantizedSub params;

 private:
  static constexpr int kLeftShift = sizeof(T) == 1 ? 20 : 15;
  static constexpr int kDropped = 31 - kLeftShift;

  Scaler scaler() const { return a_is_halved ? params.b : params.a; }

  HWY_INLINE WideVector difference(const T* a, const T* b) const {
    const WideVector whole = a_is_halved ? load_wide(a) : hn::Xor(load_wide(b), wide(flip_));
    const WideVector halved = hn::ShiftLeft<kLeftShift - 1>(whole);
    const WideVector x = load_wide(a_is_halved ? b : a);
    const WideVector high =
        hn::Add(hn::Mul(x, wide(high_)), wide(operand_.half - scaled_zero_ * high_));
    const WideVector low =
        hn::Add(hn::Mul(x, wide(low_)), wide((1 << (kDropped - 1)) - scaled_zero_ * low_));
    const WideVector scaled =
        operand_.finish(hn::Add(high, hn::ShiftRight<kDropped>(low)), x, scaled_zero_);
    return a_is_halved ? hn::Sub(halved, scaled) : hn::Sub(scaled, halved);
  }

  HWY_INLINE WideVector result(WideVector x) const {
    const std::int64_t bias =
        (1 << 30) + (std::int64_t{output_.half} << 31) - std::int64_t{excess_} * params.y.mantissa;
    return output_.finish(multiply_high(x, params.y.mantissa, bias), x, excess_);
  }

  std::int32_t flip_;  // halving is exact, so a sum can negate that operand: ~b - ~zero = zero - b
  std::int32_t excess_;  // in a difference, which leaves the zero point in the halved operand
  std::int32_t scaled_zero_;
  std::int32_t high_;
  std::int32_t low_;
  Rounding operand_;
  Rounding output_;
};

struct ShiftedBlock {
  static std::size_t lanes() { return hn::Lanes(Wide()); }

  static HWY_INLINE WideVector shifted(WideVector x, Rounding rounding) {
    return rounding.finish(hn::Add(x, wide(rounding.half)), x);
  }

  HWY_INLINE void operator()(const std::int16_t* a, const std::int16_t* b, std::int16_t* y) const {
    store_one(hn::Sub(shifted(load_wide(a), Rounding(params.a.right_shift)),
                      shifted(load_wide(b), Rounding(params.b.right_shift))),
              params.range(), y);
  }

  QuantizedSub params;
};

#if HWY_TARGET != HWY_SCALAR
// See estimate.h. Even and odd bytes are worked on apart, in place, so nothing is shuffled.
template <typename T, typename Exact>
struct EstimatedBlock {
  static constexpr int kCentre = hwy::IsSigned<T>() ? 0 : 128;
  using Narrow = hn::Repartition<std::int16_t, Tag<T>>;
  using Vector = hn::Vec<Narrow>;

  static std::size_t lanes() { return hn::Lanes(Tag<T>()); }
  static HWY_INLINE Vector all(int value) {
    return hn::Set(Narrow(), static_cast<std::int16_t>(value));
  }
  static HWY_INLINE Vector flip_if_unsigned(Vector x) {
    return kCentre == 0 ? x : hn::Xor(x, all(0x8080));
  }
  static HWY_INLINE Vector load(const T* from) {
    return flip_if_unsigned(hn::BitCast(Narrow(), hn::LoadU(Tag<T>(), from)));
  }

  static HWY_INLINE Vector fine_term(Vector x, const Estimate::Term& term) {
    return hn::Add(hn::Mul(x, all(term.fine_high)), hn::MulHigh(x, all(term.fine_low)));
  }

  HWY_INLINE Vector results(Vector a, Vector b, Vector& fine) const {
    constexpr int kBits = Estimate::kCoarseFractionBits;
    fine = hn::Add(hn::Add(fine_term(a, estimate.a), fine_term(b, estimate.b)),
                   all(estimate.fine_bias));
    const Vector coarse = hn::Add(
        hn::Add(hn::MulHigh(a, all(estimate.a.coarse)), hn::MulHigh(b, all(estimate.b.coarse))),
        all(estimate.coarse_bias));
    const Vector whole = hn::ShiftRight<kBits>(hn::Sub(coarse, hn::ShiftRight<16 - kBits>(fine)));
    return hn::Clamp(whole, all(exact.params.low - kCentre), all(exact.params.high - kCentre));
  }

  HWY_INLINE bool try_estimate(const T* a, const T* b, T* y) const {
    const Vector as = load(a);
    const Vector bs = load(b);
    Vector even_fine;
    Vector odd_fine;
    const Vector even = results(hn::ShiftLeft<8>(as), hn::ShiftLeft<8>(bs), even_fine);
    const Vector odd = results(hn::And(as, all(0xff00)), hn::And(bs, all(0xff00)), odd_fine);
    const Vector both = hn::Or(hn::AndNot(all(0xff00), even), hn::ShiftLeft<8>(odd));
    hn::StoreU(hn::BitCast(Tag<T>(), flip_if_unsigned(both)), Tag<T>(), y);
    const auto doubtful = hn::VecFromMask(
        Narrow(), hn::Lt(hn::Min(even_fine, odd_fine), all(estimate.doubtful_below)));
    return hn::AllFalse(Tag<T>(), hn::MaskFromVec(hn::BitCast(Tag<T>(), doubtful)));
  }

  // Where the first doubtful block starts, or `end`.
  static HWY_NOINLINE std::size_t estimate_from(const EstimatedBlock block, const Row<T> row,
                                                std::size_t first, std::size_t end) {
    for (std::size_t next = first; next < end; next += lanes()) {
      const std::size_t i = HWY_MIN(next, end - lanes());
      if (HWY_UNLIKELY(!block.try_estimate(row.a_at(i), row.b_at(i), row.y + i))) return i;
    }
    return end;
  }

  // Doubts that come close together mean scales rich in ties, where estimating is wasted work. So
  // each one doubles the stretch that is done exactly.
  friend void sweep(const EstimatedBlock& block, const Row<T>& row, std::size_t first,
                    std::size_t end) {
    std::size_t stretch = 0;
    while (true) {
      const std::size_t doubt = estimate_from(block, row, first, end);
      if (doubt == end) return;
      stretch = stretch > 0 && doubt < first + 2 * lanes() ? 2 * stretch : lanes();
      const std::size_t exact_end = HWY_MIN(doubt + stretch, end);
      HWY_NAMESPACE::sweep(block.exact, row, doubt, exact_end);
      first = exact_end;
    }
  }

  Estimate estimate;
  Exact exact;
};
#endif

template <typename T, typename Exact>
void run_quantized(const BinaryOperands& operands, const Exact& exact) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (sizeof(T) == 1) {
    using Estimated = EstimatedBlock<T, Exact>;
    if (const auto estimate = make_estimate(exact.params, Estimated::kCentre)) {
      run_rows<T>(operands, Estimated{*estimate, exact});
      return;
    }
  }
#endif
  run_rows<T>(operands, exact);
}

template <typename T>
void sub_general(const BinaryOperands& operands, const QuantizedSub& params) {
  if (!params.adds && params.a.mantissa == 1 << 30 && params.a.right_shift == 0) {
    run_quantized<T>(operands, ExactBlock<T, true>{params});
  } else {
    run_quantized<T>(operands, ExactBlock<T, false>{params});
  }
}

void f32_rows(const BinaryOperands& operands, float low, float high) {
  run_rows<float>(operands, FloatBlock{low, high});
}
void i32_rows(const BinaryOperands& operands, std::int32_t low, std::int32_t high) {
  run_rows<std::int32_t>(operands, IntegerBlock<std::int32_t>{low, high});
}
void i64_rows(const BinaryOperands& operands, std::int64_t low, std::int64_t high) {
  run_rows<std::int64_t>(operands, IntegerBlock<std::int64_t>{low, high});
}
void i8_rows(const BinaryOperands& operands, const QuantizedSub& params) {
  sub_general<std::int8_t>(operands, params);
}
void ui8_rows(const BinaryOperands& operands, const QuantizedSub& params) {
  sub_general<std::uint8_t>(operands, params);
}
void i16_rows(const BinaryOperands& operands, const QuantizedSub& params) {
  sub_general<std::int16_t>(operands, params);
}
void shifted_rows(const BinaryOperands& operands, const QuantizedSub& params) {
  run_rows<std::int16_t>(operands, ShiftedBlock{params});
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(f32_rows);
HWY_EXPORT(i32_rows);
HWY_EXPORT(i64_rows);
HWY_EXPORT(i8_rows);
HWY_EXPORT(ui8_rows);
HWY_EXPORT(i16_rows);
HWY_EXPORT(shifted_rows);

void sub_f32(const BinaryOperands& operands, float low, float high) {
  HWY_DYNAMIC_DISPATCH(f32_rows)(operands, low, high);
}
void sub_i32(const BinaryOperands& operands, std::int32_t low, std::int32_t high) {
  HWY_DYNAMIC_DISPATCH(i32_rows)(operands, low, high);
}
void sub_i64(const BinaryOperands& operands, std::int64_t low, std::int64_t high) {
  HWY_DYNAMIC_DISPATCH(i64_rows)(operands, low, high);
}
void sub_i8(const BinaryOperands& operands, const QuantizedSub& params) {
  HWY_DYNAMIC_DISPATCH(i8_rows)(operands, params);
}
void sub_ui8(const BinaryOperands& operands, const QuantizedSub& params) {
  HWY_DYNAMIC_DISPATCH(ui8_rows)(operands, params);
}
void sub_i16(const BinaryOperands& operands, const QuantizedSub& params) {
  HWY_DYNAMIC_DISPATCH(i16_rows)(operands, params);
}
void sub_i16_shifted(const BinaryOperands& operands, const QuantizedSub& params) {
  HWY_DYNAMIC_DISPATCH(shifted_rows)(operands, params);
}

}  // namespace assay::simd
#endif
