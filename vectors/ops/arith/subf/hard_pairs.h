// Operands that are aimed at one step of a software subtraction.
#pragma once

#include <cstddef>
#include <vector>

#include "vectors/ops/arith/subf/pairs.h"

namespace assay::arith::subf {

// The exact difference is halfway between two neighbours, or one bit from that.
Pair near_tie(PairMaker& make, int gap);
// Only bit number `bit` of the smaller operand keeps the difference from a tie or, under a directed
// rounding, from being exact. The ways are to carry, drop a binade, add and subtract: first with
// that bit set alone, and then with it borrowed.
inline constexpr std::size_t kDecidingWays = 8;
Pair deciding_bit(PairMaker& make, int gap, int bit, std::size_t way, Rounding rounding);
// The gap is at a power of two, or so little past it that a count which wraps would matter.
Pair far_apart(PairMaker& make, int unused);
// The larger operand is in this binade, and the other near enough to matter.
Pair in_binade(PairMaker& make, int binade);
// The difference falls just below a power of two, or climbs just past one.
Pair binade_change(PairMaker& make, int gap);
// The first `depth` bits cancel.
Pair cancellation(PairMaker& make, int depth);
// A carry or a borrow runs through `length` bits.
Pair carry(PairMaker& make, int length);
// A subnormal goes in, comes out, or just fails to.
Pair subnormal_border(PairMaker& make, int place);
// The largest value, or one near it, grows by a number `gap` binades down.
Pair overflow_border(PairMaker& make, int gap);
// A zero goes in or comes out.
Pair with_zero(PairMaker& make, int unused);
// Finite, and mostly close enough in size for both to matter.
Pair ordinary_pair(PairMaker& make, int unused);

// Any of the above, or special values.
Pair any_hard_pair(PairMaker& make, const std::vector<Bits>& specials);
// With such a pair in each lane.
Case hard_case(Random& random, ElementType type, const Shape& shape, Rounding rounding);

}  // namespace assay::arith::subf
