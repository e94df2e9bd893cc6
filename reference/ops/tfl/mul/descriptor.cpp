#include "reference/ops/tfl/mul/descriptor.h"

#include <utility>

#include "reference/core/concatenate.h"
#include "reference/families/int8/binary.h"
#include "reference/families/int8/output_stage.h"

namespace assay::tfl::mul {
namespace {

using namespace int8;

double ratio(const Case& test, RatioRule rule) {
  return ratio_of(input_of(test, 0).scale, input_of(test, 1).scale, output_of(test).scale, rule);
}

Scheme scheme(const Case& test, const Profile::Choices& choices) {
  const double in_f32 = ratio(test, RatioRule::f32);
  if (is_delegated(test, choices) && in_f32 >= 0x1p-16 && in_f32 < 0x1p8)
    return Scheme::under(choices, kFloatRescale);
  return Scheme::under(choices,
                       {choices.is_micro || choices.is_litert ? RatioRule::f64 : RatioRule::f32});
}

Breach check(const Case& test) {
  if (Breach found = check_binary(test)) return found;
  return check_bounds(test, output_of(test));
}

OutputStage stage_of(const Case& valid, const Requantizer& own) {
  return {valid, output_of(valid), own.scheme.bound_ties()};
}

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace) {
  if (Breach found = check(test)) return *found;
  const Requantizer rescaler = requantizer(test, profile.choices);
  const OutputStage stage = stage_of(test, rescaler);
  return expect(ExpectedTensor(
      each_pair(test, trace, [&](std::size_t, std::int64_t a, std::int64_t b, Trace* own) {
        if (own) own->note("A", a * b, "(a - za) * (b - zb)");
        return stage.finish(rescaler.apply(a * b, own), own);
      })));
}

std::optional<Prepared> prepare(const Case& valid, const Profile& profile) {
  const Requantizer own = requantizer(valid, profile.choices);
  const OutputStage stage = stage_of(valid, own);
  return Prepared{{"activation_min", {stage.range.low}},
                  {"activation_max", {stage.range.high}},
                  {"input1_offset", {-input_of(valid, 0).zero_point}},
                  {"input2_offset", {-input_of(valid, 1).zero_point}},
                  {"output_offset", {stage.zero_point}},
                  {"output_multiplier", {own.multiplier.significand}},
                  {"output_shift", {own.multiplier.exponent}}};
}

std::vector<double> ratios(const Case& valid) { return {ratio(valid, RatioRule::f32)}; }

}  // namespace

bool overflows(const Case& valid) {
  constexpr std::int64_t kGreatestProduct = std::int64_t{255} * 255;
  const Requantizer own = requantizer(valid);
  if (own.fits(kGreatestProduct, 128)) return false;
  bool all_fit = true;
  each_pair(valid, nullptr, [&](std::size_t, std::int64_t a, std::int64_t b, Trace*) {
    all_fit = all_fit && own.fits(a * b, output_of(valid).zero_point);
    return 0;
  });
  return !all_fit;
}

Requantizer requantizer(const Case& valid, const Profile::Choices& choices) {
  const Scheme own = scheme(valid, choices);
  return {ratio(valid, own.ratio_rule), own};
}

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.mul";
  static const OpDescriptor op{
      .name = kName,
      .summary = "a * b with broadcasting and a fused activation: i8",
      .input_roles = {"a", "b"},
      .attributes = {activation_attribute()},
      .rules = list_rules(kName, {kOperands, kShapesBroadcast},
                          {kTypes, kScales, kBoundsFit, kRetired, kRetired}),
      .features = concatenate(binary_features(),
                              {kLeastRatio<ratios>, kGreatestRatio<ratios>, kOverflow<overflows>}),
      .profile_mixes = requantizer_mixes(),
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return !check(test); },
      .level =
          [](const Case& valid) {
            return overflows(valid) ? Level::disputed : binary_level(valid);
          },
      .prepare = prepare,
      .describe_lane = [](const Case& valid,
                          std::size_t lane) { return describe_binary(valid, lane, "*"); },
      .is_elementwise = true};
  return op;
}

}  // namespace assay::tfl::mul
