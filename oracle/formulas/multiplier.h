// A real ratio in gemmlowp's fixed point: Q and S of docs/ops/int8.md.
#pragma once

#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace assay::opinion {

class Multiplier {
 public:
  // From 0 to 2^31 - 1.
  explicit Multiplier(double ratio) {
    int exponent = 0;
    long long mantissa = std::llround(std::ldexp(std::frexp(ratio, &exponent), 31));
    if (mantissa == 1LL << 31) {
      mantissa /= 2;
      ++exponent;
    }
    if (exponent < -31) return;
    mantissa_ = static_cast<std::int32_t>(mantissa);
    gain_ = std::int64_t{1} << std::max(exponent, 0);
    right_shift_ = std::max(-exponent, 0);
  }

  // For a mean of that many terms. The mantissa is doubled before the division, while it cannot
  // outgrow the count and the shift stays within 31.
  Multiplier over(std::int64_t terms) const {
    Multiplier mean = *this;
    std::int64_t doubled = 1;
    for (; 2 * doubled <= terms && mean.right_shift_ < 31; doubled *= 2) {
      mean.right_shift_ += mean.gain_ == 1 ? 1 : 0;
      mean.gain_ = (mean.gain_ + 1) / 2;
    }
    mean.mantissa_ = static_cast<std::int32_t>(mantissa_ * doubled / terms);
    return mean;
  }

  // The left shift as a factor; 1 for a ratio well below 1.
  std::int64_t gain() const { return gain_; }

  // x times the gain must fit int32.
  std::int32_t operator()(std::int64_t x) const {
    const auto shifted = static_cast<std::int32_t>(x * gain_);
    return gemmlowp::RoundingDivideByPOT(
        gemmlowp::SaturatingRoundingDoublingHighMul(shifted, mantissa_), right_shift_);
  }

  // gemmlowp has no product of wider numbers, so those are divided as C++ does it.
  std::int64_t of_any_size(std::int64_t x) const {
    if (std::in_range<std::int32_t>(x) && std::in_range<std::int32_t>(x * gain_)) return (*this)(x);
    const __int128 product = __int128{x} * gain_ * mantissa_;
    const __int128 high = (product + (product >= 0 ? 1 << 30 : 1 - (1 << 30))) / (1LL << 31);
    const std::int64_t divisor = std::int64_t{1} << right_shift_;
    const __int128 rounded = (high + (high < 0 ? -divisor : divisor) / 2) / divisor;
    // Far beyond any output, with room for a zero point.
    return static_cast<std::int64_t>(std::clamp<__int128>(rounded, INT64_MIN / 2, INT64_MAX / 2));
  }

 private:
  std::int32_t mantissa_ = 0;
  std::int64_t gain_ = 1;
  int right_shift_ = 0;
};

}  // namespace assay::opinion
