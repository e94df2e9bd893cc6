#include "reference/terms/floats.h"

#include <algorithm>
#include <bit>

#include "reference/numeric/float_codes.h"

namespace assay::terms {
namespace {

// Enough for the product of two f128s.
constexpr int kExponentBits = 18;

Term with_zeros_below(Term x, int count) {
  return count == 0 ? x : concatenate(x, x.graph().small_constant(count, 0));
}

// The distance has kExponentBits.
Term as_count(Term distance, Term x) {
  const Term limited = select(unsigned_less(distance, x.width()), distance, x.width());
  return resize_unsigned(limited, x.width());
}

Term shift_right_sticky(Term x, Term distance) {
  const Term count = as_count(distance, x);
  const Term kept = x >> count;
  return kept | resize_unsigned(differ(kept << count, x), x.width());
}

// With its leading bit at the top, unless it is zero.
Real normalized(Real x) {
  const int width = x.significand.width();
  for (int step = static_cast<int>(std::bit_floor(width - 1U)); step > 0; step /= 2) {
    const Term has_room = equal(extract(x.significand, width - step, step), 0);
    const Term moved = with_zeros_below(extract(x.significand, 0, width - step), step);
    x.significand = select(has_room, moved, x.significand);
    x.exponent = select(has_room, x.exponent - step, x.exponent);
  }
  return x;
}

Real either(Term truth, const Real& yes, const Real& no) {
  return {select(truth, yes.is_negative, no.is_negative),
          select(truth, yes.significand, no.significand), select(truth, yes.exponent, no.exponent),
          select(truth, yes.is_nan, no.is_nan), select(truth, yes.is_infinite, no.is_infinite)};
}

// The exponent and the fraction, without the leading bit that an f80 stores.
Term magnitude_of(Term code, const FloatFormat& format) {
  if (!format.stores_leading_bit) return extract(code, 0, format.magnitude_bits());
  const Term field = extract(code, format.exponent_position(), format.exponent_bits);
  return concatenate(field, extract(code, 0, format.fraction_bits));
}

Term lay_out(Term sign, Term magnitude, const FloatFormat& format) {
  if (!format.stores_leading_bit) return concatenate(sign, magnitude);
  const Term field = extract(magnitude, format.fraction_bits, format.exponent_bits);
  const Term upper = concatenate(concatenate(sign, field), differ(field, 0));
  return concatenate(upper, extract(magnitude, 0, format.fraction_bits));
}

// Whether a directed rounding takes a number of this sign away from zero.
Term points_away(Term is_negative, Rounding rounding) {
  if (rounding == Rounding::toward_zero) return 0;
  return rounding == Rounding::downward ? is_negative : !is_negative;
}

// Numbered as FloatCodes does, and with room for any exponent.
Term rounded_magnitude(Real x, const FloatFormat& format, Rounding rounding) {
  const int precision = format.fraction_bits + 1;
  const int padding = std::max(precision + 2 - x.significand.width(), 0);
  x.significand = with_zeros_below(x.significand, padding);
  const Term is_zero = equal(x.significand, 0);
  x = normalized(x);
  const int dropped = x.significand.width() - precision;
  const int least_field = format.exponent_only ? 0 : 1;
  const Term binade =
      x.exponent + (x.significand.width() - 1 - padding + format.bias - least_field);
  const Term is_tiny = is_negative(binade);
  const Term aligned = shift_right_sticky(x.significand, select(is_tiny, -binade, 0));
  const Term kept = extract(aligned, dropped, precision);
  const Term is_half = extract(aligned, dropped - 1, 1);
  const Term has_more = differ(extract(aligned, 0, dropped - 1), 0);

  Term goes_up = is_half;
  if (rounding == Rounding::to_nearest_even) goes_up = is_half && (has_more || extract(kept, 0, 1));
  if (!is_to_nearest(rounding))
    goes_up = (is_half || has_more) && points_away(x.is_negative, rounding);

  // The leading bit adds one to the binade, and a carry out of rounding another.
  const Term base = with_zeros_below(select(is_tiny, 0, binade), format.fraction_bits);
  const Term truncated = base + resize_unsigned(kept, base.width());
  return select(is_zero, 0, select(goes_up, truncated + 1, truncated));
}

}  // namespace

Real unpack(Term code, const FloatFormat& format) {
  Graph& graph = code.graph();
  const Term magnitude = magnitude_of(code, format);
  if (format.exponent_only) {
    return {graph.small_constant(1, 0), graph.small_constant(1, 1),
            resize_unsigned(code, kExponentBits) - format.bias, equal(code, -1)};
  }
  const Term field = extract(magnitude, format.fraction_bits, format.exponent_bits);
  const Term fraction = extract(magnitude, 0, format.fraction_bits);
  const Term is_normal = differ(field, 0);
  Real x{sign_of(code), concatenate(is_normal, fraction),
         resize_unsigned(select(is_normal, field, 1), kExponentBits) -
             (format.bias + format.fraction_bits)};
  if (format.non_finite == NonFinite::ieee) {
    const Term is_top = equal(field, -1);
    x.is_infinite = is_top && equal(fraction, 0);
    x.is_nan = is_top && differ(fraction, 0);
  }
  if (format.non_finite == NonFinite::nan_is_all_ones) x.is_nan = equal(magnitude, -1);
  if (format.non_finite == NonFinite::nan_is_negative_zero)
    x.is_nan = x.is_negative && equal(magnitude, 0);
  return x;
}

Packed pack(Real x, const FloatFormat& format, Rounding rounding) {
  Graph& graph = x.significand.graph();
  x.is_negative = x.is_negative.in(graph, 1);
  const Term rounded = rounded_magnitude(x, format, rounding);
  const Term largest = rounded.like(number_of(FloatCodes<Bits>(format).largest()));
  const Term overflows = unsigned_less(largest, rounded);
  const Term goes_on = is_to_nearest(rounding) ? 1 : points_away(x.is_negative, rounding);
  const Term is_beyond = x.is_infinite || (overflows && goes_on);
  const Term magnitude = select(overflows, largest, rounded);
  const int bits = format.exponent_bits + format.fraction_bits;
  if (format.non_finite == NonFinite::none)
    return {lay_out(x.is_negative, extract(magnitude, 0, bits), format), x.is_nan || x.is_infinite};

  const Term nan = graph.constant(format.width(), number_of(*format.canonical_nan()));
  if (format.non_finite == NonFinite::ieee) {
    const Term number = extract(select(is_beyond, largest + 1, magnitude), 0, bits);
    return {select(x.is_nan, nan, lay_out(x.is_negative, number, format)), 0};
  }
  const Term is_zero = equal(magnitude, 0);
  const Term is_nan = x.is_nan || is_beyond;
  if (format.exponent_only) {
    const Term is_lost = x.is_negative || (is_zero && !x.is_infinite);
    return {select(is_nan, nan, extract(magnitude - 1, 0, bits)), is_lost && !x.is_nan};
  }
  const bool has_one_zero = format.non_finite == NonFinite::nan_is_negative_zero;
  const Term sign = has_one_zero ? x.is_negative && !is_zero : x.is_negative;
  return {select(is_nan, nan, lay_out(sign, extract(magnitude, 0, bits), format)), 0};
}

Real sum(const Real& a, const Real& b) {
  constexpr int kExtraBits = 3;
  const auto size_of = [](const Real& x) { return concatenate(x.exponent, x.significand); };
  const Term size_of_a = size_of(a);
  const Term is_b_larger = signed_less(size_of_a, size_of(b));
  const Real x = either(is_b_larger, b, a);
  const Real y = either(is_b_larger, a, b);
  const auto widened = [](const Real& one) {
    const Term bits = with_zeros_below(one.significand, kExtraBits);
    return resize_unsigned(bits, bits.width() + 1);
  };
  const Term larger = widened(x);
  const Term unaligned = widened(y);
  const Term smaller = shift_right_sticky(unaligned, x.exponent - y.exponent);
  const Term adds = equal(a.is_negative, b.is_negative);
  const Term total = larger + select(adds, smaller, -smaller);
  return {x.is_negative && (adds || differ(total, 0)), total, x.exponent - kExtraBits,
          a.is_nan || b.is_nan || (a.is_infinite && b.is_infinite && !adds),
          a.is_infinite || b.is_infinite};
}

Real product(const Real& a, const Real& b) {
  const int width = 2 * a.significand.width();
  const Term left = resize_unsigned(a.significand, width);
  const Term is_infinite = a.is_infinite || b.is_infinite;
  return {a.is_negative ^ b.is_negative, left * resize_unsigned(b.significand, width),
          a.exponent + b.exponent,
          a.is_nan || b.is_nan || (is_infinite && (a.is_zero() || b.is_zero())), is_infinite};
}

Real quotient(const Real& a, const Real& b) {
  const Real x = normalized(a);
  const Real y = normalized(b);
  const int extra_bits = x.significand.width() + 2;
  const Term dividend = with_zeros_below(x.significand, extra_bits);
  const Term divisor = resize_unsigned(y.significand, dividend.width());
  const Term whole = extract(dividend / divisor, 0, extra_bits + 1);
  const Term with_sticky = concatenate(whole, differ(dividend % divisor, 0));
  return {a.is_negative ^ b.is_negative, select(b.is_infinite, 0, with_sticky),
          x.exponent - y.exponent - (extra_bits + 1),
          a.is_nan || b.is_nan || (a.is_infinite && b.is_infinite) || (a.is_zero() && b.is_zero()),
          a.is_infinite || b.is_zero()};
}

// x * 2^gap mod y, by squaring, since the gap may be thousands.
Real remainder(const Real& a, const Real& b, const FloatFormat& format) {
  const Real x = normalized(a);
  const Real y = normalized(b);
  const int precision = x.significand.width();
  const int width = 2 * precision + 1;
  const Term gap = x.exponent - y.exponent;
  const Term modulus = resize_unsigned(y.significand, width);
  Term power = modulus.like(1);
  for (auto bit = static_cast<int>(std::bit_width((1U << format.exponent_bits) + 2U * precision));
       bit-- > 0;) {
    const Term square = power * power;
    power = select(extract(gap, bit, 1), square + square, square) % modulus;
  }
  const Term rest = extract(resize_unsigned(x.significand, width) * power % modulus, 0, precision);
  const Term is_kept = b.is_infinite || is_negative(gap);
  return {a.is_negative, select(is_kept, a.significand, rest),
          select(is_kept, a.exponent, y.exponent),
          a.is_nan || b.is_nan || a.is_infinite || b.is_zero()};
}

Real from_integer(Term x, bool is_signed) {
  const Term sign = is_signed ? sign_of(x) : x.graph().small_constant(1, 0);
  return {sign, select(sign, -x, x), x.graph().small_constant(kExponentBits, 0)};
}

Truncated to_integer(const Real& x, int width, bool is_signed) {
  const Term bits = resize_unsigned(x.significand, x.significand.width() + width + 1);
  const Term is_huge = signed_less(width, x.exponent) && differ(bits, 0);
  const Term raised = bits << as_count(x.exponent, bits);
  const Term magnitude =
      select(is_negative(x.exponent), bits >> as_count(-x.exponent, bits), raised);
  const Term most = bits.like(all_ones(is_signed ? width - 1 : width));
  const Term limit = select(x.is_negative, is_signed ? most + 1 : 0, most);
  const Term low = extract(magnitude, 0, width);
  return {select(x.is_negative, -low, low),
          x.is_nan || x.is_infinite || is_huge || unsigned_less(limit, magnitude)};
}

Term rank(Term code, const FloatFormat& format) {
  const Term magnitude = magnitude_of(code, format);
  const Term positive = resize_unsigned(magnitude, magnitude.width() + 1);
  return format.exponent_only ? positive : select(sign_of(code), -positive, positive);
}

Packed negate(Term code, const FloatFormat& format) {
  if (format.exponent_only) return {code, differ(code, -1)};
  const Term magnitude = extract(code, 0, format.magnitude_bits());
  const Term flipped = concatenate(!sign_of(code), magnitude);
  if (format.non_finite != NonFinite::nan_is_negative_zero) return {flipped, 0};
  return {select(equal(magnitude, 0), code, flipped), 0};
}

Term as_nan(Term bits, const FloatFormat& format) {
  const Term usual = bits.like(number_of(format.canonical_nan().value_or(0)));
  return select(unpack(bits, format).is_nan, canonical(bits, format), usual);
}

Term canonical(Term code, const FloatFormat& format) {
  if (!format.stores_leading_bit) return code;
  const Term sign = sign_of(code);
  return lay_out(sign, magnitude_of(code, format), format);
}

}  // namespace assay::terms
