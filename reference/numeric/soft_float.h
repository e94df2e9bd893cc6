// Floating point in integers alone, so that no host's rounding mode or flushing reaches a result.
#pragma once

#include <bit>

#include "reference/numeric/float_codes.h"
#include "reference/numeric/rounding.h"

namespace assay {

// Every intermediate value of a subtraction. Significands carry three low bits more than the
// format: guard, round and sticky.
template <Wordlike W>
struct FloatSubtraction {
  W larger;           // significand of the operand of larger magnitude
  W exponent_gap;     // how far the other one moves right
  W smaller;          // its significand, aligned
  W sum;              // their sum or difference
  W normalized;       // with its leading bit in place, unless it is subnormal
  W exponent;         // the binade that goes with it
  W round_increment;  // 0 or 1
  W overflowed;       // 0 or 1
  W result;

  // For finite operands: 0 if the difference is exact, 0b100 on a tie.
  constexpr W dropped_bits() const { return normalized & W(0b111); }
};

// What remembers the bits that a shift has lost.
template <Wordlike W>
constexpr W sticky_bit(W lost) {
  return select(lost == W(0), W(0), W(1));
}

// Arithmetic on the codes of any format. W is as FloatCodes asks.
template <Wordlike W>
class SoftFloat {
 public:
  static constexpr int kExtraBits = 3;

  explicit constexpr SoftFloat(const FloatFormat& format)
      : codes_(format),
        fraction_bits_(format.fraction_bits),
        first_step_(static_cast<int>(std::bit_floor(working_bits() - 1U))) {}

  // False if either is NaN; the two zeros are equal.
  constexpr auto less(W a, W b) const {
    const Number x = codes_.decode(a);
    const Number y = codes_.decode(b);
    return !codes_.is_nan(x) && !codes_.is_nan(y) && rank(x) < rank(y);
  }

  // NaN passes through, and so does -0 at a bound of +0.
  constexpr W clamp(W x, W low, W high) const {
    const W raised = select(less(x, low), low, x);
    return select(less(high, raised), high, raised);
  }

  // A subnormal becomes the zero of its sign.
  constexpr W flush(W code) const {
    const Number x = codes_.decode(code);
    const auto is_subnormal = x.magnitude != W(0) && x.magnitude < power_of_two<W>(fraction_bits_);
    return select(is_subnormal, codes_.encode({x.sign, W(0)}), code);
  }

  // a - b. A NaN result is the canonical one.
  constexpr FloatSubtraction<W> subtract(W a_code, W b_code, Rounding rounding) const {
    const Number a = codes_.decode(a_code);
    const Number b = codes_.decode(b_code);
    const Number minus_b{b.sign ^ W(1), b.magnitude};
    const auto swapped = a.magnitude < b.magnitude;
    const Number x = choose(swapped, minus_b, a);
    const Number y = choose(swapped, a, minus_b);
    const auto adds = x.sign == y.sign;

    const W larger = significand(x) << W(kExtraBits);
    const W gap = exponent(x) - exponent(y);
    const W smaller = shift_right_sticky(significand(y) << W(kExtraBits), gap);
    const W sum = select(adds, larger + smaller, larger - smaller);
    const Scaled normal = normalize({sum, exponent(x)});
    const W increment = round_increment(normal.significand, x.sign, rounding);
    // The leading bit adds one to the binade, and a carry out of rounding another.
    const W rounded = ((normal.exponent - W(1)) << W(fraction_bits_)) +
                      (normal.significand >> W(kExtraBits)) + increment;

    const W zero_sign = select(adds, x.sign, W(rounding == Rounding::downward ? 1 : 0));
    const Number finite = choose(sum == W(0), {zero_sign, W(0)}, {x.sign, rounded});
    const auto overflows = codes_.largest() < finite.magnitude;
    const auto infinite = codes_.is_infinite(x);
    const auto invalid = codes_.is_nan(a) || codes_.is_nan(b) || (codes_.is_infinite(y) && !adds);
    const Number beyond{x.sign, codes_.largest() + passes_largest(x.sign, rounding)};
    const Number number = choose(infinite, x, choose(overflows, beyond, finite));
    return {larger,
            gap,
            smaller,
            sum,
            normal.significand,
            normal.exponent,
            increment,
            select(overflows && !invalid && !infinite, W(1), W(0)),
            select(invalid, codes_.canonical_nan(), codes_.encode(number))};
  }

 private:
  using Number = SignMagnitude<W>;

  struct Scaled {
    W significand;
    W exponent;
  };

  static constexpr Number choose(const auto& condition, const Number& yes, const Number& no) {
    return {select(condition, yes.sign, no.sign), select(condition, yes.magnitude, no.magnitude)};
  }

  constexpr int working_bits() const { return 1 + fraction_bits_ + kExtraBits; }

  // Subnormals share the scale of the smallest normal numbers.
  constexpr W exponent(const Number& x) const {
    const W binade = x.magnitude >> W(fraction_bits_);
    return select(binade == W(0), W(1), binade);
  }

  constexpr W significand(const Number& x) const {
    return x.magnitude - ((exponent(x) - W(1)) << W(fraction_bits_));
  }

  // An unsigned number that is ordered as the values are.
  constexpr W rank(const Number& x) const {
    const W middle = codes_.largest() + W(1);
    return select(x.sign == W(0), middle + x.magnitude, middle - x.magnitude);
  }

  constexpr W shift_right_sticky(W x, W distance) const {
    const W shift = select(distance < W(working_bits()), distance, W(working_bits()));
    const W kept = x >> shift;
    return kept | sticky_bit(x ^ (kept << shift));
  }

  constexpr Scaled normalize(Scaled x) const {
    const auto fits = x.significand < power_of_two<W>(working_bits());
    x = {select(fits, x.significand, shift_right_sticky(x.significand, W(1))),
         select(fits, x.exponent, x.exponent + W(1))};
    for (int step = first_step_; step > 0; step /= 2) {
      const auto has_room = x.significand < power_of_two<W>(working_bits() - step);
      const W shift = select(has_room, W(step), W(0));
      const W allowed = select(shift < x.exponent, shift, W(0));
      x = {x.significand << allowed, x.exponent - allowed};
    }
    return x;
  }

  // 1 if a directed mode takes a number of this sign away from zero.
  static constexpr W points_away(W sign, Rounding rounding) {
    if (rounding == Rounding::toward_zero) return W(0);
    return rounding == Rounding::downward ? sign : sign ^ W(1);
  }

  static constexpr W round_increment(W significand, W sign, Rounding rounding) {
    const W dropped = significand & W(0b111);
    if (!is_to_nearest(rounding)) return select(dropped == W(0), W(0), points_away(sign, rounding));
    const W on_tie =
        rounding == Rounding::to_nearest_away ? W(1) : (significand >> W(kExtraBits)) & W(1);
    return select(dropped == W(0b100), on_tie, select(W(0b100) < dropped, W(1), W(0)));
  }

  // 1 if an overflow of this sign goes on to infinity, or what the format has for it.
  static constexpr W passes_largest(W sign, Rounding rounding) {
    return is_to_nearest(rounding) ? W(1) : points_away(sign, rounding);
  }

  FloatCodes<W> codes_;
  int fraction_bits_;
  int first_step_;  // of the binary search for the leading bit
};

}  // namespace assay
