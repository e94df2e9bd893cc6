// Runs a kernel along the rows of a broadcast. Included once for each instruction set.
#if defined(ASSAY_SIMD_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_SIMD_ROWS_INL_H
#undef ASSAY_SIMD_ROWS_INL_H
#else
#define ASSAY_SIMD_ROWS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "conformance/backends/simd/routines/binary/operands.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {

// A stretched operand is a block of copies, and its mask keeps it from advancing.
template <typename T>
struct Row {
  const T* a_at(std::size_t i) const { return a + (i & a_mask); }
  const T* b_at(std::size_t i) const { return b + (i & b_mask); }

  const T* a;
  const T* b;
  T* y;
  std::size_t a_mask;
  std::size_t b_mask;
};

// A Block computes lanes() results at a time. The last block overlaps the one before, so there is
// one arithmetic for body and tail, and no read outside a tensor. By value, since a store through
// `y` could otherwise change the constants as far as the compiler knows.
template <typename T, typename Block>
HWY_NOINLINE void sweep(const Block block, const Row<T> row, std::size_t first, std::size_t end) {
  const std::size_t lanes = block.lanes();
  const std::size_t last = end - lanes;
#pragma GCC unroll 2
  for (std::size_t i = first; i < last; i += lanes) block(row.a_at(i), row.b_at(i), row.y + i);
  block(row.a_at(last), row.b_at(last), row.y + last);
}

// A row shorter than a block goes through padded copies.
template <typename T, typename Block>
void run_row(const Block& block, const T* a, bool a_moves, const T* b, bool b_moves, T* y,
             std::size_t count) {
  using Copies = std::array<T, HWY_MAX_BYTES>;  // four vectors of 32-bit lanes
  HWY_ALIGN Copies a_copies;
  HWY_ALIGN Copies b_copies;
  HWY_ALIGN Copies y_copies;
  const bool is_short = count < block.lanes();
  const auto stage = [&](const T* from, bool moves, Copies& copies) -> const T* {
    if (moves && !is_short) return from;
    std::fill_n(copies.begin(), block.lanes(), *from);
    if (moves) std::copy_n(from, count, copies.begin());
    return copies.data();
  };
  const Row<T> row{stage(a, a_moves, a_copies), stage(b, b_moves, b_copies),
                   is_short ? y_copies.data() : y, a_moves ? SIZE_MAX : 0, b_moves ? SIZE_MAX : 0};
  sweep(block, row, 0, std::max(count, block.lanes()));
  if (is_short) std::copy_n(y_copies.begin(), count, y);
}

template <typename T, typename Block>
void run_rows(const BinaryOperands& operands, const Block& block) {
  const auto row = operands.loops.at(0);
  T* y = static_cast<T*>(operands.y);
  operands.loops.for_each_from(1, [&](const Loops<2>::Offsets& at) {
    run_row(block, static_cast<const T*>(operands.a) + at[0], row.steps[0] != 0,
            static_cast<const T*>(operands.b) + at[1], row.steps[1] != 0, y, row.count);
    y += row.count;
  });
}

}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
