#include "reference/lane/span.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/numeric/single.h"

namespace assay::frame {
namespace {

constexpr double kLeastNormal = std::numeric_limits<float>::min();
// The relative error of one rounding to f32, with room for those of our own doubles.
constexpr double kOneRounding = 0x1p-24 + 0x1p-44;

Span or_flushed(Span x) {
  if (x.low > 0 && x.low < kLeastNormal) x.low = 0;
  if (x.high < 0 && x.high > -kLeastNormal) x.high = 0;
  return x;
}

// Among the subnormals, a rounding has an absolute error.
Span widened_by(const Span& x, double relative) {
  const auto error = [=](double end) {
    return end == 0 ? 0 : std::max(std::abs(end), kLeastNormal) * relative;
  };
  const Span wider = or_flushed({x.low - error(x.low), x.high + error(x.high)});
  return wider.is_bounded() ? wider : Span::unbounded();
}

// The double is exact, or is a quotient or sum of two f32, which rounds as the real one does.
Span rounded_or_not(double exact) {
  if (!Span::at(exact).is_bounded()) return Span::unbounded();
  const double rounded = static_cast<float>(exact);
  const double slack = rounded == exact ? 0 : std::abs(exact) * 0x1p-52;
  return or_flushed({std::min(exact - slack, rounded), std::max(exact + slack, rounded),
                     exact == 0 && std::signbit(exact)});
}

Span hull_of(std::initializer_list<double> values) {
  const auto [low, high] = std::minmax(values);
  return {low, high};
}

bool is_zero_point(const Span& x) { return x.low == 0 && x.high == 0; }

int lowest_bit_of(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  return static_cast<int>(bits >> 52 & 0x7ff) - 1075 + std::countr_zero(bits | 1ULL << 52);
}

}  // namespace

Span operand_span(float low, float high) {
  return or_flushed({low, high, low == 0 && high == 0 && std::signbit(low)});
}

Span product_of(const Span& a, const Span& b) {
  if (a.is_a_point() && b.is_a_point()) {
    Span y = rounded_or_not(a.low * b.low);
    y.has_either_zero = y.has_either_zero || a.has_either_zero || b.has_either_zero;
    return y;
  }
  if (!a.is_bounded() || !b.is_bounded()) return Span::unbounded();
  if (is_zero_point(a) || is_zero_point(b)) return {0, 0, true};
  return widened_by(hull_of({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}),
                    kOneRounding);
}

Span quotient_of(const Span& a, const Span& b) {
  if (!b.is_bounded() || (b.low <= 0 && b.high >= 0)) return Span::unbounded();
  return product_of(a, b.is_a_point() ? rounded_or_not(1 / b.low)
                                      : widened_by({1 / b.high, 1 / b.low}, kOneRounding));
}

// A neighbour of the nearest f32 is up to three halves of a step away. A library may also flush a
// part of the result on its way.
Span exponential_of(const Span& x) {
  if (x.high > 100) return Span::unbounded();
  const Span y = widened_by({double_exponential(x.low), double_exponential(x.high)},
                            3 * kOneRounding + kExponentialError);
  return or_flushed({std::max(y.low - kLeastNormal, 0.0), y.high + kLeastNormal});
}

Span value_within(Function function, const Span& x) {
  const double first = near_value(function, x.low);
  const double last = x.is_a_point() ? first : near_value(function, x.high);
  if (!Span::at(first).is_bounded() || !Span::at(last).is_bounded()) return Span::unbounded();
  Span y = widened_by(hull_of({first, last}), 3 * kOneRounding + kElementaryError);
  y.has_either_zero = is_zero_point(y) && x.has_either_zero;
  return y;
}

// IEEE 754 fixes the square root as it does a quotient.
Span root_of(const Span& x) {
  if (!x.is_bounded()) return x;
  const double low = std::sqrt(std::max(x.low, 0.0));
  if (x.is_a_point()) return rounded_or_not(low);
  return widened_by({low, std::sqrt(x.high)}, kOneRounding);
}

Span hull_of(const Span& a, const Span& b) {
  const Span y{std::min(a.low, b.low), std::max(a.high, b.high)};
  return {y.low, y.high, is_zero_point(y) && (a.has_either_zero || b.has_either_zero)};
}

Span clamped(const Span& x, double low, double high) {
  if (!x.is_bounded()) return x;
  const Span y{std::clamp(x.low, low, high), std::clamp(x.high, low, high)};
  // A bound of 0 may meet a -0.
  return {y.low, y.high, is_zero_point(y) && (x.has_either_zero || (x.low < 0 && x.high == 0))};
}

Span negated(const Span& x) { return {-x.high, -x.low, is_zero_point(x)}; }

void OpenSum::add(const Span& term) {
  may_all_be_minus_zero_ = may_all_be_minus_zero_ && term.has_either_zero;
  if (is_zero_point(term)) return;
  low_ += term.low;
  high_ += term.high;
  negatives_ += std::min(term.low, 0.0);
  positives_ += std::max(term.high, 0.0);
  ++count_;
  are_points_ = are_points_ && term.is_a_point();
  if (are_points_) grain_ = std::min(grain_, lowest_bit_of(term.low));
}

void OpenSum::add(const OpenSum& more) {
  low_ += more.low_;
  high_ += more.high_;
  negatives_ += more.negatives_;
  positives_ += more.positives_;
  count_ += more.count_;
  grain_ = std::min(grain_, more.grain_);
  are_points_ = are_points_ && more.are_points_;
  may_all_be_minus_zero_ = may_all_be_minus_zero_ && more.may_all_be_minus_zero_;
}

Span OpenSum::total() const {
  if (count_ == 0) return {0, 0, may_all_be_minus_zero_};
  const double reach = std::max(-negatives_, positives_);
  const auto roundings = static_cast<double>(count_ - 1);
  if (!Span::at(reach).is_bounded() || roundings * kOneRounding > 0.5) return Span::unbounded();
  const bool is_exact = are_points_ && grain_ >= std::numeric_limits<float>::min_exponent - 1 &&
                        reach <= std::bit_cast<double>((1023LL + grain_ + 24) << 52);
  if (is_exact || count_ == 1) return {low_, high_};
  // One addition errs by a share of its own result, at either end of a wide interval.
  if (count_ == 2 && (negatives_ == 0 || positives_ == 0))
    return widened_by({low_, high_}, kOneRounding);
  // Each addition errs by a share of its result, or flushes that.
  const double error =
      roundings * (kOneRounding * reach + kLeastNormal) / (1 - roundings * kOneRounding);
  if (!Span::at(reach + error).is_bounded()) return Span::unbounded();
  return or_flushed({negatives_ == 0 ? std::max(low_ - error, 0.0) : low_ - error,
                     positives_ == 0 ? std::min(high_ + error, 0.0) : high_ + error});
}

}  // namespace assay::frame
