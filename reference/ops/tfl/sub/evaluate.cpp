#include "reference/ops/tfl/sub/evaluate.h"

#include "reference/families/broadcast.h"
#include "reference/ops/tfl/sub/plan.h"

namespace assay::tfl::sub {
namespace {

void note_steps(Trace& trace, const Float& path, const Float::Steps& steps) {
  note_subtraction(trace, path.choices, kF32, steps.a, steps.b, Rounding::to_nearest_even);
  trace.note("lo, hi", text(kF32.describe(path.low), ", ", kF32.describe(path.high)),
             "activation bounds; a missing one is the largest finite value");
  trace.note("y", kF32.describe(steps.y), "clamp(difference, lo, hi)");
}

void note_steps(Trace& trace, const Integer& path, const Integer::Steps& steps) {
  const auto narrow = [](__int128 value) { return static_cast<std::int64_t>(value); };
  trace.note("wrapped", narrow(steps.wrapped), text("a - b, modulo 2^", path.width));
  trace.note("lo, hi", text(narrow(path.low), ", ", narrow(path.high)), "activation bounds");
  trace.note("y", narrow(steps.y), "clamp(wrapped, lo, hi)");
}

std::string_view tie_mark(std::int64_t x, std::int64_t shift) {
  const std::int64_t unit = std::int64_t{1} << shift;
  return 2 * (x & (unit - 1)) == unit ? "  <- a tie" : "";
}

void note_rescaling(Trace& trace, std::string_view name, std::string_view operand,
                    std::string_view suffix, const Multiplier<std::int64_t>& multiplier,
                    const Rescaling<std::int64_t>& steps) {
  trace.note(text(name, " product"), steps.product, text(operand, " * M", suffix));
  trace.note(text(name, " high"), steps.high,
             text("product / 2^31, ties up", tie_mark(steps.product, 31)));
  trace.note(name, steps.result,
             text("high / 2^", -multiplier.exponent, ", ties away from zero",
                  tie_mark(steps.high, -multiplier.exponent)));
}

void note_steps(Trace& trace, const General& path, const General::Steps& steps) {
  trace.note("a shifted", steps.a_shifted, text("(a - z1) * 2^L, z1 = ", path.a_zero_point));
  note_rescaling(trace, "u", "a shifted", "1", path.a_multiplier, steps.u);
  trace.note("b shifted", steps.b_shifted, text("(b - z2) * 2^L, z2 = ", path.b_zero_point));
  note_rescaling(trace, "v", "b shifted", "2", path.b_multiplier, steps.v);
  trace.note("difference", steps.difference, "u - v");
  note_rescaling(trace, "w", "difference", "o", path.y_multiplier, steps.w);
  trace.note("unclamped", steps.unclamped, text("w + zo, zo = ", path.y_zero_point));
  trace.note("lo, hi", text(path.low, ", ", path.high), "quantized activation bounds");
  trace.note("y", steps.y, "clamp(unclamped, lo, hi)");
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
Expectation follow(const Path<W>& path, const Case& test, const Profile& profile, Trace* trace) {
  const ElementType type = test.inputs[0]->type();
  Tensor y(type, result_shape(test),
           test.outputs.empty() ? std::nullopt : test.outputs[0].quantization);
  const auto steps = [&](Bits a, Bits b) {
    return path.steps(static_cast<W>(type.integer(a)), static_cast<W>(type.integer(b)));
  };
  broadcast(*test.inputs[0], *test.inputs[1], y, [&](std::size_t lane, Bits a, Bits b) {
    if (trace && trace->lane == lane) {
      trace->note("lane of a", broadcast_map(test.inputs[0]->shape(), y.rank()), "");
      trace->note("lane of b", broadcast_map(test.inputs[1]->shape(), y.rank()), "");
      trace->note("a, b", text(type.describe(a), ", ", type.describe(b)), "after broadcasting");
      note_steps(*trace, path, steps(a, b));
    }
    return steps(a, b).y;
  });
  return expect(with_nans_freed(std::move(y), test, profile));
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
  Plan plan = make_plan(test, trace);
  if (auto* path = std::get_if<Float>(&plan)) path->choices = profile.choices;
  return std::visit([&](const auto& path) { return follow(path, test, profile, trace); }, plan);
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  const Index index = index_of(lane, result_shape(valid));
  const auto operand = [&](const Tensor& input) {
    const std::string value = input.describe_lane(broadcast_lane(index, input.shape()));
    return value.starts_with('-') && !input.type().is_float() ? text("(", value, ")") : value;
  };
  std::string line = text(operand(*valid.inputs[0]), " - ", operand(*valid.inputs[1]));
  if (is_quantized(valid.inputs[0]->type())) {
    const auto [a, b, y] = scales_of(valid);
    line += text(" at scales ", a.scale, ", ", b.scale, " -> ", y.scale);
    if (a.zero_point != 0 || b.zero_point != 0 || y.zero_point != 0) {
      line += text(", zero points ", a.zero_point, ", ", b.zero_point, " -> ", y.zero_point);
    }
  }
  const auto& activation = valid.attributes.get<std::string>("activation");
  return activation == "NONE" ? line : text(line, ", ", activation);
}

}  // namespace assay::tfl::sub
