// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/routines/sums/kernels.h"

#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/routines/sums/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "conformance/backends/simd/routines/rescale-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

template <typename T>
using Tag = hn::ScalableTag<T>;

template <typename T>
HWY_INLINE std::ptrdiff_t lanes_of() {
  return static_cast<std::ptrdiff_t>(hn::Lanes(Tag<T>()));
}

template <typename T>
HWY_INLINE hn::Vec<Tag<T>> load(const std::byte* from, std::ptrdiff_t index = 0) {
  return hn::LoadU(Tag<T>(), reinterpret_cast<const T*>(from) + index);
}

template <typename T>
HWY_INLINE void store(hn::Vec<Tag<T>> vector, std::byte* to, std::ptrdiff_t index) {
  hn::StoreU(vector, Tag<T>(), reinterpret_cast<T*>(to) + index);
}

template <typename T>
HWY_INLINE hn::Vec<Tag<T>> spread(const std::byte* from) {
  T word;
  std::memcpy(&word, from, sizeof word);
  return hn::Set(Tag<T>(), word);
}

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
struct Quads {
  using Term = std::uint8_t;
  using Sum = std::int32_t;

  // Highway has no target for processors that have this instruction but not its successors.
  static HWY_INLINE void accumulate(WideVector& sum, WideVector x, WideVector w) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(x.raw), "vm"(w.raw));
  }
};

struct QuadsOfX : Quads {
  static HWY_INLINE void accumulate(WideVector& sum, WideVector x, WideVector w) {
    Quads::accumulate(sum, hn::Xor(x, wide(~0x7f7f7f7f)), w);
  }
};
#endif

struct Pairs {
  using Term = std::int16_t;
  using Sum = std::int32_t;

  static HWY_INLINE void accumulate(WideVector& sum, WideVector x, WideVector w) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
    const WideVector low =
        hn::Mul(hn::ShiftRight<16>(hn::ShiftLeft<16>(x)), hn::ShiftRight<16>(hn::ShiftLeft<16>(w)));
    sum = hn::Add(sum, hn::Add(low, hn::Mul(hn::ShiftRight<16>(x), hn::ShiftRight<16>(w))));
#else
    WideVector second = hn::Zero(Wide());
    const WideVector first = hn::ReorderWidenMulAccumulate(
        Wide(), hn::BitCast(Tag<Term>(), x), hn::BitCast(Tag<Term>(), w), hn::Zero(Wide()), second);
    sum = hn::Add(sum, hn::RearrangeToOddPlusEven(first, second));
#endif
  }
};

template <typename T>
struct Reals {
  using Term = T;
  using Sum = T;
  using Vector = hn::Vec<Tag<T>>;

  static HWY_INLINE void accumulate(Vector& sum, Vector x, Vector w) {
    sum = hn::MulAdd(x, w, sum);
  }
};

template <typename Term, typename T>
HWY_INLINE hn::Vec<Tag<Term>> load_as(const T* from) {
  const Tag<Term> d;
  const auto given = hn::LoadU(hn::Rebind<T, Tag<Term>>(), from);
  if constexpr (sizeof(T) == sizeof(Term)) {
    return hn::BitCast(d, given);
  } else if constexpr (std::is_same_v<Term, double>) {
    return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<std::int32_t, Tag<Term>>(), given));
  } else {
    return hn::PromoteTo(d, given);
  }
}

template <typename Term>
HWY_INLINE Term* fill(Term* to, std::ptrdiff_t count, Term value) {
  for (std::ptrdiff_t i = 0; i < count; i += lanes_of<Term>())
    hn::StoreU(hn::Set(Tag<Term>(), value), Tag<Term>(), to + i);
  return to + count;
}

// Whole vectors are written in order, so what is too much is overwritten.
template <typename T, typename Term>
void copy(const Image& given, const void* x, void* terms) {
  const Image image = given;
  const auto offset = static_cast<Term>(image.offset);
  const auto border = static_cast<Term>(image.border);
  const T* from = static_cast<const T*>(x);
  const T* const end = from + image.rows * image.row_size;
  Term* const start = static_cast<Term*>(terms);
  Term* to = start;
  for (std::ptrdiff_t row = 0; row < image.rows; ++row, from += image.row_size) {
    to = fill(to, start + image.origin + row * image.pitch - to, border);
    const std::ptrdiff_t reach =
        image.repeats > 1 ? 0 : HWY_MIN(image.row_size, end - from - lanes_of<Term>() + 1);
    std::ptrdiff_t i = 0;
    for (; i < reach; i += lanes_of<Term>())
      hn::StoreU(hn::Add(load_as<Term>(from + i), hn::Set(Tag<Term>(), offset)), Tag<Term>(),
                 to + i);
    for (; image.repeats == 1 && i < image.row_size; ++i)
      to[i] = static_cast<Term>(from[i] + offset);
    for (; i < image.row_size; ++i)
      fill(to + i * image.repeats, image.repeats, static_cast<Term>(from[i] + offset));
    to += image.row_size * image.repeats;
  }
  fill(to, start + image.size - to, border);
}

// The sums of a tile are a pack of parameters, as SVE's vectors cannot be put in an array.
template <typename A, std::ptrdiff_t vectors, std::ptrdiff_t... i, typename... Vector>
HWY_INLINE void dense_tile(const Pass& pass, const std::ptrdiff_t* windows, std::byte* to,
                           Vector... sums) {
  using Sum = A::Sum;
  const std::ptrdiff_t lanes = lanes_of<Sum>();

  const std::byte* weights = pass.weights;
  for (const std::ptrdiff_t step : pass.steps) {
    weights += vectors * lanes * sizeof(Sum);

    (A::accumulate(sums, spread<Sum>(pass.x + step + windows[i / vectors]),
                   load<Sum>(weights, i % vectors * lanes)),
     ...);
  }
  (store<Sum>(sums, to, i / vectors * pass.pitch + i % vectors * lanes), ...);
}

template <typename A, std::ptrdiff_t vectors, std::ptrdiff_t... i>
HWY_INLINE void dense_tiles(const Pass pass, const std::ptrdiff_t* windows,
                            std::integer_sequence<std::ptrdiff_t, i...> /*sums*/) {
  using Sum = A::Sum;
  for (std::ptrdiff_t pixel = 0; pixel < pass.pixels; pixel += sizeof...(i) / vectors) {
    dense_tile<A, vectors, i...>(pass, windows + pixel,
                                 pass.sums + pixel * pass.pitch * sizeof(Sum),
                                 load<Sum>(pass.weights, i % vectors * lanes_of<Sum>())...);
  }
}

template <typename A, std::ptrdiff_t pixels, std::ptrdiff_t vectors>
void dense(const Pass& pass, const std::ptrdiff_t* windows) {
  dense_tiles<A, vectors>(pass, windows,
                          std::make_integer_sequence<std::ptrdiff_t, pixels * vectors>());
}

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
// With one vector of channels, the loads of x are the limit. So each takes two words, and a channel
// has two lanes until the end.
struct TwoVectors {
  WideVector first;
  WideVector second;
};

template <bool has_second>
HWY_INLINE void accumulate_two_words(TwoVectors& sums, const std::byte* x,
                                     const std::byte* weights) {
  const WideVector words = hn::BitCast(Wide(), spread<std::int64_t>(x));
  Quads::accumulate(sums.first, words, load<std::int32_t>(weights));
  if (has_second) Quads::accumulate(sums.second, words, load<std::int32_t>(weights + sizeof words));
}

template <bool has_second, std::ptrdiff_t... i, typename... Sums>
HWY_INLINE void narrow_tile(const Pass& pass, const std::ptrdiff_t* windows, std::byte* to,
                            Sums... sums) {
  const std::byte* weights = pass.weights + sizeof(WideVector);
  for (const std::ptrdiff_t step : pass.steps) {
    (accumulate_two_words<has_second>(sums, pass.x + step + windows[i], weights), ...);
    weights += sizeof(TwoVectors);
  }
  const WideVector start = load<std::int32_t>(pass.weights);
  (store<std::int32_t>(hn::Add(hn::Add(hn::ConcatEven(Wide(), sums.second, sums.first), start),
                               hn::ConcatOdd(Wide(), sums.second, sums.first)),
                       to, i * pass.pitch),
   ...);
}

template <bool has_second, std::ptrdiff_t... i>
HWY_INLINE void narrow_tiles(const Pass pass, const std::ptrdiff_t* windows,
                             std::integer_sequence<std::ptrdiff_t, i...> /*pixels*/) {
  for (std::ptrdiff_t pixel = 0; pixel < pass.pixels; pixel += sizeof...(i)) {
    narrow_tile<has_second, i...>(pass, windows + pixel,
                                  pass.sums + pixel * pass.pitch * sizeof(std::int32_t),
                                  (static_cast<void>(i), TwoVectors{wide(0), wide(0)})...);
  }
}

void dense_narrow(const Pass& pass, const std::ptrdiff_t* windows) {
  const std::make_integer_sequence<std::ptrdiff_t, kTilePixels> pixels;
  if (2 * pass.pitch > lanes_of<std::int32_t>()) {
    narrow_tiles<true>(pass, windows, pixels);
  } else {
    narrow_tiles<false>(pass, windows, pixels);
  }
}
#endif

template <typename A>
void interleave(const std::byte* const* rows, std::ptrdiff_t count, std::byte* words) {
  using Term = A::Term;
  constexpr std::size_t kTerms = sizeof(typename A::Sum) / sizeof(Term);
  std::array<const std::byte*, kTerms> from;
  std::copy_n(rows, kTerms, from.begin());
  for (std::ptrdiff_t i = 0; i < count; i += lanes_of<Term>()) {
    Term* to = reinterpret_cast<Term*>(words) + i * kTerms;
    if constexpr (kTerms == 4) {
      hn::StoreInterleaved4(load<Term>(from[0], i), load<Term>(from[1], i), load<Term>(from[2], i),
                            load<Term>(from[3], i), Tag<Term>(), to);
    } else {
      hn::StoreInterleaved2(load<Term>(from[0], i), load<Term>(from[1], i), Tag<Term>(), to);
    }
  }
}

// Moves the pass on to the next tile.
template <typename A, std::ptrdiff_t... i, typename... Vector>
HWY_INLINE void depthwise_tile(Pass& pass, std::ptrdiff_t width, std::ptrdiff_t window_step,
                               Vector... sums) {
  using Sum = A::Sum;
  const std::byte* weights = pass.weights;
  for (const std::ptrdiff_t step : pass.steps) {
    weights += width * sizeof(Sum);
    (A::accumulate(sums, load<Sum>(pass.x + step + i * window_step), load<Sum>(weights)), ...);
  }
  (store<Sum>(sums, pass.sums, i * pass.pitch), ...);
  pass.x += sizeof...(i) * window_step;
  pass.sums += sizeof...(i) * pass.pitch * sizeof(Sum);
  pass.pixels -= sizeof...(i);
}

// The last vector comes first, as its spare lanes fall on the first channels of the next pixel.
template <typename A>
void depthwise(const Pass& given, std::ptrdiff_t width, std::ptrdiff_t window_step) {
  using Sum = A::Sum;
  const Pass whole = given;
  for (std::ptrdiff_t lane = width - lanes_of<Sum>(); lane >= 0; lane -= lanes_of<Sum>()) {
    Pass pass = whole;
    pass.x += lane * sizeof(Sum);
    pass.weights += lane * sizeof(Sum);
    pass.sums += lane * sizeof(Sum);
    const auto start = load<Sum>(pass.weights);
    while (pass.pixels >= 5)
      depthwise_tile<A, 0, 1, 2, 3, 4>(pass, width, window_step, start, start, start, start, start);
    if (pass.pixels >= 3) depthwise_tile<A, 0, 1, 2>(pass, width, window_step, start, start, start);
    while (pass.pixels > 0) depthwise_tile<A, 0>(pass, width, window_step, start);
  }
}

template <typename Sum>
void add(const std::byte* sums, std::ptrdiff_t count, std::byte* totals) {
  for (std::ptrdiff_t i = 0; i < count; i += lanes_of<Sum>()) {
    const auto wanted = hn::IfThenElseZero(hn::FirstN(Tag<Sum>(), count - i), load<Sum>(sums, i));
    store<Sum>(hn::Add(load<Sum>(totals, i), wanted), totals, i);
  }
}

template <typename A, typename T>
SumKernels kernels_of() {
  using Term = A::Term;
  using Sum = A::Sum;
  SumKernels all{.lanes = lanes_of<Sum>(),
                 .term_size = sizeof(Term),
                 .word_size = sizeof(Sum),
                 .most_vectors = 2,
                 .copy = copy<T, Term>,
                 .dense = {dense<A, kTilePixels, 1>, dense<A, kTilePixels / 2, 2>},
                 .dense_row = dense<A, 1, kRowVectors>,
                 .dense_row_of_x = nullptr,
                 .dense_narrow = nullptr,
                 .interleave = nullptr,
                 .depthwise = depthwise<A>,
                 .add = add<Sum>};
#if !HWY_ARCH_X86 || HWY_TARGET <= HWY_AVX3  // where there are 32 registers
  all.most_vectors = 4;
  all.dense[2] = dense<A, kTilePixels / 2, 3>;
  all.dense[3] = dense<A, kTilePixels / 2, 4>;
#endif
  if constexpr (sizeof(Term) < sizeof(Sum)) all.interleave = interleave<A>;
  return all;
}

bool knows_quads() {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
  return __builtin_cpu_supports("avx512vnni");
#else
  return false;
#endif
}

SumKernels kernels_for(Arithmetic arithmetic, Element x) {
  const bool is_i8 = x == Element::i8;
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
  if (arithmetic == Arithmetic::quads) {
    SumKernels all = kernels_of<Quads, std::int8_t>();
    all.dense_narrow = dense_narrow;
    all.dense_row_of_x = dense<QuadsOfX, 1, kRowVectors>;
    return all;
  }
#endif
  if (arithmetic == Arithmetic::floats) return kernels_of<Reals<float>, float>();
  if (arithmetic == Arithmetic::pairs)
    return is_i8 ? kernels_of<Pairs, std::int8_t>() : kernels_of<Pairs, std::int16_t>();
  return is_i8 ? kernels_of<Reals<double>, std::int8_t>()
               : kernels_of<Reals<double>, std::int16_t>();
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(knows_quads);
HWY_EXPORT(kernels_for);

bool has_quads() { return HWY_DYNAMIC_DISPATCH(knows_quads)(); }

SumKernels sum_kernels(Arithmetic arithmetic, Element x) {
  return HWY_DYNAMIC_DISPATCH(kernels_for)(arithmetic, x);
}

}  // namespace assay::simd
#endif
