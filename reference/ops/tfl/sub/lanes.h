// y = a - b for one lane, on each of the op's paths. A path is its parameters; `steps` gives
// every intermediate value, the last being y.
#pragma once

#include "reference/families/float_arithmetic.h"
#include "reference/numeric/fixed_point.h"

namespace assay::tfl::sub {

// f32. W is unsigned; all values are bit patterns.
template <Word W>
struct FloatPath {
  W low;
  W high;

  Profile::Choices choices = {};

  struct Steps {
    W a;
    W b;
    W y;
  };

  constexpr Steps steps(W a, W b) const {
    const SoftFloat<W> f32(kSingle);
    const W difference = subtract_under(choices, f32, a, b, Rounding::to_nearest_even).result;
    return {a, b, f32.clamp(difference, low, high)};
  }
};

// i32 and i64. W is signed and wider than `width`.
template <Word W>
struct IntegerPath {
  int width;
  W low;
  W high;

  struct Steps {
    W wrapped;
    W y;
  };

  constexpr Steps steps(W a, W b) const {
    const W half_range = power_of_two<W>(width - 1);
    const W wrapped = ((a - b + half_range) & (power_of_two<W>(width) - W(1))) - half_range;
    return {wrapped, clamp(wrapped, low, high)};
  }
};

// i8, ui8 and i16: both operands move to a common, finer scale, and the difference to the output's.
template <Word W>
struct GeneralPath {
  int left_shift;
  W a_zero_point;
  W b_zero_point;
  W y_zero_point;
  Multiplier<W> a_multiplier;
  Multiplier<W> b_multiplier;
  Multiplier<W> y_multiplier;
  W low;
  W high;

  bool rounds_once = false;

  // A ratio below 2^-32 is encoded as 0.
  constexpr auto has_zero_multiplier() const {
    return a_multiplier.significand == W(0) || b_multiplier.significand == W(0) ||
           y_multiplier.significand == W(0);
  }

  struct Steps {
    W a_shifted;
    Rescaling<W> u;
    W b_shifted;
    Rescaling<W> v;
    W difference;
    Rescaling<W> w;
    W unclamped;
    W y;
  };

  constexpr Steps steps(W a, W b) const {
    const W a_shifted = (a - a_zero_point) * power_of_two<W>(left_shift);
    const W b_shifted = (b - b_zero_point) * power_of_two<W>(left_shift);
    const auto multiply = rounds_once ? rescale_once<W> : rescale<W>;
    const Rescaling<W> u = multiply(a_shifted, a_multiplier);
    const Rescaling<W> v = multiply(b_shifted, b_multiplier);
    const W difference = u.result - v.result;
    const Rescaling<W> w = multiply(difference, y_multiplier);
    const W unclamped = w.result + y_zero_point;
    return {a_shifted, u, b_shifted, v, difference, w, unclamped, clamp(unclamped, low, high)};
  }
};

// The general path of i16 in an AVX2 register, where the left shift joins the multiplier's.
template <Word W>
struct BlockPath {
  GeneralPath<W> general;

  using Steps = GeneralPath<W>::Steps;

  constexpr Steps steps(W a, W b) const {
    const auto with_left_shift = [&](const Multiplier<W>& multiplier) {
      return Multiplier<W>{multiplier.significand, multiplier.exponent + W(general.left_shift)};
    };
    const Rescaling<W> u = rescale_truncating(a, with_left_shift(general.a_multiplier));
    const Rescaling<W> v = rescale_truncating(b, with_left_shift(general.b_multiplier));
    const W difference = u.result - v.result;
    const Rescaling<W> w = rescale_truncating(difference, general.y_multiplier);
    return {a, u, b, v, difference, w, w.result, clamp(w.result, general.low, general.high)};
  }
};

// The general path with an output ratio above 1, whose power of two is a shift to the left.
template <Word W>
struct AmplifyingPath {
  // A difference or a ratio of this size saturates every type, and so stands for any greater one.
  static constexpr int kSaturating = 1 << 15;

  GeneralPath<W> general;  // with the output's exponent at 0
  W gain;

  using Steps = GeneralPath<W>::Steps;

  constexpr Steps steps(W a, W b) const {
    Steps all = general.steps(a, b);
    all.w = rescale(clamp(all.difference, W(-kSaturating), W(kSaturating)) * gain,
                    general.y_multiplier);
    all.unclamped = all.w.result + general.y_zero_point;
    all.y = clamp(all.unclamped, general.low, general.high);
    return all;
  }
};

// i8 and ui8 as XNNPACK computes them.
template <Word W>
struct OneShiftPath {
  W a_zero_point;
  W b_zero_point;
  W y_zero_point;
  W a_multiplier;
  W b_multiplier;
  W shift;
  W low;
  W high;

  struct Steps {
    W sum;
    W w;
    W unclamped;
    W y;
  };

  constexpr Steps steps(W a, W b) const {
    const W sum = (a - a_zero_point) * a_multiplier - (b - b_zero_point) * b_multiplier;
    const W w = shift_half_up(sum, shift);
    return {sum, w, w + y_zero_point, clamp(w + y_zero_point, low, high)};
  }
};

// i16 with scales near powers of two. The operand is rounded, not the difference.
template <Word W>
struct PowerOfTwoPath {
  W a_shift;
  W b_shift;
  W low;
  W high;

  struct Steps {
    W u;
    W v;
    W y;
  };

  constexpr Steps steps(W a, W b) const {
    const W u = rounding_shift(a, a_shift);
    const W v = rounding_shift(b, b_shift);
    return {u, v, clamp(u - v, low, high)};
  }
};

}  // namespace assay::tfl::sub
