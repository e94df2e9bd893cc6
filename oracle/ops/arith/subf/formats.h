// The float types, and where the fields of their codes lie.
#pragma once

#include <string_view>

namespace assay::opinion::subf {

using Code = __uint128_t;

constexpr Code bit(int place) { return Code{1} << place; }

constexpr Code ones(int count) { return bit(count) - 1; }

enum class Encoding {
  ieee,                  // the top exponent holds the infinities and the NaNs
  ieee_stored_lead,      // the same, with the leading bit between exponent and fraction
  nan_at_top,            // no infinity; the greatest magnitude is NaN
  nan_at_negative_zero,  // no infinity and one zero
  finite,                // every code is a number
  power_of_two,          // no sign, zero or subnormal; the greatest code is NaN
};

struct Format {
  std::string_view name;
  int exponent_bits = 0;
  int fraction_bits = 0;
  int bias = 0;
  Encoding encoding = Encoding::ieee;

  bool stores_lead() const { return encoding == Encoding::ieee_stored_lead; }
  bool has_infinity() const { return encoding == Encoding::ieee || stores_lead(); }
  int exponent_place() const { return fraction_bits + (stores_lead() ? 1 : 0); }
  int sign_place() const { return exponent_place() + exponent_bits; }
  int exponent_of(Code code) const {
    return static_cast<int>(code >> exponent_place() & ones(exponent_bits));
  }
};

// Null unless `type` is a float type.
const Format* find_format(std::string_view type);

}  // namespace assay::opinion::subf
