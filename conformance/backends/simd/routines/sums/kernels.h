// The inner loops of the ops that have weights.
//
// They work on a copy of x inside a border, so padding needs no code, and a vector may be read past
// the end of a row. An element of the copy is a term. A word is the one, two or four neighbouring
// terms that one instruction multiplies by as many weights, and adds to one lane of sums.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "conformance/backends/simd/routines/quantized.h"

namespace assay::simd {

enum class Arithmetic : std::uint8_t {
  quads,  // of unsigned bytes, times signed bytes. It takes AVX-512 VNNI.
  pairs,  // of 16 bits
  floats,
  doubles,  // exact, for the integers whose sums may leave 32 bits
};

// A kernel may touch this many bytes past what it is given to write, and past a copy that it reads.
inline constexpr std::ptrdiff_t kKernelSlack = 1024;

// The copy of one image of the batch. All counts are in terms.
struct Image {
  std::ptrdiff_t rows;      // of x
  std::ptrdiff_t row_size;  // of x
  std::ptrdiff_t repeats;   // of each element
  std::ptrdiff_t pitch;     // from a row of the copy to the next
  std::ptrdiff_t origin;    // where x starts in the copy
  std::ptrdiff_t size;
  std::int32_t offset;  // from an element to its term
  std::int32_t border;  // the term of a real zero
};

// Weights as the kernels take them: a sum to start from for each lane, then a word for each lane
// and step. At each step a kernel reads x at the next of `steps`. Those and `windows` count bytes.
struct Pass {
  const std::byte* x;
  std::span<const std::ptrdiff_t> steps;
  const std::byte* weights;
  std::byte* sums;
  std::ptrdiff_t pixels;
  std::ptrdiff_t pitch;  // from the sums of a pixel to those of the next, in lanes
};

// Up to this many pixels share each load of weights. A dense kernel rounds `pixels` up to its own
// count.
inline constexpr std::ptrdiff_t kTilePixels = 10;
// With one pixel, this many vectors of channels share each load of x.
inline constexpr std::ptrdiff_t kRowVectors = 8;

struct SumKernels {
  using Dense = void (*)(const Pass& pass, const std::ptrdiff_t* windows);

  std::ptrdiff_t lanes;
  std::ptrdiff_t term_size;
  std::ptrdiff_t word_size;  // which is that of a sum too
  std::ptrdiff_t most_vectors;
  void (*copy)(const Image& image, const void* x, void* terms);
  // A lane is an output channel, and each word of x goes to all lanes. By vectors of channels,
  // less 1.
  std::array<Dense, 4> dense;
  Dense dense_row;
  Dense dense_row_of_x;  // reads x itself, and not a copy; or null
  Dense dense_narrow;    // for one vector of channels, with two words a step; or null
  // Makes `count` words, each from one term of each of these rows.
  void (*interleave)(const std::byte* const* rows, std::ptrdiff_t count, std::byte* words);
  // Each of `width` lanes has its own words. Those of a pixel lie `window_step` after the last.
  void (*depthwise)(const Pass& pass, std::ptrdiff_t width, std::ptrdiff_t window_step);
  void (*add)(const std::byte* sums, std::ptrdiff_t count, std::byte* totals);
};

bool has_quads();
SumKernels sum_kernels(Arithmetic arithmetic, Element x);

}  // namespace assay::simd
