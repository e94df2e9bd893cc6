// A second opinion on tfl.sub, from Eigen's broadcasting, gemmlowp's fixed point and the host's
// floating point. The host must round to nearest and keep subnormals; NaN results have its bits.
#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "oracle/formulas/activation.h"
#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/multiplier.h"
#include "oracle/formulas/shapes.h"
#include "oracle/opinion/question.h"
#include "oracle/opinion/refusal.h"

namespace assay::opinion::tfl::sub {
namespace {

struct Problem {
  const Operand& a;
  const Operand& b;
  const Operand& output;
  Shape shape;
  RealBounds bounds;
  bool pot_scale_int16;
};

template <typename T>
T element(const Operand& operand, std::int64_t position) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(operand.data) + position * sizeof(T),
              sizeof(T));
  return value;
}

// Comparisons alone, so that NaN and -0 pass through.
template <typename T>
T clamped(T x, T low, T high) {
  if (x < low) x = low;
  return high < x ? high : x;
}

// Every path ends here once it has found nothing to reject.
template <typename T, typename Wide, typename Difference>
Opinion evaluate(const Problem& problem, Wide low, Wide high, Difference difference) {
  if (problem.output.type != problem.a.type)
    return undefined("the output is declared " + problem.output.type + ", not " + problem.a.type);
  Opinion result{Finding::computed, {}, problem.shape, {}};
  if (std::ranges::count(problem.shape, 0) > 0) return result;
  if (const Refusal refusal = check_size(problem.shape)) return *refusal;
  const Integers in_a = broadcast_positions(problem.a.shape, problem.shape);
  const Integers in_b = broadcast_positions(problem.b.shape, problem.shape);
  result.data.resize(in_a.size() * sizeof(T));
  for (std::size_t i = 0; i < in_a.size(); ++i) {
    const Wide unclamped =
        difference(element<T>(problem.a, in_a[i]), element<T>(problem.b, in_b[i]));
    const auto y = static_cast<T>(clamped(unclamped, low, high));
    std::memcpy(&result.data[i * sizeof(T)], &y, sizeof(T));
  }
  return result;
}

template <typename T>
Opinion sub_unquantized(const Problem& problem) {
  const auto& [low, high] = problem.bounds;
  const auto difference = [](T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      using Wrapping = std::make_unsigned_t<T>;
      return static_cast<T>(static_cast<Wrapping>(a) - static_cast<Wrapping>(b));
    } else {
      return a - b;
    }
  };
  return evaluate<T>(problem, low ? static_cast<T>(*low) : std::numeric_limits<T>::lowest(),
                     high ? static_cast<T>(*high) : std::numeric_limits<T>::max(), difference);
}

// Absent or per-axis quantization reads as scale 0 and zero point 0.
struct Quantization {
  float scale = 0;
  std::int32_t zero_point = 0;

  explicit Quantization(const Operand& operand) {
    if (operand.scales.size() != 1) return;
    scale = operand.scales.front();
    if (!operand.zero_points.empty()) zero_point = operand.zero_points.front();
  }
};

template <typename T, typename Difference>
Opinion evaluate_quantized(const Problem& problem, Difference difference) {
  const Quantization output(problem.output);
  const auto quantized = [&](std::optional<float> bound, std::int64_t missing) -> std::int64_t {
    return bound ? output.zero_point + std::llround(*bound / output.scale) : missing;
  };
  constexpr auto kMin = std::int64_t{std::numeric_limits<T>::min()};
  constexpr auto kMax = std::int64_t{std::numeric_limits<T>::max()};
  const std::int64_t low = quantized(problem.bounds.low, kMin);
  const std::int64_t high = quantized(problem.bounds.high, kMax);
  const auto fits = [&](std::int64_t bound) {
    return std::in_range<std::int32_t>(bound) &&
           std::in_range<std::int32_t>(bound - output.zero_point);
  };
  if (!fits(low) || !fits(high))
    return undefined("a quantized activation bound does not fit int32");
  return evaluate<T>(problem, std::max(low, kMin), std::min(high, kMax), difference);
}

template <typename T>
Opinion sub_general(const Problem& problem) {
  const Quantization a(problem.a);
  const Quantization b(problem.b);
  const Quantization output(problem.output);
  constexpr std::int32_t kHeadroom = 1 << (sizeof(T) == 1 ? 20 : 15);
  const bool input_scales_positive = a.scale > 0 && b.scale > 0;
  if (!input_scales_positive) return rejected("an input scale is absent or not positive");
  if (std::signbit(output.scale)) return rejected("the output scale is negative");
  const float twice_max_scale = 2 * std::max(a.scale, b.scale);
  const float widened_output_scale = float{kHeadroom} * output.scale;
  if (!std::isfinite(twice_max_scale) || !std::isfinite(widened_output_scale))
    return rejected("a scale is not finite once multiplied by its headroom");
  if (output.scale == 0) return undefined("the output scale is absent or 0");
  const double output_ratio = double{twice_max_scale} / double{widened_output_scale};
  if (output_ratio == 1) return rejected("the output multiplier is 1");

  const Multiplier rescale_a(double{a.scale} / double{twice_max_scale});
  const Multiplier rescale_b(double{b.scale} / double{twice_max_scale});
  const Multiplier rescale_output(std::min(output_ratio, 0x1p20));  // which saturates every type
  return evaluate_quantized<T>(problem, [&](T from_a, T from_b) {
    const std::int32_t u = rescale_a((from_a - a.zero_point) * kHeadroom);
    const std::int32_t v = rescale_b((from_b - b.zero_point) * kHeadroom);
    return rescale_output.of_any_size(u - v) + output.zero_point;
  });
}

std::optional<int> power_of_two_exponent(const Operand& operand) {
  const float scale = Quantization(operand).scale;
  if (!std::isfinite(scale) || scale <= 0) return std::nullopt;
  // Not log2: the test is defined by these very roundings.
  const float exponent = std::log(scale) * (1.0f / std::log(2.0f));  // NOLINT(*-use-std-numbers)
  const float nearest = std::round(exponent);
  if (std::abs(exponent - nearest) >= 0.001f) return std::nullopt;
  return static_cast<int>(nearest);
}

Opinion sub_power_of_two(const Problem& problem, int shift_a, int shift_b) {
  if (std::min(shift_a, shift_b) != 0 || std::max(shift_a, shift_b) > 15)
    return sub_general<std::int16_t>(problem);
  return evaluate_quantized<std::int16_t>(problem, [=](std::int32_t a, std::int32_t b) {
    return gemmlowp::RoundingDivideByPOT(a, shift_a) - gemmlowp::RoundingDivideByPOT(b, shift_b);
  });
}

template <typename T>
Opinion sub_quantized(const Problem& problem) {
  constexpr bool kIsInt16 = std::is_same_v<T, std::int16_t>;
  for (const Operand* operand : {&problem.a, &problem.b, &problem.output}) {
    const std::int32_t zero_point = Quantization(*operand).zero_point;
    if (kIsInt16 ? zero_point != 0 : !std::in_range<T>(zero_point))
      return rejected(problem.a.type + " cannot have zero point " + std::to_string(zero_point));
  }
  for (const std::optional<float>& bound : {problem.bounds.low, problem.bounds.high}) {
    if (!bound) continue;
    const float quotient = *bound / Quantization(problem.output).scale;
    if (std::isnan(quotient) || std::abs(quotient) > 0x1p31f)
      return rejected("an activation bound over the output scale is NaN or beyond 2^31");
  }
  if (kIsInt16 && problem.pot_scale_int16) {
    const std::optional<int> a = power_of_two_exponent(problem.a);
    const std::optional<int> b = power_of_two_exponent(problem.b);
    const std::optional<int> output = power_of_two_exponent(problem.output);
    if (a && b && output) return sub_power_of_two(problem, *output - *a, *output - *b);
  }
  return sub_general<T>(problem);
}

// A case that is both rejected and undefined is reported as rejected.
Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  const std::string activation = question.attributes.text("activation");
  const std::optional<RealBounds> bounds = real_bounds(activation);
  if (!bounds) return rejected("unknown activation " + activation);
  if (a.type != b.type) return rejected("the inputs are " + a.type + " and " + b.type);
  const std::optional<Shape> shape = broadcast_shape(a.shape, b.shape);
  if (!shape) return rejected("the shapes do not broadcast");

  const Operand output = question.output_or({a.type});
  const bool pot_scale_int16 = question.attributes.integer("pot_scale_int16") != 0;
  const Problem problem{a, b, output, *shape, *bounds, pot_scale_int16};
  if (a.type == "f32") return sub_unquantized<float>(problem);
  if (a.type == "i32") return sub_unquantized<std::int32_t>(problem);
  if (a.type == "i64") return sub_unquantized<std::int64_t>(problem);
  if (a.type == "i8") return sub_quantized<std::int8_t>(problem);
  if (a.type == "ui8") return sub_quantized<std::uint8_t>(problem);
  if (a.type == "i16") return sub_quantized<std::int16_t>(problem);
  return rejected("there is no kernel for " + a.type);
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::sub
