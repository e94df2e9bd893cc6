// Highway compiles this file once for each instruction set, by including it again.
//
// These ops only move bytes. So the element is one more loop, and merging turns the innermost loops
// into a contiguous piece, whose size alone picks the routine that copies a row of such pieces.
#include "conformance/backends/simd/routines/copy/kernels.h"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/routines/copy/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Byte = std::uint8_t;

constexpr std::ptrdiff_t kLongestShortPiece = 64;

struct Row {
  std::ptrdiff_t piece;  // bytes
  std::ptrdiff_t count;
  std::ptrdiff_t step;  // bytes from one piece to the next
  std::ptrdiff_t to_step;
};

template <typename T>
void gather(Row row, const Byte* from, Byte* to) {
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0; i < row.count; ++i) {
    std::memcpy(to + i * row.to_step, from + i * row.step, sizeof(T));
  }
}

// Two moves that overlap cover any piece from `size` bytes to twice that.
template <std::ptrdiff_t size>
void copy_short(Row row, const Byte* from, Byte* to) {
  const std::ptrdiff_t rest = row.piece - size;
  for (std::ptrdiff_t i = 0; i < row.count; ++i) {
    std::memcpy(to + i * row.to_step, from + i * row.step, size);
    std::memcpy(to + i * row.to_step + rest, from + i * row.step + rest, size);
  }
}

#if HWY_TARGET == HWY_SCALAR
void copy_long(Row row, const Byte* from, Byte* to) {
  for (std::ptrdiff_t i = 0; i < row.count; ++i)
    std::memcpy(to + i * row.to_step, from + i * row.step, row.piece);
}
#else
using Bytes = hn::ScalableTag<Byte>;

// For rows of a few KiB, memcpy picks `rep movsb`, whose start-up then costs a sixth of the time.
void copy_long(Row row, const Byte* from, Byte* to) {
  const hn::CappedTag<Byte, kLongestShortPiece> d;
  const auto width = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  const std::ptrdiff_t last = row.piece - width;
  for (std::ptrdiff_t i = 0; i < row.count; ++i) {
    const Byte* source = from + i * row.step;
    Byte* target = to + i * row.to_step;
    hn::StoreU(hn::LoadU(d, source), d, target);
    std::ptrdiff_t at =
        width - static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(target) % width);
#pragma GCC unroll 4
    for (; at < last; at += width) hn::Store(hn::LoadU(d, source + at), d, target + at);
    hn::StoreU(hn::LoadU(d, source + last), d, target + last);
  }
}

template <typename T>
HWY_INLINE hn::Vec<Bytes> reversed(hn::Vec<Bytes> bytes) {
  if constexpr (sizeof(T) == 1) {
    const auto pairs =
        hn::BitCast(hn::Repartition<std::uint16_t, Bytes>(), reversed<std::uint16_t>(bytes));
    return hn::BitCast(Bytes(), hn::Or(hn::ShiftLeft<8>(pairs), hn::ShiftRight<8>(pairs)));
  } else {
    const hn::Repartition<T, Bytes> d;
    return hn::BitCast(Bytes(), hn::Reverse(d, hn::BitCast(d, bytes)));
  }
}

template <typename T>
void reverse(Row row, const Byte* from, Byte* to) {
  const std::size_t width = hn::Lanes(Bytes());
  const std::size_t size = row.count * sizeof(T);
  const Byte* const end = from + sizeof(T);
  for (std::size_t done = 0; done < size; done += width) {
    const std::size_t at = HWY_MIN(done, size - width);  // the last vector overlaps
    hn::StoreU(reversed<T>(hn::LoadU(Bytes(), end - at - width)), Bytes(), to + at);
  }
}

// A pair of vectors ends with a piece that is not wanted, so the last wanted one is copied apart.
template <typename T>
void every_other(Row row, const Byte* from, Byte* to) {
  const hn::Repartition<T, Bytes> d;
  const std::size_t width = hn::Lanes(Bytes());
  const std::size_t size = (row.count - 1) * sizeof(T);
  for (std::size_t done = 0; done < size; done += width) {
    const std::size_t at = HWY_MIN(done, size - width);
    const auto low = hn::BitCast(d, hn::LoadU(Bytes(), from + 2 * at));
    const auto high = hn::BitCast(d, hn::LoadU(Bytes(), from + 2 * at + width));
    hn::StoreU(hn::BitCast(Bytes(), hn::ConcatEven(d, high, low)), Bytes(), to + at);
  }
  std::memcpy(to + size, from + 2 * size, sizeof(T));
}
#endif

constexpr std::ptrdiff_t kTileSide = 16;

// To interleave its two halves turns the bits of each index in a tile by one place.
template <typename T>
HWY_INLINE void riffle(const T* HWY_RESTRICT from, T* HWY_RESTRICT to) {
  constexpr std::size_t kHalf = kTileSide * kTileSide / 2;
  const hn::CappedTag<T, kHalf> d;
  for (std::size_t i = 0; i < kHalf; i += hn::Lanes(d))
    hn::StoreInterleaved2(hn::LoadU(d, from + i), hn::LoadU(d, from + kHalf + i), d, to + 2 * i);
}

// The pieces of `row` are neighbours in the result, and those of `across` in x. The last tiles
// overlap those before.
template <typename T>
void transpose(Row row, CopyLoops::Loop across, const Byte* from, Byte* to) {
  HWY_ALIGN std::array<T, kTileSide * kTileSide> tile;
  HWY_ALIGN std::array<T, kTileSide * kTileSide> other;
  for (std::ptrdiff_t next_i = 0; next_i < across.count; next_i += kTileSide) {
    const std::ptrdiff_t i = HWY_MIN(next_i, across.count - kTileSide);
    for (std::ptrdiff_t next_j = 0; next_j < row.count; next_j += kTileSide) {
      const std::ptrdiff_t j = HWY_MIN(next_j, row.count - kTileSide);
      for (std::ptrdiff_t k = 0; k < kTileSide; ++k)
        std::memcpy(&tile[k * kTileSide], from + (j + k) * row.step + i * sizeof(T),
                    kTileSide * sizeof(T));
      for (std::ptrdiff_t turned = 1; turned < kTileSide; turned *= 4) {
        riffle(tile.data(), other.data());
        riffle(other.data(), tile.data());
      }
      for (std::ptrdiff_t k = 0; k < kTileSide; ++k)
        std::memcpy(to + (i + k) * across.steps[1] + j * sizeof(T), &tile[k * kTileSide],
                    kTileSide * sizeof(T));
    }
  }
}

// False if the loops do not swap two long axes of small pieces.
bool transpose_tiles(CopyLoops loops, std::size_t level, Row row, const Byte* from, Byte* to) {
  auto* tiles = transpose<std::uint8_t>;
  if (row.piece == 2) tiles = transpose<std::uint16_t>;
  if (row.piece == 4) tiles = transpose<std::uint32_t>;
  for (std::size_t outer = level + 1; loops.at(outer).count > 1; ++outer) {
    const CopyLoops::Loop across = loops.at(outer);
    if (across.steps[0] != row.piece || across.count < kTileSide) continue;
    loops.swap(level + 1, outer);
    loops.for_each_from(level + 2, [&](const CopyLoops::Offsets& at) {
      tiles(row, across, from + at[0], to + at[1]);
    });
    return true;
  }
  return false;
}

// The loop around a row is compiled with it, since a row may have only a few pieces.
template <void (*copy_row)(Row, const Byte*, Byte*)>
void each_row(const CopyLoops& loops, std::size_t level, Row row, const Byte* from, Byte* to) {
  loops.for_each_from(level, [&](const CopyLoops::Offsets& at)
                                 HWY_ATTR { copy_row(row, from + at[0], to + at[1]); });
}

using RowCopier = void (*)(const CopyLoops&, std::size_t, Row, const Byte*, Byte*);

template <typename T>
RowCopier lane_copier([[maybe_unused]] Row row) {
#if HWY_TARGET != HWY_SCALAR
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(hn::Repartition<T, Bytes>()));
  if (row.to_step != row.piece) return each_row<gather<T>>;
  if (row.count >= lanes && row.step == -row.piece) return each_row<reverse<T>>;
  if (row.count > lanes && row.step == 2 * row.piece) return each_row<every_other<T>>;
#endif
  return each_row<gather<T>>;
}

RowCopier copier_for(Row row) {
  switch (row.piece) {
    case 1: return lane_copier<std::uint8_t>(row);
    case 2: return lane_copier<std::uint16_t>(row);
    case 3: return each_row<copy_short<2>>;
    case 4: return lane_copier<std::uint32_t>(row);
    case 8: return lane_copier<std::uint64_t>(row);
    default: break;
  }
  if (row.piece < 8) return each_row<copy_short<4>>;
  if (row.piece <= 16) return each_row<copy_short<8>>;
  if (row.piece <= 32) return each_row<copy_short<16>>;
  return row.piece <= kLongestShortPiece ? each_row<copy_short<kLongestShortPiece / 2>>
                                         : each_row<copy_long>;
}

void copy_loops(const CopyLoops& loops, const Byte* from, Byte* to) {
  const bool has_piece =
      loops.at(0).steps == CopyLoops::Offsets{1, 1};  // or pieces are single bytes
  const std::size_t level = has_piece ? 1 : 0;
  const auto [count, steps] = loops.at(level);
  const Row row{has_piece ? loops.at(0).count : 1, count, steps[0], steps[1]};
  const bool may_transpose =
      row.piece <= 4 && row.piece != 3 && row.to_step == row.piece && row.count >= kTileSide;
  if (may_transpose && transpose_tiles(loops, level, row, from, to)) return;
  copier_for(row)(loops, level + 1, row, from, to);
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(copy_loops);

void copy_bytes(const CopyLoops& loops, const void* from, void* to) {
  HWY_DYNAMIC_DISPATCH(copy_loops)(loops, static_cast<const std::uint8_t*>(from),
                                   static_cast<std::uint8_t*>(to));
}

}  // namespace assay::simd
#endif
