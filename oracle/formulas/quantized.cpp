#include "oracle/formulas/quantized.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "oracle/formulas/activation.h"
#include "oracle/formulas/multiplier.h"

namespace assay::opinion {
namespace {

template <typename T>
Integers widened(const Operand& x) {
  const auto lanes = lanes_of<T>(x);
  return {lanes.begin(), lanes.end()};
}

template <typename T>
Opinion narrowed(const Result& result, std::int64_t low, std::int64_t high) {
  // Real 0 lies between the bounds, and the zero point within T, so these are in order.
  const std::int64_t least = std::max<std::int64_t>(low, std::numeric_limits<T>::min());
  const std::int64_t greatest = std::min<std::int64_t>(high, std::numeric_limits<T>::max());
  Output output{result.shape, std::vector<std::uint8_t>(result.lanes.size() * sizeof(T))};
  for (std::size_t i = 0; i < result.lanes.size(); ++i) {
    const auto lane = static_cast<T>(std::clamp(result.lanes[i], least, greatest));
    std::memcpy(&output.data[i * sizeof lane], &lane, sizeof lane);
  }
  return computed(std::move(output));
}

}  // namespace

bool allows_zero_point(std::string_view type, std::int32_t zero_point) {
  if (type == "i8") return std::in_range<std::int8_t>(zero_point);
  if (type == "ui8") return std::in_range<std::uint8_t>(zero_point);
  return zero_point == 0;
}

Refusal check_quantized(std::string_view type, std::initializer_list<const Operand*> operands) {
  for (const Operand* x : operands) {
    if (x->type != type)
      return undefined("an operand is " + x->type + ", not " + std::string(type));
    if (x->scales.size() != 1 || !std::isnormal(scale_of(*x)) || scale_of(*x) < 0)
      return undefined("an operand does not have one positive, normal scale");
    if (!allows_zero_point(type, zero_point_of(*x)))
      return undefined(x->type + " cannot have zero point " + std::to_string(zero_point_of(*x)));
  }
  return std::nullopt;
}

Refusal check_with_any_zero_point(Operand x) {
  if (x.type == "i16" && x.scales.size() == 1 && std::in_range<std::int16_t>(zero_point_of(x)))
    x.zero_points = {0};
  return check_quantized(x.type, {&x});
}

Refusal check_same_quantization(const Operand& x, std::span<const Operand> outputs) {
  if (x.scales.size() > 1) return undefined("x has more than one scale");
  for (const Operand& output : outputs) {
    if (output.scales.empty()) continue;
    if (output.scales.size() > 1 || scale_or_0(output) != scale_or_0(x) ||
        zero_point_or_0(output) != zero_point_or_0(x))
      return undefined("an output does not have the quantization of x");
  }
  return std::nullopt;
}

std::optional<int> power_of_two_exponent(const Operand& x) {
  const float scale = scale_or_0(x);
  if (!std::isfinite(scale) || scale <= 0) return std::nullopt;
  // Not log2: the test is defined by these very roundings.
  const float exponent = std::log(scale) * (1.0f / std::log(2.0f));  // NOLINT(*-use-std-numbers)
  const float nearest = std::round(exponent);
  if (std::abs(exponent - nearest) >= 0.001f) return std::nullopt;
  return static_cast<int>(nearest);
}

Operand output_or_implied(const Question& question, const Operand& implied) {
  const Operand output = question.output_or(implied);
  return output.type == implied.type && output.scales.empty() ? implied : output;
}

Integers integers_of(const Operand& x) {
  if (x.type == "i8") return widened<std::int8_t>(x);
  if (x.type == "i32") return widened<std::int32_t>(x);
  return x.type == "ui8" ? widened<std::uint8_t>(x) : widened<std::int16_t>(x);
}

Integers less_zero_point(const Operand& x) {
  Integers centred = integers_of(x);
  const std::int32_t zero_point = zero_point_of(x);
  for (std::int64_t& lane : centred) lane -= zero_point;
  return centred;
}

std::optional<std::int64_t> quantized(float real, const Operand& output) {
  const float steps = std::round(real / scale_of(output));
  if (std::isnan(steps) || steps < -0x1p31f || steps >= 0x1p31f) return std::nullopt;
  const std::int64_t lane = static_cast<std::int64_t>(steps) + zero_point_of(output);
  if (!std::in_range<std::int32_t>(lane)) return std::nullopt;
  return lane;
}

Opinion activated(const Result& result, const Operand& output, std::string_view activation) {
  const std::optional<RealBounds> bounds = real_bounds(activation);
  if (!bounds) return rejected("unknown activation " + std::string(activation));
  const std::optional<std::int64_t> low = bounds->low ? quantized(*bounds->low, output) : INT32_MIN;
  const std::optional<std::int64_t> high =
      bounds->high ? quantized(*bounds->high, output) : INT32_MAX;
  if (!low || !high) return undefined("a quantized activation bound does not fit int32");
  if (output.type == "i8") return narrowed<std::int8_t>(result, *low, *high);
  if (output.type == "ui8") return narrowed<std::uint8_t>(result, *low, *high);
  if (output.type == "i32") return narrowed<std::int32_t>(result, *low, *high);
  return narrowed<std::int16_t>(result, *low, *high);
}

Opinion rescaled(Result result, std::span<const double> ratios, const Operand& output,
                 std::string_view activation) {
  std::vector<Multiplier> multipliers;
  // From 2^16 on, every sum but 0 saturates a narrow type.
  for (const double ratio : ratios)
    multipliers.emplace_back(output.type == "i32" ? ratio : std::min(ratio, 0x1p16));
  const std::int64_t zero_point = zero_point_of(output);
  std::size_t position = 0;
  for (std::int64_t& lane : result.lanes) {
    const Multiplier& multiplier = multipliers[position++ % multipliers.size()];
    lane = zero_point + multiplier.of_any_size(lane);
  }
  return activated(result, output, activation);
}

}  // namespace assay::opinion
