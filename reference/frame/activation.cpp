#include "reference/frame/activation.h"

#include <algorithm>
#include <utility>

#include "reference/numeric/fixed_point.h"

namespace assay::frame {
namespace {

struct QuantizedBound {
  QuantizedRange::Status status;
  std::int64_t value;
};

QuantizedBound quantize_bound(std::optional<int> bound, QuantParams output, std::int64_t missing) {
  using enum QuantizedRange::Status;
  if (!bound) return {fits, missing};
  if (output.scale == 0) return {refused, 0};
  const float quotient = static_cast<float>(*bound) / output.scale;
  const bool in_range = quotient >= -0x1p31F && quotient <= 0x1p31F;
  if (!in_range) return {refused, 0};
  const std::int64_t steps = round_half_away(quotient);
  const std::int64_t value = output.zero_point + steps;
  const bool both_fit = std::in_range<std::int32_t>(steps) && std::in_range<std::int32_t>(value);
  return {both_fit ? fits : overflows, value};
}

}  // namespace

AttributeSpec activation_attribute() {
  return {.name = "activation",
          .kind = AttributeKind::text,
          .default_value = std::string("NONE"),
          .choices = {"NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"}};
}

bool has_activation(const Case& test) { return test.attributes.has("activation"); }

Activation activation_of(const Attributes& attributes) {
  const auto& name = attributes.get<std::string>("activation");
  if (name == "RELU") return {0, std::nullopt};
  if (name == "RELU_N1_TO_1") return {-1, 1};
  if (name == "RELU6") return {0, 6};
  return {};
}

bool activation_is_ignored(const Attributes& attributes) {
  const auto& name = attributes.get<std::string>("activation");
  return name == "TANH" || name == "SIGN_BIT";
}

IntegerRange integer_range(const Activation& activation, ElementType type) {
  return {activation.low ? *activation.low : type.min(),
          activation.high ? *activation.high : type.max()};
}

QuantizedRange quantized_range(const Activation& activation, ElementType type, QuantParams output) {
  using enum QuantizedRange::Status;
  const QuantizedBound low = quantize_bound(activation.low, output, type.min());
  const QuantizedBound high = quantize_bound(activation.high, output, type.max());
  for (const auto status : {refused, overflows}) {
    if (low.status == status || high.status == status) return {status, {}};
  }
  return {fits, {std::max(type.min(), low.value), std::min(type.max(), high.value)}};
}

IntegerRange even_range(const Activation& activation, ElementType type, QuantParams output) {
  const auto quantized = [&](std::optional<int> bound, std::int64_t missing) {
    if (!bound) return missing;
    const float real =
        static_cast<float>(*bound) / output.scale + static_cast<float>(output.zero_point);
    return round_half_even(
        std::clamp(real, static_cast<float>(type.min()), static_cast<float>(type.max())));
  };
  return {quantized(activation.low, type.min()), quantized(activation.high, type.max())};
}

}  // namespace assay::frame
