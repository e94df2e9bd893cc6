// Builds operands from binades and fractions, in the same way for every format.
#pragma once

#include <functional>

#include "reference/numeric/float_codes.h"
#include "reference/numeric/rounding.h"
#include "vectors/cases/family.h"

namespace assay::arith::subf {

struct Pair {
  Bits a;
  Bits b;
};

// Magnitudes are numbered as in SignMagnitude. One that the format lacks becomes the nearest it
// has.
class PairMaker {
 public:
  PairMaker(Random& source, ElementType type);

  Bits any_bits(int count);
  // What software floats stumble over: none, all, one bit, one hole, a run of ones, or any.
  Bits patterned_bits(int count);

  const FloatFormat& format() const { return codes_.format(); }
  Bits largest() const { return codes_.largest(); }
  int top_binade() const { return static_cast<int>(largest() >> fraction_bits); }
  int binade_between(int low, int high);
  Bits magnitude(int binade, Bits fraction) const;
  Bits code(bool negative, Bits magnitude) const;

  // Operands whose difference adds the magnitudes, or subtracts them; in any order and signs.
  Pair combining(Bits larger, Bits smaller, bool adds);
  // The same from fractions, at any two binades that are `gap` apart.
  Pair at_gap(int gap, Bits larger_fraction, Bits smaller_fraction, bool adds);

  Random& random;
  const int fraction_bits;

 private:
  FloatCodes<Bits> codes_;
};

Case case_of(ElementType type, const Shape& shape, Rounding rounding,
             const std::function<Pair(std::size_t lane)>& pair);

}  // namespace assay::arith::subf
