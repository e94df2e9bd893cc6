#include "vectors/ops/tfl/sub/faults/arithmetic.h"

#include <string_view>
#include <utility>
#include <variant>
#include "reference/lane/floats.h"

namespace assay::tfl::sub {
namespace {

void note_clamp(Trace& trace, std::int64_t low, std::int64_t high, std::int64_t y) {
  trace.note("activation_min", low, "");
  trace.note("activation_max", high, "");
  trace.note("y", y, "");
}

void note_rescaling(Trace& trace, std::string_view name, const Rescaled& steps) {
  trace.note(text(name, " product"), steps.product, "");
  trace.note(text(name, " high"), steps.high, "");
  trace.note(name, steps.result, "");
}

void note_general(Trace& trace, const General& path, const General::Steps& steps) {
  const auto note_factor = [&](std::string_view name, const Factor& factor) {
    trace.note(text(name, "_multiplier"), factor.significand, "");
    trace.note(text(name, "_shift"), factor.exponent, "");
  };
  trace.note("path", "general", "");
  trace.note("input1_offset", -path.a_zero_point, "");
  trace.note("input2_offset", -path.b_zero_point, "");
  trace.note("output_offset", path.y_zero_point, "");
  note_factor("input1", path.a_multiplier);
  note_factor("input2", path.b_multiplier);
  note_factor("output", path.y_multiplier);
  trace.note("a shifted", steps.a_shifted, "");
  note_rescaling(trace, "u", steps.u);
  trace.note("b shifted", steps.b_shifted, "");
  note_rescaling(trace, "v", steps.v);
  trace.note("difference", steps.difference, "");
  note_rescaling(trace, "w", steps.w);
  trace.note("unclamped", steps.unclamped, "");
  note_clamp(trace, path.low, path.high, steps.y);
}

General::Steps general_steps(const General& path, ElementType type, const GeneralKnobs& knobs,
                             std::int64_t a, std::int64_t b) {
  const auto shifted = [&](std::int64_t operand, std::int64_t zero_point) {
    const std::int64_t centred =
        knobs.centre ? knobs.centre(operand, zero_point) : operand - zero_point;
    return wrapped_to<std::int32_t>(centred << path.left_shift);
  };
  General::Steps steps{};
  steps.a_shifted = shifted(a, path.a_zero_point);
  steps.b_shifted = shifted(b, path.b_zero_point);
  steps.u = knobs.rescale_input(steps.a_shifted, path.a_multiplier);
  steps.v = knobs.rescale_input(steps.b_shifted, path.b_multiplier);
  steps.difference = wrapped_to<std::int32_t>(steps.u.result - steps.v.result);
  steps.w = knobs.rescale_output(steps.difference, path.y_multiplier);
  steps.unclamped = steps.w.result + path.y_zero_point;
  steps.y = type.integer(knobs.finish ? knobs.finish(steps.w.result, path, type)
                                      : clamp(steps.unclamped, path.low, path.high));
  return steps;
}

LaneRule float_rule(const Float& path, const FloatKnobs& knobs) {
  return [=, f32 = SoftFloat<std::uint32_t>(kSingle)](Bits a, Bits b, Trace* trace) -> Bits {
    const auto left = static_cast<std::uint32_t>(a);
    const auto right = static_cast<std::uint32_t>(b);
    const std::uint32_t difference =
        knobs.subtract ? knobs.subtract(left, right)
                       : subtract_under(path.flushes, f32, left, right, knobs.rounding).result;
    const std::uint32_t y =
        knobs.clamp ? knobs.clamp(difference, path) : f32.clamp(difference, path.low, path.high);
    if (!trace) return y;
    if (!knobs.subtract) note_subtraction(*trace, path.flushes, kF32, a, b, knobs.rounding);
    trace->note("difference", kF32.describe(difference), "");
    trace->note("activation_min", kF32.describe(path.low), "");
    trace->note("activation_max", kF32.describe(path.high), "");
    trace->note("y", kF32.describe(y), "");
    return y;
  };
}

LaneRule integer_rule(const Integer& path, ElementType type, const IntegerKnobs& knobs) {
  const std::int64_t low = path.low;
  const std::int64_t high = path.high;
  return [=](Bits a, Bits b, Trace* trace) -> Bits {
    const std::int64_t wrapped = type.integer(
        knobs.subtract ? static_cast<Bits>(knobs.subtract(type.integer(a), type.integer(b), type))
                       : a - b);
    const std::int64_t y =
        knobs.clamp ? knobs.clamp(wrapped, low, high) : clamp(wrapped, low, high);
    if (trace) {
      trace->note("wrapped", wrapped, "");
      note_clamp(*trace, low, high, y);
    }
    return y;
  };
}

}  // namespace

LaneRule general_rule(const General& path, ElementType type, const GeneralKnobs& knobs) {
  return [=](Bits a, Bits b, Trace* trace) -> Bits {
    const General::Steps steps = general_steps(path, type, knobs, type.integer(a), type.integer(b));
    if (trace) note_general(*trace, path, steps);
    return steps.y;
  };
}

LaneRule power_of_two_rule(const PowerOfTwo& path, const PowerOfTwoKnobs& knobs) {
  return [=](Bits a, Bits b, Trace* trace) -> Bits {
    const std::int64_t u = knobs.shift(kI16.integer(a), path.a_shift);
    const std::int64_t v = knobs.shift(kI16.integer(b), path.b_shift);
    const std::int64_t y =
        clamp(knobs.subtract ? knobs.subtract(u, v) : u - v, path.low, path.high);
    if (trace) {
      trace->note("path", "power of two", "");
      trace->note("input1_shift", -path.a_shift, "");
      trace->note("input2_shift", -path.b_shift, "");
      trace->note("u", u, "");
      trace->note("v", v, "");
      note_clamp(*trace, path.low, path.high, y);
    }
    return y;
  };
}

LaneRule clamped_rule(std::int64_t low, std::int64_t high, ElementType type,
                      std::function<std::int64_t(std::int64_t a, std::int64_t b)> unclamped) {
  return [=, unclamped = std::move(unclamped)](Bits a, Bits b, Trace* trace) -> Bits {
    const std::int64_t value = unclamped(type.integer(a), type.integer(b));
    const std::int64_t y = clamp(value, low, high);
    if (trace) {
      trace->note("unclamped", value, "");
      note_clamp(*trace, low, high, y);
    }
    return y;
  };
}

LaneRule right_rule(const Job& job) {
  if (const auto* path = std::get_if<Float>(&job.plan)) return float_rule(*path, {});
  if (const auto* path = std::get_if<Integer>(&job.plan))
    return integer_rule(*path, job.type(), {});
  if (const auto* path = std::get_if<PowerOfTwo>(&job.plan)) return power_of_two_rule(*path);
  if (const auto* path = std::get_if<Amplifying>(&job.plan)) {
    return clamped_rule(path->general.low, path->general.high, job.type(),
                        [own = path->general](std::int64_t a, std::int64_t b) {
                          return own.steps(a, b).unclamped;
                        });
  }
  return general_rule(std::get<General>(job.plan), job.type());
}

Arithmetic on_general_path(const GeneralKnobs& knobs) {
  return [=](const Job& job) -> LaneRule {
    if (!std::holds_alternative<General>(job.plan)) return {};
    auto path = std::get<General>(job.plan);
    if (knobs.prepare) knobs.prepare(path, job);
    return general_rule(path, job.type(), knobs);
  };
}

Arithmetic on_power_of_two_path(const PowerOfTwoKnobs& knobs) {
  return [=](const Job& job) {
    const auto* path = std::get_if<PowerOfTwo>(&job.plan);
    return path ? power_of_two_rule(*path, knobs) : LaneRule{};
  };
}

Arithmetic on_floats(const FloatKnobs& knobs) {
  return [=](const Job& job) -> LaneRule {
    if (!std::holds_alternative<Float>(job.plan)) return {};
    auto path = std::get<Float>(job.plan);
    if (knobs.prepare) knobs.prepare(path, job);
    return float_rule(path, knobs);
  };
}

Arithmetic on_integers(const IntegerKnobs& knobs) {
  return [=](const Job& job) {
    const auto* path = std::get_if<Integer>(&job.plan);
    return path ? integer_rule(*path, job.type(), knobs) : LaneRule{};
  };
}

}  // namespace assay::tfl::sub
