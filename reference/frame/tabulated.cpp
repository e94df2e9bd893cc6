#include "reference/frame/tabulated.h"

#include <algorithm>
#include <cmath>

#include "reference/numeric/fixed_functions.h"
#include "reference/numeric/fixed_point.h"
#include "reference/numeric/single.h"

namespace assay::frame {
namespace {

constexpr int kStretches = 512;

template <typename Real>
Real nearest_whole(Real x) {
  return std::abs(x) < Real{0x1p52} ? static_cast<Real>(round_half_away(x)) : x;
}

// Two infinities give NaN, where the function has left the table's range upward.
template <typename Real>
std::int32_t table_entry(Real x) {
  return std::isnan(x) ? INT16_MAX
                       : static_cast<std::int32_t>(std::clamp<Real>(x, INT16_MIN, INT16_MAX));
}

}  // namespace

Word real_value(Lane& l) {
  const Input& x = op_of(l.test).inputs[0];
  const Word centred = step("A", l[x] + l.offset("input_offset", x));
  return step(
      "v", fmul(l.real_parameter("input_scale", input_of(l.test).scale), to_float(centred, kF32)));
}

Word nearest_level(Lane& l, Word t, Word part, float share) {
  const Word inverse =
      fdiv(l.real_constant(1), l.real_parameter("output_scale", output_of(l.test).scale));
  const Word offset = l.offset("output_offset", op_of(l.test).outputs[0]);
  const auto level = [&](Word real) {
    const Word steps = to_integer(fmul(real, inverse), Rounds::ties_away);
    return saturate(fits(steps + offset), l.output_type());
  };
  const Word error = fmul(clamp(part, l.real_constant(-0x1p100F), l.real_constant(0x1p100F)),
                          l.real_constant(share));
  const Word nearest = step("level", level(t),
                            "t times 1 / output_scale in f32, with ties away from zero, plus "
                            "output_offset, within the type");
  l.or_else(level(fsub(t, error)) + level(fadd(t, error)) - nearest);
  return nearest;
}

Word interpolate(std::span<const std::int32_t> table, Word x) {
  const Word index = (x >> 7) + kStretches / 2;
  const Word below = lookup(table, index);
  const Word slope = wrap(lookup(table, index + 1) - below, kI16);
  return wrap(below + shift_half_up(slope * (x & 127), 7), kI16);
}

template <typename Real>
Table table_of(const std::function<Real(Real)>& f, Real scale, std::int32_t zero_point,
               Real output_scale) {
  const Real first = scale * static_cast<Real>(INT16_MIN - zero_point);
  const Real last = scale * static_cast<Real>(INT16_MAX - zero_point);
  const Real stretch = (last - first) / kStretches;
  const Real gain = 65536 / (output_scale * INT16_MAX - output_scale * INT16_MIN);
  Table table;
  Real next = f(first) * gain;
  for (int i = 0; i < kStretches; ++i) {
    const Real own = nearest_whole(next);
    const Real middle =
        nearest_whole(f(first + static_cast<Real>(i) * stretch + stretch / 2) * gain);
    next = f(first + static_cast<Real>(i + 1) * stretch) * gain;
    table.push_back(
        table_entry(own - nearest_whole((nearest_whole((next + own) / 2) - middle) / 2)));
  }
  table.push_back(table_entry(nearest_whole(f(last) * gain)));
  return table;
}

Word through_a_table(Lane& l, const std::function<float(float)>& f, bool calls_a_library) {
  const Word x = l[op_of(l.test).inputs[0]];
  const float scale = input_of(l.test).scale;
  l.real_parameter("input_scale", scale);
  const auto off_by = [&](float share) {
    const auto moved = [&](float v) { return f(v) * (1 + share); };
    return interpolate(kept_with(x, table_of<float>(moved, scale, 0, output_of(l.test).scale)), x);
  };
  const Word nearest = step("entry", off_by(0), "x, interpolated in the function's table");
  if (calls_a_library) l.or_else(off_by(0x1p-23F) + off_by(-0x1p-23F) - nearest);
  return nearest;
}

template <typename Real>
Word softmax_by_tables(Lane& l) {
  constexpr Real kLevels = 65535;
  const auto exponential = [](Real v) -> Real {
    if constexpr (std::is_same_v<Real, float>)
      return single_exponential(v);
    else
      return double_exponential(v);
  };
  static const Table powers = table_of<Real>(exponential, 10 / kLevels, INT16_MAX, 2 / kLevels);
  static const Table reciprocals =
      table_of<Real>([](Real v) { return 1 / (1 + v); }, 1 / kLevels, INT16_MIN, 2 / kLevels);

  const Input& x = op_of(l.test).inputs[0];
  const double product =
      double{input_of(l.test).scale} * double{l.test.attributes.get<float>("beta")};
  const auto [m, e] = encode_multiplier(std::min(product / (10.0 / 65535.0), 0x1p30));
  const Word multiplier = l.parameter("multiplier", m, {0, INT32_MAX});
  const Word shift = l.parameter("shift", e, {-31, 31});
  const auto power = [&](Word shifted) {
    const Word scaled =
        rounding_shift(high_product(saturated(shifted), multiplier), max(-shift, 0));
    return max(interpolate(powers, saturate(scaled + INT16_MAX, kI16)), 0);
  };
  const Word largest = step("greatest", greatest(l.each(x)));
  const Word own = step("E", power(fits(step("d", l[x] - largest) << max(shift, 0))),
                        "d times the multiplier, interpolated in a table of exp from -10 to 0");
  const Word total =
      step("sum", fits(sum(power((l.each(x) - largest) << max(shift, 0)))), "of the row's E");
  const Word bits = step("L", bit_length(total));
  const Word fraction = saturate(shift_half_up((total << 31) >> bits, 14) - (3 << 15), kI16);
  const Word reciprocal = step("V", interpolate(reciprocals, fraction),
                               "sum / 2^(L - 1) - 1, interpolated in a table of 1 / (1 + v)");
  return clamp(step("portion", called("", "portion", shift_half_up(own * reciprocal, bits - 1))), 0,
               INT16_MAX);
}

template Word softmax_by_tables<float>(Lane& l);
template Word softmax_by_tables<double>(Lane& l);

}  // namespace assay::frame
