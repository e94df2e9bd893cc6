// Solves for scales and operands at which one rounding step decides the result.
//
// A tie in an early step is not enough. Its other outcome moves the difference by one part in a
// million of an output step, so the output scale must also put a rounding border just there.
#pragma once

#include "vectors/ops/tfl/sub/paths.h"
#include "reference/random/random.h"

namespace assay::tfl::sub {

enum class Slip {
  input_product_tie,   // goes down
  input_shift_tie,     // goes toward zero
  output_product_tie,  // goes down
  output_shift_tie,    // goes toward zero
  input_multiplier,    // is rounded the other way
  output_multiplier,   // likewise
  float32_ratios,      // in place of float64
};

struct Witness {
  Scales scales;
  std::int64_t a;
  std::int64_t b;
};

// What the general path would give with that slip. The slips of an input are in the one of smaller
// scale; the other's multiplier is exactly 1/2, and rounds nothing.
std::int64_t result_with(Slip slip, const General& path, const Witness& witness);

// At a witness, that differs from the right result.
Witness find_witness(Random& random, ElementType type, Slip slip);

}  // namespace assay::tfl::sub
