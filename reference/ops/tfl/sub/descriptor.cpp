#include "reference/ops/tfl/sub/descriptor.h"

#include <algorithm>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/families/activation.h"
#include "reference/families/int8/binary.h"
#include "reference/families/one_shift.h"
#include "reference/ops/tfl/sub/evaluate.h"
#include "reference/ops/tfl/sub/plan.h"
#include "reference/ops/tfl/sub/rules.h"

namespace assay::tfl::sub {
namespace {

bool is_path(const Plan& plan) {
  return !std::holds_alternative<Reject>(plan) && !std::holds_alternative<Unspecified>(plan);
}

bool has_answer(const Case& test) { return is_path(make_plan(test)); }

std::pair<std::int64_t, std::int64_t> ratio_exponents(const Case& valid) {
  if (!is_quantized(valid.inputs[0]->type())) return {0, 0};
  const auto [a, b, y] = scales_of(valid);
  return std::minmax({ratio_exponent(a, y), ratio_exponent(b, y)});
}

bool amplifies(const Case& valid) { return std::holds_alternative<Amplifying>(make_plan(valid)); }

Level level(const Case& valid) {
  const std::optional<Shifts> shifts = shifts_of(valid);
  if (element_count(result_shape(valid)) == 0 || amplifies(valid) ||
      (shifts && !shifts->suit_the_path()))
    return Level::disputed;
  const bool everywhere =
      result_shape(valid).size() <= 6 && !activation_is_ignored(valid.attributes);
  return everywhere ? Level::core : Level::extended;
}

std::vector<Feature> features() {
  return concatenate(int8::binary_features(),
                     {{"power_of_two", "1 on the power-of-two path of i16",
                       [](const Case& test) -> std::int64_t {
                         return std::holds_alternative<PowerOfTwo>(make_plan(test)) ? 1 : 0;
                       }},
                      {"amplifies", "1 if the output ratio T / D is above 1",
                       [](const Case& test) { return int8::one_if(amplifies(test)); }},
                      {"least_ratio", "floor(log2) of the smaller input scale over the output's",
                       [](const Case& test) { return ratio_exponents(test).first; }},
                      {"greatest_ratio", "the same for the larger",
                       [](const Case& test) { return ratio_exponents(test).second; }}});
}

// A choice about floats never meets one about quantized values in the same lane.
std::vector<std::string> profile_mixes() {
  return concatenate(
      mixes_of({{"flush-subnormals"}, {"strict-nan"}, {"keep-infinities"}}),
      mixes_of({{"single-rounding"}, {"f32-ratios"}, {"no-power-of-two"}, {"one-shift"}}));
}

struct KernelParameters {
  std::int64_t activation_min = 0;
  std::int64_t activation_max = 0;
  std::int64_t left_shift = 0;
  std::int64_t input1_offset = 0;
  Multiplier<std::int64_t> input1 = {};
  std::int64_t input2_offset = 0;
  Multiplier<std::int64_t> input2 = {};
  std::int64_t output_offset = 0;
  Multiplier<std::int64_t> output = {};
  std::int64_t power_of_two = 0;
};

KernelParameters kernel_parameters(const Plan& plan) {
  if (const auto* path = std::get_if<Float>(&plan)) return {path->low, path->high};
  if (const auto* path = std::get_if<Integer>(&plan)) {
    return {static_cast<std::int64_t>(path->low), static_cast<std::int64_t>(path->high)};
  }
  if (const auto* path = std::get_if<PowerOfTwo>(&plan)) {
    return {.activation_min = path->low,
            .activation_max = path->high,
            .input1 = {0, -path->a_shift},
            .input2 = {0, -path->b_shift},
            .power_of_two = 1};
  }
  const auto& path = std::get<General>(plan);
  return {.activation_min = path.low,
          .activation_max = path.high,
          .left_shift = path.left_shift,
          .input1_offset = -path.a_zero_point,
          .input1 = path.a_multiplier,
          .input2_offset = -path.b_zero_point,
          .input2 = path.b_multiplier,
          .output_offset = path.y_zero_point,
          .output = path.y_multiplier};
}

std::optional<Prepared> prepare(const Case& valid, const Profile& profile) {
  const Plan plan = make_plan(valid, profile.choices);
  if (!is_path(plan) || std::holds_alternative<OneShift>(plan) ||
      std::holds_alternative<Amplifying>(plan))
    return std::nullopt;
  const KernelParameters p = kernel_parameters(plan);
  return Prepared{{"activation_min", {p.activation_min}},
                  {"activation_max", {p.activation_max}},
                  {"left_shift", {p.left_shift}},
                  {"input1_offset", {p.input1_offset}},
                  {"input1_multiplier", {p.input1.significand}},
                  {"input1_shift", {p.input1.exponent}},
                  {"input2_offset", {p.input2_offset}},
                  {"input2_multiplier", {p.input2.significand}},
                  {"input2_shift", {p.input2.exponent}},
                  {"output_offset", {p.output_offset}},
                  {"output_multiplier", {p.output.significand}},
                  {"output_shift", {p.output.exponent}},
                  {"power_of_two", {p.power_of_two}}};
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op{
      .name = "tfl.sub",
      .summary = "a - b with broadcasting and a fused activation: f32, i32, i64, i8, ui8, i16",
      .input_roles = {"a", "b"},
      .attributes = {activation_attribute(), {"pot_scale_int16", AttributeKind::boolean, true}},
      .rules = {kTwoInputs, kSameType, kKnownType, kShapesBroadcast, kZeroPointInType,
                kSymmetricInt16, kBoundInRange, kPositiveScales, kFiniteScales, kRatioNotOne,
                kOutputScale, kBoundFits, kOutputType},
      .features = features(),
      .profile_mixes = profile_mixes(),
      .evaluate = evaluate,
      .has_answer = has_answer,
      .level = level,
      .prepare = prepare,
      .describe_lane = describe_lane,
      .is_elementwise = true};
  return op;
}

}  // namespace assay::tfl::sub
