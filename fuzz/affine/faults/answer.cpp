#include "fuzz/affine/faults/answer.h"

#include <cstdint>

#include "reference/affine/print.h"

namespace assay::affine {

std::optional<Conduct> answer_with(const Map& map) {
  if (!is_within_limits(map)) return std::nullopt;
  return Conduct::gives(to_text(map));
}

Integer truncated_quotient(const Integer& a, const Integer& b) {
  return a < 0 ? ceil_div(a, b) : floor_div(a, b);
}

Integer wrapped_to_32_bits(const Integer& value) {
  constexpr std::int64_t kHalfRange = std::int64_t{1} << 31;
  return mod(value + kHalfRange, 2 * kHalfRange) - kHalfRange;
}

}  // namespace assay::affine
