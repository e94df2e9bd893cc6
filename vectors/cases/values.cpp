#include "vectors/cases/values.h"

#include <bit>
#include <cstdlib>

namespace assay {

float two_to_the(std::int64_t exponent) {
  const Bits code = *nearest_code(kSingle, {false, 1, static_cast<int>(exponent)});
  return single_of(code);
}

float random_scale(Random& random, int low, int high) {
  const float power = two_to_the(random.between(low, high));
  return step_float(power, random.between(0, (1 << kSingle.fraction_bits) - 1));
}

float step_float(float x, std::int64_t places) {
  return single_of(std::bit_cast<std::uint32_t>(x) + places);
}

std::array<std::int64_t, 2> border_between(std::int64_t same, std::int64_t other,
                                           const std::function<bool(std::int64_t)>& is_same) {
  while (std::abs(other - same) > 1) {
    const std::int64_t middle = (same + other) / 2;
    (is_same(middle) ? same : other) = middle;
  }
  return {same, other};
}

std::vector<ElementType> float_types() {
  std::vector<ElementType> types;
  types.reserve(kFloatFormats.size());
  for (const FloatFormat& format : kFloatFormats) types.push_back(ElementType::floating(format));
  return types;
}

Bits random_bits(Random& random, ElementType type) {
  Bits bits = random.next();
  if (type.width() > 64) bits = bits << 64 | random.next();
  return bits & type.mask();
}

std::vector<Bits> special_floats(const FloatFormat& format) {
  const Bits fraction = low_bits(format.fraction_bits);
  const Bits smallest_normal = *nearest_code(format, {false, 1, 1 - format.bias});
  std::vector<Bits> codes{0,
                          1,
                          fraction,
                          smallest_normal,
                          *nearest_code(format, {false, 1, 0}),
                          format.magnitude_mask()};
  if (const auto infinity = format.infinity()) {
    const Bits largest = (*infinity - (Bits{1} << format.exponent_position())) | fraction;
    codes.insert(codes.end(), {largest, *infinity, *infinity + 1, *format.canonical_nan()});
  }
  for (std::size_t i = 0, positive = codes.size(); i < positive; ++i) {
    codes.push_back(codes[i] | format.sign_mask());
  }
  return codes;
}

std::int64_t row_length(std::size_t position) {
  constexpr std::size_t kEveryLength = 130;
  // A stride prime to the count, so that even the first few lengths lie far apart.
  if (position < kEveryLength) return static_cast<std::int64_t>(position * 33 % kEveryLength) + 1;
  const auto beyond = static_cast<std::int64_t>(position - kEveryLength);
  return (std::int64_t{256} << (beyond / 3)) + beyond % 3 - 1;
}

Shape random_shape(Random& random, std::size_t rank, std::int64_t least, std::int64_t greatest) {
  Shape shape(rank);
  for (std::int64_t& extent : shape) extent = random.between(least, greatest);
  return shape;
}

}  // namespace assay
