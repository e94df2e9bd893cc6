// Highway compiles this file once for each instruction set, by including it again.
//
// The 16-bit types are subtracted as f32. That has more than twice their precision and two bits, so
// rounding twice gives what rounding once would.
#include "conformance/backends/simd/ops/arith/subf/kernels.h"

#include <array>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/ops/arith/subf/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToSigned<Floats>;
using WordVector = hn::Vec<Words>;

// The last block overlaps the one before, and a row shorter than a block goes through padded
// copies. So there is one arithmetic for body and tail, and no read outside a tensor.
template <typename Block>
void run_row(const void* a_lanes, const void* b_lanes, void* y_lanes, std::size_t count) {
  using T = Block::Lane;
  const T* a = static_cast<const T*>(a_lanes);
  const T* b = static_cast<const T*>(b_lanes);
  T* y = static_cast<T*>(y_lanes);
  const std::size_t lanes = Block::lanes();
  if (count < lanes) {
    using Copies = std::array<T, HWY_MAX_BYTES / sizeof(T)>;
    Copies a_copies{};
    Copies b_copies{};
    Copies y_copies;
    std::memcpy(a_copies.data(), a, count * sizeof(T));
    std::memcpy(b_copies.data(), b, count * sizeof(T));
    Block::run(a_copies.data(), b_copies.data(), y_copies.data());
    std::memcpy(y, y_copies.data(), count * sizeof(T));
    return;
  }
  const std::size_t last = count - lanes;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < last; i += lanes) Block::run(a + i, b + i, y + i);
  Block::run(a + last, b + last, y + last);
}

template <typename T>
struct NativeBlock {
  using Lane = T;

  static std::size_t lanes() { return hn::Lanes(hn::ScalableTag<T>()); }

  static HWY_INLINE void run(const T* a, const T* b, T* y) {
    const hn::ScalableTag<T> d;
    hn::StoreU(hn::Sub(hn::LoadU(d, a), hn::LoadU(d, b)), d, y);
  }
};

HWY_INLINE WordVector all(std::uint32_t bits) {
  return hn::Set(Words(), static_cast<std::int32_t>(bits));
}

// Adds what makes cutting off the low `places` bits round to nearest even.
template <int places>
HWY_INLINE WordVector with_bias(WordVector x) {
  const WordVector odd = hn::And(hn::ShiftRight<places>(x), all(1));
  return hn::Add(hn::Add(x, all((1U << (places - 1)) - 1)), odd);
}

// Each word holds two lanes, which are worked on apart, so nothing is shuffled. A Format takes a
// lane in the high half of a word to an f32 and back, where the low half may then hold anything.
template <typename Format>
struct PairedBlock {
  using Lane = std::uint16_t;

  static std::size_t lanes() { return 2 * hn::Lanes(Words()); }

#if HWY_TARGET == HWY_SCALAR
  static HWY_INLINE WordVector load(const Lane* from) {
    return all(from[0] | std::uint32_t{from[1]} << 16);
  }
  static HWY_INLINE void store(WordVector x, Lane* to) {
    to[0] = static_cast<Lane>(hn::GetLane(x));
    to[1] = static_cast<Lane>(hn::GetLane(x) >> 16);
  }
#else
  using Halves = hn::Repartition<Lane, Words>;
  static HWY_INLINE WordVector load(const Lane* from) {
    return hn::BitCast(Words(), hn::LoadU(Halves(), from));
  }
  static HWY_INLINE void store(WordVector x, Lane* to) {
    hn::StoreU(hn::BitCast(Halves(), x), Halves(), to);
  }
#endif

  static HWY_INLINE WordVector difference(WordVector a, WordVector b) {
    const auto x =
        hn::Sub(hn::BitCast(Floats(), Format::widen(a)), hn::BitCast(Floats(), Format::widen(b)));
    return Format::narrow(hn::BitCast(Words(), x));
  }

  static HWY_INLINE void run(const Lane* a, const Lane* b, Lane* y) {
    const hn::RebindToUnsigned<Words> logical;
    const WordVector high = all(0xffff0000);
    const WordVector as = load(a);
    const WordVector bs = load(b);
    const WordVector even = difference(hn::ShiftLeft<16>(as), hn::ShiftLeft<16>(bs));
    const WordVector odd = difference(hn::And(as, high), hn::And(bs, high));
    const WordVector low = hn::BitCast(Words(), hn::ShiftRight<16>(hn::BitCast(logical, even)));
    store(hn::Or(low, hn::And(odd, high)), y);
  }
};

// Highway's own demotion truncates. A NaN needs no care: whether it is an operand's or a new one,
// its low half is zero, so the bias cannot carry out of it.
struct BrainFloat {
  static HWY_INLINE WordVector widen(WordVector x) { return x; }
  static HWY_INLINE WordVector narrow(WordVector x) { return with_bias<16>(x); }
};

#if HWY_ARCH_X86 ? HWY_TARGET <= HWY_AVX2 : HWY_ARCH_ARM_A64 && HWY_TARGET <= HWY_NEON
// Only here are Highway's conversions the hardware's. Elsewhere they truncate, and know neither
// infinity nor NaN.
struct HalfBlock {
  using Lane = hwy::float16_t;

  static std::size_t lanes() { return hn::Lanes(Floats()); }

  static HWY_INLINE void run(const Lane* a, const Lane* b, Lane* y) {
    const hn::Rebind<Lane, Floats> d;
    const auto x =
        hn::Sub(hn::PromoteTo(Floats(), hn::LoadU(d, a)), hn::PromoteTo(Floats(), hn::LoadU(d, b)));
    hn::StoreU(hn::DemoteTo(d, x), d, y);
  }
};
#else
// The exponent keeps its bias. That scales both operands by 2^-112, which subtraction does not
// notice, and makes the subnormals of f16 those of f32.
struct Half {
  static HWY_INLINE WordVector widen(WordVector x) {
    const auto is_special = hn::Eq(hn::And(x, all(0x7c000000)), all(0x7c000000));
    return hn::Or(hn::And(hn::ShiftRight<3>(x), all(0x8fffffff)),
                  hn::IfThenElseZero(is_special, all(0x70000000)));
  }

  static HWY_INLINE WordVector narrow(WordVector x) {
    const WordVector magnitude = hn::And(x, all(0x7fffffff));
    const WordVector rounded = hn::Min(with_bias<13>(magnitude), all(0x7c00 << 13));
    const WordVector quiet = hn::IfThenElseZero(hn::Gt(magnitude, all(0x7f800000)), all(1 << 25));
    return hn::Or(hn::Or(hn::Xor(x, magnitude), quiet), hn::ShiftLeft<3>(rounded));
  }
};
using HalfBlock = PairedBlock<Half>;
#endif

void f16_row(const void* a, const void* b, void* y, std::size_t count) {
  run_row<HalfBlock>(a, b, y, count);
}
void bf16_row(const void* a, const void* b, void* y, std::size_t count) {
  run_row<PairedBlock<BrainFloat>>(a, b, y, count);
}
void f32_row(const void* a, const void* b, void* y, std::size_t count) {
  run_row<NativeBlock<float>>(a, b, y, count);
}
void f64_row(const void* a, const void* b, void* y, std::size_t count) {
  run_row<NativeBlock<double>>(a, b, y, count);
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(f16_row);
HWY_EXPORT(bf16_row);
HWY_EXPORT(f32_row);
HWY_EXPORT(f64_row);

void subf_f16(const void* a, const void* b, void* y, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(f16_row)(a, b, y, count);
}
void subf_bf16(const void* a, const void* b, void* y, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(bf16_row)(a, b, y, count);
}
void subf_f32(const void* a, const void* b, void* y, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(f32_row)(a, b, y, count);
}
void subf_f64(const void* a, const void* b, void* y, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(f64_row)(a, b, y, count);
}

}  // namespace assay::simd
#endif
