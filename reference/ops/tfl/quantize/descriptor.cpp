#include "reference/ops/tfl/quantize/descriptor.h"

#include <bit>
#include <utility>

#include "reference/families/int8/features.h"
#include "reference/families/int8/operands.h"
#include "reference/families/int8/output_stage.h"
#include "reference/families/ties.h"
#include "reference/numeric/single.h"

namespace assay::tfl::quantize {
namespace {

using namespace int8;

constexpr Statement kNoNan = "No f32 lane is NaN";

bool is_from_float(const Case& test) { return test.inputs[0]->type() == kF32; }

bool has_axis(const Case& valid) { return is_per_axis(valid.outputs[0].quantization); }

double ratio(const Case& from_i8, RatioRule rule) {
  return ratio_of(input_of(from_i8).scale, 1, output_of(from_i8).scale, rule);
}

Breach check(const Case& test) {
  if (Breach found = check_operands(test, 1)) return found;
  if (!is_from_float(test)) return check_i8_operands(test, 1);
  if (Breach found = check_types(test, {kF32}, kI8)) return found;
  if (test.outputs.empty()) return check_scale(test, "the output", {});
  const Tensor& x = *test.inputs[0];
  if (Breach found = check_scales(test, "the output", test.outputs[0].quantization, x.shape()))
    return found;
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    if (kSingle.is_nan(x.bits(lane)))
      return breach(test, kNoNan, "lane ", lane, " is ", x.describe_lane(lane), " at scale ",
                    output_at(test, lane).scale);
  }
  return std::nullopt;
}

// The lanes that the optimized kernel takes in whole blocks.
std::size_t vector_lanes(const Case& valid, const Profile::Choices& choices, std::size_t block) {
  return choices.is_optimized ? valid.inputs[0]->size() / block * block : 0;
}

struct Quotient {
  double value;
  std::string_view formula;
  bool ties_go_to_even = false;
};

Quotient quotient_at(const Case& test, const Profile::Choices& choices, bool is_in_vector,
                     std::size_t lane) {
  const float x = single_of(test.inputs[0]->bits(lane));
  const float so = output_at(test, lane).scale;
  if (!value_of(kSingle, test.inputs[0]->bits(lane))) return {x, "x is infinite"};
  if (is_in_vector) return {single_product(x, 1 / so), "x * (1 / so), in f32", true};
  if (choices.is_optimized) return {double{x} / double{so}, "x / so, in f64"};
  return {single_quotient(x, so), "x / so, in f32"};
}

Expectation from_float(const Case& test, const Profile::Choices& choices, Trace* trace) {
  const Tensor& x = *test.inputs[0];
  const std::size_t in_vectors =
      is_delegated(test, choices) ? x.size() : vector_lanes(test, choices, 8);
  Tensor y(kI8, x.shape(),
           has_axis(test)
               ? *test.outputs[0].quantization
               : Quantization::per_tensor(output_of(test).scale, output_of(test).zero_point));
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const OutputStage stage(output_at(test, lane));
    const auto [quotient, formula, to_even] = quotient_at(test, choices, lane < in_vectors, lane);
    const double kept = std::clamp(quotient, -0x1p61, 0x1p61);
    const std::int64_t steps = to_even ? round_half_even(kept) : round_half_away(kept);
    Trace* own = trace_of(trace, lane);
    if (own) {
      own->note("quotient", quotient, formula);
      own->note("rescaled", steps, to_even ? "ties to even" : "ties away from zero");
    }
    y.set_integer(lane, stage.finish(steps, own));
  }
  return expect(ExpectedTensor(std::move(y)));
}

// XNNPACK's multiplier, in 256ths; nothing where it plays no part.
std::optional<std::int64_t> short_multiplier(const Case& valid, const Profile::Choices& choices) {
  const double in_f32 = ratio(valid, RatioRule::f32);
  if (!is_delegated(valid, choices) || in_f32 < 0x1p-8 || in_f32 > 0x1p7) return std::nullopt;
  return round_half_even(256 * in_f32);
}

std::int64_t apply_short(std::int64_t multiplier, std::int64_t a, Trace* trace) {
  const auto rescaled = shift_half_up<std::int64_t>(a * multiplier, 8);
  if (trace) {
    trace->note("r", static_cast<double>(multiplier) / 256, "sx / so, to the nearest 256th");
    trace->note("rescaled", rescaled, text("A * r, ties up", tie_mark(a * multiplier, 8)));
  }
  return rescaled;
}

Expectation from_i8(const Case& test, const Profile::Choices& choices, Trace* trace) {
  const Tensor& x = *test.inputs[0];
  const OutputStage stage(output_of(test));
  const std::optional<std::int64_t> in_256ths = short_multiplier(test, choices);
  const std::size_t in_blocks = vector_lanes(test, choices, 16);
  const Requantizer tail = requantizer(test, choices);
  const Requantizer block(tail.ratio, Scheme::under(choices, {RatioRule::f64, Rounder::ties_up}));
  Tensor y = blank_result(x.shape(), output_of(test));
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const std::int64_t a = x.integer(lane) - input_of(test).zero_point;

    Trace* own = trace_of(trace, lane);
    if (own) own->note("A", a, text("x - zx, zx = ", input_of(test).zero_point));
    const Requantizer& rescaler = lane < in_blocks ? block : tail;
    y.set_integer(
        lane,
        stage.finish(in_256ths ? apply_short(*in_256ths, a, own) : rescaler.apply(a, own), own));
  }
  return expect(ExpectedTensor(std::move(y)));
}

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace) {
  if (Breach found = check(test)) return *found;
  // No runtime has a faster kernel for several scales.
  if (has_axis(test)) return from_float(test, {}, trace);
  return (is_from_float(test) ? from_float : from_i8)(test, profile.choices, trace);
}

std::optional<Prepared> prepare(const Case& valid, const Profile& profile) {
  if (has_axis(valid)) return std::nullopt;
  const bool rescales = !is_from_float(valid);
  const Multiplier<std::int64_t> multiplier =
      rescales ? requantizer(valid, profile.choices).multiplier : Multiplier<std::int64_t>{};
  return Prepared{{"input_offset", {rescales ? -input_of(valid).zero_point : 0}},
                  {"output_offset", {output_of(valid).zero_point}},
                  {"multiplier", {multiplier.significand}},
                  {"shift", {multiplier.exponent}},
                  {"output_scale", {std::bit_cast<std::uint32_t>(output_of(valid).scale)}}};
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  return valid.inputs[0]->describe_lane(lane) +
         describe_setting(valid, std::vector(is_from_float(valid) ? 0 : 1, input_of(valid)),
                          output_at(valid, lane));
}

std::vector<double> ratios(const Case& valid) {
  if (!is_from_float(valid)) return {ratio(valid, RatioRule::f64)};
  std::vector<double> all;
  for (const double scale : valid.outputs[0].quantization->scales) all.push_back(1 / scale);
  return all;
}

Level level(const Case& valid) {
  if (overflows(valid)) return Level::disputed;
  return usual_level(valid, valid.inputs[0]->shape(), has_axis(valid));
}

}  // namespace

QuantParams output_at(const Case& valid, std::size_t lane) {
  return at_lane(*valid.outputs[0].quantization, valid.inputs[0]->shape(), lane);
}

bool overflows(const Case& valid) {
  const Tensor& x = *valid.inputs[0];
  if (!is_from_float(valid)) {
    const Requantizer own = requantizer(valid);
    return !std::ranges::all_of(lanes_of(x), [&](std::int64_t lane) {
      return own.fits(lane - input_of(valid).zero_point, output_of(valid).zero_point);
    });
  }
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    const double quotient = quotient_at(valid, {}, false, lane).value;
    if (quotient < -0x1p31 || quotient >= 0x1p31 ||
        quotient + output_at(valid, lane).zero_point < -0x1p31)
      return true;
  }
  return false;
}

Requantizer requantizer(const Case& valid, const Profile::Choices& choices) {
  const Scheme scheme = Scheme::under(choices, {});
  return {ratio(valid, scheme.ratio_rule), scheme};
}

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.quantize";
  static const OpDescriptor op{
      .name = kName,
      .summary = "to i8, from f32 or from i8 of another scale",
      .input_roles = {"x"},
      .attributes = {},
      .rules = list_rules(kName, {kOperands}, {kTypes, kScales, kRetired, kRetired, kNoNan}),
      .features = {kRank<shape_of_first_input>,
                   kElements<shape_of_first_input>,
                   kLeastRatio<ratios>,
                   kGreatestRatio<ratios>,
                   kOverflow<overflows>,
                   {"per_axis", "1 if the output has more than one scale",
                    [](const Case& test) { return one_if(has_axis(test)); }}},
      .profile_mixes = requantizer_mixes(),
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return !check(test); },
      .level = level,
      .prepare = prepare,
      .describe_lane = describe_lane,
      .is_elementwise = true};
  return op;
}

}  // namespace assay::tfl::quantize
