#include "vectors/ops/tfl/sub/oversized_shifts.h"

#include <algorithm>
#include <array>

#include "reference/frame/activation.h"
#include "reference/patterns/broadcast.h"
#include "vectors/ops/tfl/sub/paths.h"

namespace assay::tfl::sub {
namespace {

// gemmlowp's rounding shift on x86, with a mask of type T, at any count. A scalar shift takes its
// count modulo 32, and a vector's shifts everything out.
template <typename T>
std::int64_t shift_by_any_count(std::int64_t x, std::int64_t count, bool is_in_a_vector) {
  const std::int64_t mask = static_cast<T>((std::uint64_t{1} << (count & 63)) - 1);
  const std::int64_t places = is_in_a_vector && (count < 0 || count > 31) ? 31 : count & 31;
  return (x >> places) + ((x & mask) > (mask >> 1) + (x < 0 ? 1 : 0) ? 1 : 0);
}

std::array<std::int64_t, 2> operands_at(const Case& valid, std::size_t lane) {
  const Index index = index_of(lane, result_shape(valid));
  const auto at = [&](const Tensor& x) { return x.integer(broadcast_lane(index, x.shape())); };
  return {at(*valid.inputs[0]), at(*valid.inputs[1])};
}

bool has_a_ratio_above_one(const Case& valid) {
  return std::holds_alternative<Amplifying>(make_plan(valid));
}

bool shifts_right_instead(const Case& valid, std::size_t lane, Bits got) {
  const General path = std::get<Amplifying>(make_plan(valid)).general;
  const auto [s1, s2, so] = scales_of(valid);
  const Multiplier<std::int64_t> output =
      encode_multiplier(2.0 * std::max(s1.scale, s2.scale) / so.scale / (1 << path.left_shift));
  const auto [a, b] = operands_at(valid, lane);
  const std::int64_t high =
      rescale<std::int64_t>(path.steps(a, b).difference, {output.significand, 0}).high;
  return std::ranges::any_of(std::array{false, true}, [&](bool is_in_a_vector) {
    return valid.inputs[0]->type().integer(got) ==
           clamp(shift_by_any_count<std::int32_t>(high, -output.exponent, is_in_a_vector) +
                     path.y_zero_point,
                 path.low, path.high);
  });
}

bool has_unsuitable_shifts(const Case& valid) {
  const std::optional<Shifts> shifts = shifts_of(valid);
  return shifts && !std::holds_alternative<PowerOfTwo>(make_plan(valid));
}

template <int kSign>
bool shifts_in_16_bits(const Case& valid, std::size_t lane, Bits got) {
  const Shifts shifts = *shifts_of(valid);
  const std::array<std::int64_t, 2> x = operands_at(valid, lane);
  const IntegerRange range =
      quantized_range(activation_of(valid.attributes), kI16, scales_of(valid).y).range;
  return std::ranges::any_of(std::array{false, true}, [&](bool is_in_a_vector) {
    const std::int64_t u = shift_by_any_count<std::int16_t>(x[0], shifts.a, is_in_a_vector);
    const std::int64_t v = shift_by_any_count<std::int16_t>(x[1], shifts.b, is_in_a_vector);
    return kI16.integer(got) == clamp(u + kSign * v, range.low, range.high);
  });
}

}  // namespace

std::vector<Predicate> unsuitable_shifts(bool adds) {
  return {
      {"unsuitable-shifts", "the scales are powers of two that do not suit the power-of-two path",
       "error", has_unsuitable_shifts},
      {"far-shift", "an operand is shifted by more than 15, with a mask of 16 bits", "mismatch",
       has_unsuitable_shifts, adds ? shifts_in_16_bits<1> : shifts_in_16_bits<-1>}};
}

std::vector<Predicate> oversized_shifts() {
  std::vector<Predicate> all = unsuitable_shifts(false);
  all.push_back({"ratio-above-one", "an output ratio above 1 becomes a negative shift to the right",
                 "mismatch", has_a_ratio_above_one, shifts_right_instead});
  return all;
}

}  // namespace assay::tfl::sub
