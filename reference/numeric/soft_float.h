// Floating point in integers alone, so that no host's rounding mode or flushing reaches a result.
#pragma once

#include "reference/numeric/float_format.h"
#include "reference/numeric/word.h"

namespace assay {

// Every intermediate value of a subtraction. Significands carry three low bits more than the
// format: guard, round and sticky.
template <Word W>
struct FloatSubtraction {
  W larger;           // significand of the operand of larger magnitude
  W exponent_gap;     // how far the other one moves right
  W smaller;          // its significand, aligned
  W sum;              // their sum or difference
  W normalized;       // with its leading bit in place, unless it is subnormal
  W exponent;         // the exponent field that goes with it
  W round_increment;  // 0 or 1
  W result;
};

// The rules of a format with IEEE infinities and an implicit leading bit. W is unsigned and at
// least as wide as the format.
template <Word W>
class SoftFloat {
 public:
  explicit constexpr SoftFloat(const FloatFormat& format)
      : fraction_bits_(format.fraction_bits),
        sign_(power_of_two<W>(format.magnitude_bits())),
        infinity_(sign_ - power_of_two<W>(format.fraction_bits)) {}

  constexpr W largest() const { return infinity_ - W(1); }
  constexpr W negate(W x) const { return x ^ sign_; }
  constexpr auto is_nan(W x) const { return infinity_ < magnitude(x); }

  // False if either is NaN; the two zeros are equal.
  constexpr auto less(W a, W b) const { return !is_nan(a) && !is_nan(b) && rank(a) < rank(b); }

  // NaN passes through, and so does -0 at a bound of +0.
  constexpr W clamp(W x, W low, W high) const {
    const W raised = select(less(x, low), low, x);
    return select(less(high, raised), high, raised);
  }

  // a - b, rounded to nearest even. A NaN result is the canonical one.
  constexpr FloatSubtraction<W> subtract(W a, W b) const {
    const auto swapped = magnitude(a) < magnitude(b);
    const W x = select(swapped, negate(b), a);
    const W y = select(swapped, a, negate(b));
    const auto adds = (x & sign_) == (y & sign_);

    const W larger = significand(x) << W(kExtraBits);
    const W gap = exponent(x) - exponent(y);
    const W smaller = shift_right_sticky(significand(y) << W(kExtraBits), gap);
    const W sum = select(adds, larger + smaller, larger - smaller);
    const Scaled normal = normalize({sum, exponent(x)});
    const W increment = round_increment(normal.significand);

    // The leading bit adds one to the exponent field, and a carry out of rounding another.
    const W rounded = ((normal.exponent - W(1)) << W(fraction_bits_)) +
                      (normal.significand >> W(kExtraBits)) + increment;
    const W nonzero = (x & sign_) | select(rounded < infinity_, rounded, infinity_);
    const W finite = select(sum == W(0), x & y & sign_, nonzero);
    const auto invalid = is_nan(x) || (magnitude(y) == infinity_ && !adds);
    const W nan = infinity_ | power_of_two<W>(fraction_bits_ - 1);
    const W result = select(invalid, nan, select(magnitude(x) == infinity_, x, finite));
    return {larger, gap, smaller, sum, normal.significand, normal.exponent, increment, result};
  }

 private:
  static constexpr int kExtraBits = 3;

  struct Scaled {
    W significand;
    W exponent;
  };

  constexpr int working_bits() const { return 1 + fraction_bits_ + kExtraBits; }
  constexpr W magnitude(W x) const { return x & (sign_ - W(1)); }

  // Subnormals share the scale of the smallest normal numbers.
  constexpr W exponent(W x) const {
    const W field = magnitude(x) >> W(fraction_bits_);
    return select(field == W(0), W(1), field);
  }

  constexpr W significand(W x) const {
    return magnitude(x) - ((exponent(x) - W(1)) << W(fraction_bits_));
  }

  // An unsigned number that is ordered as the values are.
  constexpr W rank(W x) const {
    return select((x & sign_) == W(0), sign_ + magnitude(x), sign_ - magnitude(x));
  }

  constexpr W shift_right_sticky(W x, W distance) const {
    const W shift = select(distance < W(working_bits()), distance, W(working_bits()));
    const W kept = x >> shift;
    return kept | select((kept << shift) == x, W(0), W(1));
  }

  constexpr Scaled normalize(Scaled x) const {
    const auto fits = x.significand < power_of_two<W>(working_bits());
    x = {select(fits, x.significand, shift_right_sticky(x.significand, W(1))),
         select(fits, x.exponent, x.exponent + W(1))};
    for (int step = 64; step > 0; step /= 2) {
      if (step >= working_bits()) continue;
      const auto has_room =
          x.significand < power_of_two<W>(working_bits() - step) && W(step) < x.exponent;
      x = {select(has_room, x.significand << W(step), x.significand),
           select(has_room, x.exponent - W(step), x.exponent)};
    }
    return x;
  }

  static constexpr W round_increment(W significand) {
    const W dropped = significand & W(0b111);
    const W odd = (significand >> W(kExtraBits)) & W(1);
    return select(dropped == W(0b100), odd, select(W(0b100) < dropped, W(1), W(0)));
  }

  int fraction_bits_;
  W sign_;
  W infinity_;
};

}  // namespace assay
