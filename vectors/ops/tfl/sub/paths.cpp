#include "vectors/ops/tfl/sub/paths.h"

#include "reference/interpreter/interpreter.h"
#include "reference/numeric/scale_exponent.h"

namespace assay::tfl::sub {

General::Steps General::steps(std::int64_t a, std::int64_t b) const {
  const std::int64_t a_shifted = (a - a_zero_point) << left_shift;
  const std::int64_t b_shifted = (b - b_zero_point) << left_shift;
  const auto u = assay::rescale(a_shifted, a_multiplier);
  const auto v = assay::rescale(b_shifted, b_multiplier);
  const std::int64_t difference = u.result - v.result;
  // At a ratio above 1, a difference or a gain of this size saturates every type.
  constexpr std::int64_t kSaturating = 1 << 15;
  const std::int64_t left = std::clamp<std::int64_t>(y_multiplier.exponent, 0, 16);
  const std::int64_t scaled =
      left == 0 ? difference : std::clamp(difference, -kSaturating, kSaturating) << left;
  const auto w = assay::rescale(
      scaled, {y_multiplier.significand, std::min<std::int64_t>(y_multiplier.exponent, 0)});
  const std::int64_t unclamped = w.result + y_zero_point;
  return {a_shifted, u, b_shifted, v, difference, w, unclamped, assay::clamp(unclamped, low, high)};
}

Plan make_plan(const Case& valid) {
  const Computation computation(valid);
  const auto at = [&](std::string_view name) {
    return computation.program().find_parameter(name)->values[0];
  };
  const ElementType type = valid.inputs[0]->type();
  const std::int64_t low = at("activation_min");
  const std::int64_t high = at("activation_max");
  if (type == kF32) return Float{static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high)};
  if (!is_quantized(type)) return Integer{low, high};
  if (computation.form->path.is_taken)
    return PowerOfTwo{-at("input1_shift"), -at("input2_shift"), low, high};
  const General path{left_shift_of(type),
                     -at("input1_offset"),
                     -at("input2_offset"),
                     at("output_offset"),
                     {at("input1_multiplier"), at("input1_shift")},
                     {at("input2_multiplier"), at("input2_shift")},
                     {at("output_multiplier"), at("output_shift")},
                     low,
                     high};
  return path.y_multiplier.exponent > 0 ? Plan(Amplifying{path}) : path;
}

std::optional<Shifts> shifts_of(const Case& test) {
  if (test.inputs[0]->type() != kI16 || !test.attributes.get<bool>("pot_scale_int16"))
    return std::nullopt;
  const auto [a, b, y] = scales_of(test);
  const auto k1 = scale_exponent(a.scale);
  const auto k2 = scale_exponent(b.scale);
  const auto ko = scale_exponent(y.scale);
  if (!k1 || !k2 || !ko) return std::nullopt;
  return Shifts{*ko - *k1, *ko - *k2};
}

}  // namespace assay::tfl::sub
