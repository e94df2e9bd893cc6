#include "oracle/formulas/floats.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "oracle/formulas/activation.h"

namespace assay::opinion {

Refusal check_floats(std::initializer_list<const Operand*> operands) {
  for (const Operand* x : operands) {
    if (x != nullptr && x->type != "f32") return undefined("an operand is " + x->type);
  }
  return std::nullopt;
}

Refusal check_finite(std::initializer_list<const Operand*> operands) {
  for (const Operand* x : operands) {
    if (x != nullptr && x->type == "f32" &&
        !std::ranges::all_of(lanes_of<float>(*x), [](float lane) { return std::isfinite(lane); }))
      return undefined("an operand is not finite");
  }
  return std::nullopt;
}

std::vector<float> floats_of(const Operand& x) {
  const auto lanes = lanes_of<float>(x);
  return {lanes.begin(), lanes.end()};
}

Opinion finish_floats(Shape shape, std::vector<float> lanes, const Operand* bias,
                      std::string_view activation) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const RealBounds bounds = real_bounds(activation).value();
  const auto addends = bias != nullptr ? lanes_of<float>(*bias) : std::span<const float>();
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (!addends.empty()) lanes[i] += addends[i % addends.size()];
    lanes[i] = std::clamp(lanes[i], bounds.low.value_or(-kLargest), bounds.high.value_or(kLargest));
  }
  return computed(output_of(std::move(shape), lanes));
}

}  // namespace assay::opinion
