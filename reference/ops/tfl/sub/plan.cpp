#include "reference/ops/tfl/sub/plan.h"

#include <bit>
#include <limits>

#include <utility>
#include "reference/families/activation.h"
#include "reference/families/broadcast.h"
#include "reference/ops/tfl/sub/rules.h"
#include "reference/ops/tfl/sub/scale_exponent.h"
#include "reference/ops/tfl/sub/vector_kernels.h"

namespace assay::tfl::sub {
namespace {

constexpr float kLargest = std::numeric_limits<float>::max();

std::optional<Reject> check_operands(const Case& test) {
  if (test.inputs.size() != 2 || !test.inputs[0] || !test.inputs[1] || test.outputs.size() > 1) {
    return reject(kTwoInputs, "it takes two inputs, neither null, and has one output");
  }
  const Tensor& a = *test.inputs[0];
  const Tensor& b = *test.inputs[1];
  if (a.type() != b.type()) {
    return reject(kSameType, "a is ", a.type().name(), " but b is ", b.type().name());
  }
  if (a.type() != kF32 && a.type() != kI32 && a.type() != kI64 && !is_quantized(a.type())) {
    return reject(kKnownType, a.type().name(), " is not f32, i32, i64, i8, ui8 or i16");
  }
  if (!broadcast_shape(a.shape(), b.shape())) {
    return reject(kShapesBroadcast, "shapes ", a.shape(), " and ", b.shape(), " do not broadcast");
  }
  return std::nullopt;
}

std::optional<Reject> check_zero_points(ElementType type, const Scales& scales) {
  for (const auto& [role, z] : {std::pair{"a", scales.a.zero_point},
                                {"b", scales.b.zero_point},
                                {"the output", scales.y.zero_point}}) {
    if (type == kI16 && z != 0) {
      return reject(kSymmetricInt16, "the zero point of ", role, " is ", z, ", and i16 needs 0");
    }
    if (z < type.min() || z > type.max()) {
      return reject(kZeroPointInType, "the zero point of ", role, ", ", z, ", is outside ",
                    type.name());
    }
  }
  return std::nullopt;
}

PowerOfTwo plan_power_of_two(const Scales& scales, Shifts shifts, IntegerRange range,
                             Trace* trace) {
  const auto [n1, n2] = shifts;
  if (trace) {
    const int ko = *scale_exponent(scales.y.scale);
    const std::string powers = text("2^", ko - n1, ", 2^", ko - n2, " -> 2^", ko);
    trace->note("path", "power of two", "the scales count as " + powers);
    trace->note("n1", n1, "ko - k1");
    trace->note("n2", n2, "ko - k2");
  }
  return PowerOfTwo{n1, n2, range.low, range.high};
}

struct Ratio {
  std::string_view suffix;
  float dividend;
  float divisor;
  std::string_view formula;
};

Multiplier<std::int64_t> encode(const Ratio& ratio, const Profile::Choices& choices, Trace* trace) {
  const bool in_f32 = choices.divides_scales_in_f32;
  const double quotient = std::min<double>(in_f32 ? double{ratio.dividend / ratio.divisor}
                                                  : double{ratio.dividend} / double{ratio.divisor},
                                           Amplifying::kSaturating);
  const Multiplier<std::int64_t> multiplier = encode_multiplier(quotient);
  if (trace) {
    trace->note(text("r", ratio.suffix), quotient,
                text(ratio.formula, in_f32 ? ", in f32" : ", in f64"));
    trace->note(text("M", ratio.suffix, ", e", ratio.suffix),
                text(multiplier.significand, ", ", multiplier.exponent),
                text("r", ratio.suffix, " as M * 2^(e - 31)"));
  }
  return multiplier;
}

Plan plan_general(ElementType type, const Scales& scales, IntegerRange range,
                  const Profile::Choices& choices, Trace* trace) {
  const float s1 = scales.a.scale;
  const float s2 = scales.b.scale;
  const float so = scales.y.scale;
  const bool positive = s1 > 0 && s2 > 0 && (so > 0 || std::bit_cast<std::uint32_t>(so) == 0);
  if (!positive) {
    return reject(kPositiveScales, type.name(), " needs one positive scale for each tensor, not ",
                  s1, ", ", s2, " -> ", so, " (a missing or per-axis scale counts as 0)");
  }
  const int left_shift = left_shift_of(type);
  const float t = 2 * std::max(s1, s2);
  const float d = static_cast<float>(1 << left_shift) * so;
  if (t > kLargest || d > kLargest) {
    return reject(kFiniteScales, "scales ", s1, ", ", s2, " -> ", so, " give T = ", t, ", D = ", d);
  }
  if (t == d) return reject(kRatioNotOne, "scales ", s1, ", ", s2, " -> ", so, " give T = D");
  if (so == 0) {
    return unspecified(kOutputScale, "the output's scale is 0, or missing from \"outputs\"");
  }

  if (trace) {
    trace->note("path", "general", text("left shift L = ", left_shift));
    trace->note("T", t, "2 * max(s1, s2), in f32");
    trace->note("D", d, "2^L * so, in f32");
  }
  General path{.left_shift = left_shift,
               .a_zero_point = scales.a.zero_point,
               .b_zero_point = scales.b.zero_point,
               .y_zero_point = scales.y.zero_point,
               .a_multiplier = encode({"1", s1, t, "s1 / T"}, choices, trace),
               .b_multiplier = encode({"2", s2, t, "s2 / T"}, choices, trace),
               .y_multiplier = encode({"o", t, d, "T / D"}, choices, trace),
               .low = range.low,
               .high = range.high,
               .rounds_once = choices.rounds_once};
  if (t < d) return path;
  const std::int64_t gain = std::int64_t{1} << std::exchange(path.y_multiplier.exponent, 0);
  return Amplifying{path, gain};
}

Plan plan_quantized(const Case& test, ElementType type, const Profile::Choices& choices,
                    Trace* trace) {
  const Scales scales = scales_of(test);
  if (const auto rejection = check_zero_points(type, scales)) return *rejection;
  if (choices.shares_one_shift && type != kI16) {
    if (auto plan = plan_one_shift(type, scales, activation_of(test.attributes), trace))
      return *plan;
  }
  const QuantizedRange bounds = quantized_range(activation_of(test.attributes), type, scales.y);

  const std::optional<Shifts> shifts =
      choices.lacks_power_of_two_path ? std::nullopt : shifts_of(test);
  Plan plan = shifts && shifts->suit_the_path()
                  ? plan_power_of_two(scales, *shifts, bounds.range, trace)
                  : plan_general(type, scales, bounds.range, choices, trace);
  if (std::holds_alternative<Reject>(plan) || bounds.status == QuantizedRange::Status::fits)
    return plan;
  const std::string why = text("at output scale ", scales.y.scale, ", a bound of ",
                               test.attributes.get<std::string>("activation"), " leaves int32");
  if (bounds.status == QuantizedRange::Status::refused) return reject(kBoundInRange, why);
  return unspecified(kBoundFits, why);
}

Plan plan_by_type(const Case& test, ElementType type, const Profile::Choices& choices,
                  Trace* trace) {
  if (is_quantized(type)) return plan_quantized(test, type, choices, trace);
  const Activation activation = activation_of(test.attributes);
  if (type == kF32) {
    const auto bound = [](std::optional<int> real, float missing) {
      return std::bit_cast<std::uint32_t>(real ? static_cast<float>(*real) : missing);
    };
    const float limit =
        choices.keeps_infinities ? std::numeric_limits<float>::infinity() : kLargest;
    return Float{bound(activation.low, -limit), bound(activation.high, limit), choices};
  }
  const IntegerRange range = integer_range(activation, type);
  return Integer{type.width(), range.low, range.high};
}

}  // namespace

std::optional<General> general_path(ElementType type, const Scales& scales) {
  const Plan plan = plan_general(type, scales, {type.min(), type.max()}, {}, nullptr);
  const auto* path = std::get_if<General>(&plan);
  return path ? std::optional(*path) : std::nullopt;
}

bool is_quantized(ElementType type) { return type == kI8 || type == kUI8 || type == kI16; }

Scales scales_of(const Case& test) {
  return {per_tensor(test.inputs[0]->quantization), per_tensor(test.inputs[1]->quantization),
          test.outputs.empty() ? QuantParams{} : per_tensor(test.outputs[0].quantization)};
}

std::optional<Shifts> shifts_of(const Case& test) {
  if (test.inputs[0]->type() != kI16 || !test.attributes.get<bool>("pot_scale_int16"))
    return std::nullopt;
  const Scales scales = scales_of(test);
  const auto k1 = scale_exponent(scales.a.scale);
  const auto k2 = scale_exponent(scales.b.scale);
  const auto ko = scale_exponent(scales.y.scale);
  if (!k1 || !k2 || !ko) return std::nullopt;
  return Shifts{*ko - *k1, *ko - *k2};
}

Plan make_plan(const Case& test, const Profile::Choices& choices, Trace* trace) {
  if (const auto rejection = check_operands(test)) return *rejection;
  const ElementType type = test.inputs[0]->type();
  Plan plan = plan_by_type(test, type, choices_for(test, choices), trace);
  if (std::holds_alternative<Reject>(plan)) return plan;
  if (!test.outputs.empty() && test.outputs[0].type != type) {
    return unspecified(kOutputType, "the output is declared ", test.outputs[0].type.name(),
                       " but the inputs are ", type.name());
  }
  return plan;
}

}  // namespace assay::tfl::sub
