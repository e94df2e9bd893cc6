// Intervals of real numbers, and how one step of f32 arithmetic widens them. docs/floats.md has the
// reasoning. The ends are doubles of the host, of which only + - * / and the square root are used.
#pragma once

#include <cstdint>
#include <limits>
#include "reference/numeric/elementary.h"

namespace assay::frame {

struct Span {
  static Span at(double x) { return {x, x}; }
  static Span unbounded() {
    return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  }
  bool is_a_point() const { return low == high; }
  // Whether no value in it has overflowed.
  bool is_bounded() const {
    return low >= -std::numeric_limits<float>::max() && high <= std::numeric_limits<float>::max();
  }

  double low = 0;
  double high = 0;
  bool has_either_zero = false;  // it is the point 0, with a sign that is open
};

// An operand of a kernel, which may take a subnormal number for 0.
Span operand_span(float low, float high);

// Each result may be rounded to f32, or be kept wider for the next step.
Span product_of(const Span& a, const Span& b);
// A kernel may also multiply by the reciprocal.
Span quotient_of(const Span& a, const Span& b);
// A math library may give either neighbour of the right f32.
Span exponential_of(const Span& x);
// The function rises or falls throughout x.
Span value_within(Function function, const Span& x);
Span root_of(const Span& x);
Span hull_of(const Span& a, const Span& b);

Span clamped(const Span& x, double low, double high);
Span negated(const Span& x);

// The terms of a sum that may be added in any order and grouping.
class OpenSum {
 public:
  void add(const Span& term);
  void add(const OpenSum& more);
  Span total() const;

 private:
  double low_ = 0;
  double high_ = 0;
  // No partial sum lies outside these.
  double negatives_ = 0;
  double positives_ = 0;
  std::int64_t count_ = 0;  // of the terms that are not 0
  // While all terms are single f32 values, they are multiples of 2 to this power.
  int grain_ = std::numeric_limits<float>::max_exponent;
  bool are_points_ = true;
  bool may_all_be_minus_zero_ = true;
};

}  // namespace assay::frame
