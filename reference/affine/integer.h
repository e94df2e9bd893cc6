#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace assay::affine {

// An unbounded integer. It is a machine word while that is enough, and GMP's beyond.
class Integer {
 public:
  Integer(std::int64_t value = 0) : small_(value) {}
  static Integer from_decimal(const std::string& digits);

  std::optional<std::int64_t> narrow() const { return big_ ? std::nullopt : std::optional(small_); }
  std::string decimal() const;

  friend Integer operator+(const Integer& a, const Integer& b) {
    std::int64_t sum = 0;
    if (a.big_ || b.big_ || __builtin_add_overflow(a.small_, b.small_, &sum)) return big_sum(a, b);
    return sum;
  }

  friend Integer operator*(const Integer& a, const Integer& b) {
    std::int64_t product = 0;
    if (a.big_ || b.big_ || __builtin_mul_overflow(a.small_, b.small_, &product))
      return big_product(a, b);
    return product;
  }

  Integer operator-() const { return *this * -1; }
  friend Integer operator-(const Integer& a, const Integer& b) { return a + -b; }

  // The divisor is positive.
  friend Integer floor_div(const Integer& a, const Integer& b) {
    if (a.big_ || b.big_) return big_floor_div(a, b);
    return a.small_ / b.small_ - (a.small_ % b.small_ < 0 ? 1 : 0);
  }
  friend Integer ceil_div(const Integer& a, const Integer& b) { return -floor_div(-a, b); }
  friend Integer mod(const Integer& a, const Integer& b) { return a - b * floor_div(a, b); }
  friend Integer gcd(const Integer& a, const Integer& b);

  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return a.big_ || b.big_ ? big_compare(a, b) <=> 0 : a.small_ <=> b.small_;
  }
  friend bool operator==(const Integer& a, const Integer& b) { return std::is_eq(a <=> b); }

 private:
  struct Big;
  static Integer big_sum(const Integer& a, const Integer& b);
  static Integer big_product(const Integer& a, const Integer& b);
  static Integer big_floor_div(const Integer& a, const Integer& b);
  static int big_compare(const Integer& a, const Integer& b);

  std::int64_t small_;
  std::shared_ptr<const Big> big_;  // only for a value that small_ cannot hold
};

}  // namespace assay::affine
