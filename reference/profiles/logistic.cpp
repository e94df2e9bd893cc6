// The ways in which LiteRT and XNNPACK compute LOGISTIC and TANH.
#include "reference/frame/lane.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/profiles/departure.h"

namespace assay::frame {
namespace {

Word logistic_operand(Lane& l) { return l[op_of(l.test).inputs[0]]; }

// 256 / (1 + exp(-v)). The real value v and the result are f32, and the steps between have `type`.
Word logistic_in_256ths(Lane& l, ElementType type) {
  const Word a = step("A", logistic_operand(l) + l.parameter("input_offset"));
  const Word scale = l.real_parameter("input_scale", input_of(l.test).scale);
  const Word one = to_float(l.real_constant(1), type);
  const Word e = step("exp(-v)", fexp(to_float(fmul(scale, to_float(-a, kF32)), type)));
  return fmul(step("p", to_float(fdiv(one, fadd(one, e)), kF32)), l.real_parameter("levels", 256));
}

}  // namespace

Word logistic_in_f32(Lane& l) {
  return min(step("steps", to_integer(logistic_in_256ths(l, kF32), Rounds::ties_away)) - 128, 127);
}

Word logistic_in_f64(Lane& l) {
  const Word steps = logistic_in_256ths(l, kF64);
  const Word level = step("level", fadd(steps, l.real_parameter("output_offset", -128)));
  return min(to_integer(level, Rounds::ties_to_even), 127);
}

// The math library's tanhf may be two places off, and so decide a result that lies at a tie.
Word tanh_in_f32(Lane& l) {
  const Word a = step("A", logistic_operand(l) + l.parameter("input_offset"));
  const Word scale = l.real_parameter("input_scale", input_of(l.test).scale);
  const Word v = to_float(fmul(scale, to_float(-a, kF32)), kF64);
  const Word one = to_float(l.real_constant(1), kF64);
  const Word e = step("exp(-2v)", fexp(fadd(v, v)));
  const Word t = step("t", to_float(fdiv(fsub(one, e), fadd(one, e)), kF32), "tanh(v), in f32");
  const auto level = [&](std::string_view name, float factor) {
    const Word steps = fmul(to_float(t, kF64), to_float(l.real_parameter(name, factor), kF64));
    return saturate(to_integer(steps, Rounds::ties_away), kI8);
  };
  const Word nearest = level("levels", 128);
  l.or_else(level("fewer", 128 - 0x1p-15F) + level("more", 128 + 0x1p-15F) - nearest);
  return nearest;
}

Word logistic_in_16_bits(Lane& l) {
  const Word x = logistic_operand(l);
  const Word e = step("E", fixed_exponential<16>(min(x, -x), 12), "EXP(-|x|), in 16 bits");
  const Word v = step("V", fixed_reciprocal<16>(e), "REC(E), in 16 bits");
  return select(x == 0, 1 << 14, select(x < 0, INT16_MAX - v, v));
}

}  // namespace assay::frame
