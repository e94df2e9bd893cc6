#include "oracle/formulas/int8.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "oracle/formulas/activation.h"
#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/multiplier.h"

namespace assay::opinion {
namespace {

bool fits_int32(std::int64_t value) { return value >= INT32_MIN && value <= INT32_MAX; }

}  // namespace

Refusal check_int8(std::initializer_list<const Operand*> operands) {
  for (const Operand* x : operands) {
    if (x->type != "i8") return undefined("an operand is " + x->type + ", not i8");
    if (x->scales.size() != 1 || !std::isnormal(scale_of(*x)) || scale_of(*x) < 0)
      return undefined("an operand does not have one positive, normal scale");
    if (!std::in_range<std::int8_t>(zero_point_of(*x)))
      return undefined("a zero point is outside i8");
  }
  return std::nullopt;
}

Refusal check_int8_by_axis(const Operand& x, const Shape& shape) {
  if (x.scales.size() <= 1) return check_int8({&x});
  if (x.axis < 0 || x.axis >= std::ssize(shape) || shape[x.axis] != std::ssize(x.scales))
    return undefined("the scales do not fit their axis");
  for (std::size_t i = 0; i < x.scales.size(); ++i) {
    const Operand one{.type = x.type, .scales = {x.scales[i]}, .zero_points = {x.zero_points[i]}};
    if (const Refusal refusal = check_int8({&one})) return refusal;
  }
  return std::nullopt;
}

Integers scale_positions(const Operand& x, const Shape& shape) {
  Shape of_scales(shape.size(), 1);
  if (x.scales.size() > 1) of_scales[x.axis] = shape[x.axis];
  return broadcast_positions(of_scales, shape);
}

Operand output_or_implied(const Question& question, const Operand& implied) {
  const Operand output = question.output_or(implied);
  return output.type == implied.type && output.scales.empty() ? implied : output;
}

Integers less_zero_point(const Operand& x) {
  const auto lanes = lanes_of<std::int8_t>(x);
  const std::int32_t zero_point = zero_point_of(x);
  Integers centred(lanes.begin(), lanes.end());
  for (std::int64_t& lane : centred) lane -= zero_point;
  return centred;
}

std::optional<std::int64_t> quantized(float real, const Operand& output) {
  const float steps = std::round(real / scale_of(output));
  if (std::isnan(steps) || steps < -0x1p31f || steps >= 0x1p31f) return std::nullopt;
  const std::int64_t lane = static_cast<std::int64_t>(steps) + zero_point_of(output);
  if (!fits_int32(lane)) return std::nullopt;
  return lane;
}

Opinion activated(const Result& result, const Operand& output, std::string_view activation) {
  const std::optional<RealBounds> bounds = real_bounds(activation);
  if (!bounds) return rejected("unknown activation " + std::string(activation));
  const std::optional<std::int64_t> low = bounds->low ? quantized(*bounds->low, output) : INT8_MIN;
  const std::optional<std::int64_t> high =
      bounds->high ? quantized(*bounds->high, output) : INT8_MAX;
  if (!low || !high) return undefined("a quantized activation bound does not fit int32");

  // Real 0 lies between the bounds, and the zero point within i8, so these are in order.
  const std::int64_t least = std::max<std::int64_t>(*low, INT8_MIN);
  const std::int64_t greatest = std::min<std::int64_t>(*high, INT8_MAX);
  Opinion opinion{
      Finding::computed, {}, result.shape, std::vector<std::uint8_t>(result.lanes.size())};
  for (std::size_t i = 0; i < result.lanes.size(); ++i)
    opinion.data[i] = static_cast<std::uint8_t>(std::clamp(result.lanes[i], least, greatest));
  return opinion;
}

Opinion rescaled(Result result, std::span<const double> ratios, const Operand& output,
                 std::string_view activation) {
  std::vector<Multiplier> multipliers;
  // From 2^9 on, every sum but 0 saturates.
  for (const double ratio : ratios) multipliers.emplace_back(std::min(ratio, 0x1p9));
  const std::int64_t zero_point = zero_point_of(output);
  std::size_t position = 0;
  for (std::int64_t& lane : result.lanes) {
    const Multiplier& multiplier = multipliers[position++ % multipliers.size()];
    lane = zero_point + multiplier.of_any_size(lane);
  }
  return activated(result, output, activation);
}

}  // namespace assay::opinion
