#include "vectors/runtimes/sigmoids.h"

#include "reference/frame/features.h"

namespace assay::runtimes {
namespace {

std::int64_t input_shift(const Case& valid) {
  return frame::exponent_of(frame::input_of(valid).scale) + 28;
}

bool has_an_extreme_scale(const Case& valid) {
  return valid.data()->type() == kI8 && (input_shift(valid) < 0 || input_shift(valid) >= 30);
}

// TFLite Micro divides by 1 << shift in 64 bits, and x86 takes that shift modulo 64.
bool saturates_too_soon(const Case& valid, std::size_t lane, Bits got) {
  const std::int64_t shift = input_shift(valid) & 63;
  const std::int64_t radius = shift == 63 ? -1 : (std::int64_t{15} << 27) >> shift;
  const std::int64_t a = valid.data()->integer(lane) - frame::input_of(valid).zero_point;
  return a <= -radius ? kI8.integer(got) == -128 : a >= radius && kI8.integer(got) == 127;
}

}  // namespace

Predicate short_radius() {
  return {"short-radius", "an i8 x saturates too soon, at a scale below 2^-28 or from 4 on",
          "mismatch", has_an_extreme_scale, saturates_too_soon};
}

}  // namespace assay::runtimes
