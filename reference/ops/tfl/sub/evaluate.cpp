#include "reference/ops/tfl/sub/evaluate.h"

#include "reference/families/broadcast.h"
#include "reference/families/int8/operands.h"
#include "reference/families/ties.h"
#include "reference/ops/tfl/sub/plan.h"
#include "reference/ops/tfl/sub/vector_kernels.h"

namespace assay::tfl::sub {
namespace {

using Block = BlockPath<std::int64_t>;

void note_steps(Trace& trace, const Float& path, const Float::Steps& steps) {
  note_subtraction(trace, path.choices, kF32, steps.a, steps.b, Rounding::to_nearest_even);
  trace.note("lo, hi", text(kF32.describe(path.low), ", ", kF32.describe(path.high)),
             path.choices.keeps_infinities
                 ? "activation bounds"
                 : "activation bounds; a missing one is the largest finite value");
  trace.note("y", kF32.describe(steps.y), "clamp(difference, lo, hi)");
}

void note_steps(Trace& trace, const Integer& path, const Integer::Steps& steps) {
  const auto narrow = [](__int128 value) { return static_cast<std::int64_t>(value); };
  trace.note("wrapped", narrow(steps.wrapped), text("a - b, modulo 2^", path.width));
  trace.note("lo, hi", text(narrow(path.low), ", ", narrow(path.high)), "activation bounds");
  trace.note("y", narrow(steps.y), "clamp(wrapped, lo, hi)");
}

void note_rescaling(Trace& trace, std::string_view name, std::string_view operand,
                    std::string_view suffix, bool rounds_once,
                    const Multiplier<std::int64_t>& multiplier,
                    const Rescaling<std::int64_t>& steps) {
  trace.note(text(name, " product"), steps.product, text(operand, " * M", suffix));
  if (rounds_once) {
    const std::int64_t shift = 31 - multiplier.exponent;
    trace.note(name, steps.result,
               text("product / 2^", shift, ", ties up", tie_mark(steps.product, shift)));
    return;
  }
  trace.note(text(name, " high"), steps.high,
             text("product / 2^31, ties up", tie_mark(steps.product, 31)));
  trace.note(name, steps.result,
             text("high / 2^", -multiplier.exponent, ", ties away from zero",
                  tie_mark(steps.high, -multiplier.exponent)));
}

template <typename Path, typename Steps>
void note_clamp(Trace& trace, const Path& path, const Steps& steps) {
  trace.note("unclamped", steps.unclamped, text("w + zo, zo = ", path.y_zero_point));
  trace.note("lo, hi", text(path.low, ", ", path.high), "quantized activation bounds");
  trace.note("y", steps.y, "clamp(unclamped, lo, hi)");
}

void note_steps(Trace& trace, const General& path, const General::Steps& steps) {
  trace.note("a shifted", steps.a_shifted, text("(a - z1) * 2^L, z1 = ", path.a_zero_point));
  note_rescaling(trace, "u", "a shifted", "1", path.rounds_once, path.a_multiplier, steps.u);
  trace.note("b shifted", steps.b_shifted, text("(b - z2) * 2^L, z2 = ", path.b_zero_point));
  note_rescaling(trace, "v", "b shifted", "2", path.rounds_once, path.b_multiplier, steps.v);
  trace.note("difference", steps.difference, "u - v");
  note_rescaling(trace, "w", "difference", "o", path.rounds_once, path.y_multiplier, steps.w);
  note_clamp(trace, path, steps);
}

void note_steps(Trace& trace, const Block& path, const Block::Steps& steps) {
  trace.note("block", "yes", "the lane lies in a whole block of 16");
  trace.note("u", steps.u.result,
             "V(a; M1, e1 + L): the product is rounded down, the shift ties up");
  trace.note("v", steps.v.result, "V(b; M2, e2 + L)");
  trace.note("difference", steps.difference, "u - v");
  trace.note("w", steps.w.result, "V(difference; Mo, eo)");
  note_clamp(trace, path.general, steps);
}

void note_steps(Trace& trace, const Amplifying& path, const Amplifying::Steps& steps) {
  trace.note("u", steps.u.result, "MUL((a - z1) * 2^L; r1)");
  trace.note("v", steps.v.result, "MUL((b - z2) * 2^L; r2)");
  trace.note("difference", steps.difference, "u - v");
  trace.note("w", steps.w.result,
             text("difference, kept within 2^15, * ", path.gain, " * Mo / 2^31, ties up"));
  note_clamp(trace, path.general, steps);
}

void note_steps(Trace& trace, const OneShift& path, const OneShift::Steps& steps) {
  trace.note(
      "sum", steps.sum,
      text("(a - z1) * P - (b - z2) * R, z1 = ", path.a_zero_point, ", z2 = ", path.b_zero_point));
  trace.note("w", steps.w, text("sum / 2^k, ties up", tie_mark(steps.sum, path.shift)));
  note_clamp(trace, path, steps);
}

void note_steps(Trace& trace, const PowerOfTwo& path, const PowerOfTwo::Steps& steps) {
  trace.note("u", steps.u, "a / 2^n1, ties away from zero");
  trace.note("v", steps.v, "b / 2^n2, ties away from zero");
  trace.note("lo, hi", text(path.low, ", ", path.high), "quantized activation bounds");
  trace.note("y", steps.y, "clamp(u - v, lo, hi)");
}

ExpectedTensor with_nans_freed(Tensor y, const Case& test, const Profile& profile) {
  ExpectedTensor expected(std::move(y));
  const Tensor& result = expected.tensor();
  for (std::size_t lane = 0; result.type() == kF32 && lane < result.size(); ++lane) {
    if (!kSingle.is_nan(result.bits(lane))) continue;
    const Index index = index_of(lane, result.shape());
    const auto operand = [&](const Tensor& x) { return x.bits(broadcast_lane(index, x.shape())); };
    expected.allow(allowed_nans(profile.choices, kSingle, lane, operand(*test.inputs[0]),
                                operand(*test.inputs[1])));
  }
  return expected;
}

template <template <typename> typename Path, typename W>
Bits compute_lane(const Path<W>& path, ElementType type, Bits a, Bits b, Trace* trace) {
  const auto steps = path.steps(static_cast<W>(type.integer(a)), static_cast<W>(type.integer(b)));
  if (trace) note_steps(*trace, path, steps);
  return steps.y;
}

// The rule takes a lane, its operands, and the trace if that is for this lane.
template <typename Rule>
Expectation each_lane(const Case& test, const Profile& profile, Trace* trace, Rule rule) {
  const ElementType type = test.inputs[0]->type();
  Tensor y(type, result_shape(test),
           test.outputs.empty() ? std::nullopt : test.outputs[0].quantization);
  broadcast(*test.inputs[0], *test.inputs[1], y, [&](std::size_t lane, Bits a, Bits b) {
    if (!trace_of(trace, lane)) return rule(lane, a, b, nullptr);
    trace->note("lane of a", broadcast_map(test.inputs[0]->shape(), y.rank()), "");
    trace->note("lane of b", broadcast_map(test.inputs[1]->shape(), y.rank()), "");
    trace->note("a, b", text(type.describe(a), ", ", type.describe(b)), "after broadcasting");
    return rule(lane, a, b, trace);
  });
  return expect(with_nans_freed(std::move(y), test, profile));
}

template <template <typename> typename Path, typename W>
Expectation follow(const Path<W>& path, const Case& test, const Profile& profile, Trace* trace) {
  const ElementType type = test.inputs[0]->type();
  return each_lane(test, profile, trace, [&](std::size_t, Bits a, Bits b, Trace* own) {
    return compute_lane(path, type, a, b, own);
  });
}

Expectation follow_in_blocks(const General& path, const Case& test, const Profile& profile,
                             Trace* trace) {
  const std::size_t stretch = stretch_length(test.inputs[0]->shape(), test.inputs[1]->shape());
  return each_lane(test, profile, trace, [&](std::size_t lane, Bits a, Bits b, Trace* own) {
    return is_in_block(lane, stretch) ? compute_lane(Block{path}, kI16, a, b, own)
                                      : compute_lane(path, kI16, a, b, own);
  });
}

Expectation follow(const Reject& rejection, const Case& /*test*/, const Profile& /*profile*/,
                   Trace* /*trace*/) {
  return rejection;
}

Expectation follow(const Unspecified& undefined, const Case& /*test*/, const Profile& /*profile*/,
                   Trace* /*trace*/) {
  return undefined;
}

}  // namespace

Shape result_shape(const Case& valid) {
  return *broadcast_shape(valid.inputs[0]->shape(), valid.inputs[1]->shape());
}

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace) {
  const Plan plan = make_plan(test, profile.choices, trace);
  const auto* general = std::get_if<General>(&plan);
  if (general && profile.choices.has_avx2_blocks && test.inputs[0]->type() == kI16)
    return follow_in_blocks(*general, test, profile, trace);
  return std::visit([&](const auto& path) { return follow(path, test, profile, trace); }, plan);
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  const Index index = index_of(lane, result_shape(valid));
  const auto operand = [&](const Tensor& input) {
    const std::string value = input.describe_lane(broadcast_lane(index, input.shape()));
    return value.starts_with('-') && !input.type().is_float() ? text("(", value, ")") : value;
  };
  const std::string line = text(operand(*valid.inputs[0]), " - ", operand(*valid.inputs[1]));
  if (is_quantized(valid.inputs[0]->type())) {
    const auto [a, b, y] = scales_of(valid);
    return line + int8::describe_setting(valid, {a, b}, y);
  }
  const auto& activation = valid.attributes.get<std::string>("activation");
  return line + (activation == "NONE" ? "" : ", " + activation);
}

}  // namespace assay::tfl::sub
