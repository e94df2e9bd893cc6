// What the tensor ops rest on, proved of the templates that compute them.
#include "oracle/theorems/symbolic_word.h"
#include "reference/patterns/slice_axis.h"
#include "vectors/ops/tfl/sub/paths.h"

namespace assay::smt {
namespace {

using W = Symbolic;

W int32(Argument& p, const char* name) { return W(p.between(name, INT32_MIN, INT32_MAX)); }

z3::expr within(const W& x, std::int64_t bound) {
  const z3::expr limit = x.term.ctx().int_val(bound);
  return -limit <= x.term && x.term <= limit;
}

void slice_stays_in_bounds(Argument& p) {
  using namespace tfl::strided_slice;
  W::argument = &p;
  const W extent(p.between("extent", 0, INT32_MAX));
  const W begin = int32(p, "begin");
  const W end = int32(p, "end");
  const W stride = int32(p, "stride");
  const z3::expr j = p.integer("j");
  const z3::expr offset = p.context().bool_const("offset");
  const z3::expr begin_masked = p.context().bool_const("begin_masked");
  const z3::expr end_masked = p.context().bool_const("end_masked");
  p.given(stride.term != 0);
  const Range<W> range =
      resolve_range(extent, begin, end, stride, begin_masked, end_masked, offset);
  p.given(z3::implies(offset, offset_is_defined(range.stop, extent, stride)));
  p.given(0 <= j && j < range.length.term + p.slip());

  const z3::expr size = z3::ite(stride.term > 0, stride.term, -stride.term);
  p.claim(j * size >= 0 && (range.length.term + p.slip() - 1 - j) * size >= 0);
  const z3::expr index = range.start.term + j * stride.term;
  p.claim(0 <= index && index < extent.term);
}

// The merged loop counts k through 0 to m * n - 1, and each k is one turn (i, j) of the two loops.
void merged_axes_keep_addresses(Argument& p) {
  const auto m = p.positive("m");
  const auto n = p.positive("n");
  const auto step = p.integer("step");
  const auto k = p.between("k", p.number(0), m * n - 1);
  const auto i = p.quotient("i", k, n);
  const auto j = k - i * n;
  p.claim(0 <= i && i < m && 0 <= j && j < n);
  p.claim(i * (n * step + p.slip()) + j * step == k * step);
}

// An operand's multiplier is at most a half, and the output's is below one.
Multiplier<W> multiplier(Argument& p, const char* name, int exponent, bool is_output) {
  const std::int64_t greatest = is_output || exponent < 0 ? INT32_MAX : 1 << 30;
  return {W(p.between(name, 0, greatest)), W(exponent)};
}

// Each claim bounds one value from the bounds before it, and the bounds are the same for every
// shift. So going through the shifts of the three rescalings together covers any mix of them.
void sub_keeps_its_widths(Argument& p, int bits, int left_shift, int exponent) {
  const Solver::Scope scope(p.solver());
  const auto lane = [&](const char* name) {
    return W(p.between(name, bits == 8 ? 0 : INT16_MIN, bits == 8 ? 255 : INT16_MAX));
  };
  const auto zero_point = [&](const char* name) { return bits == 8 ? lane(name) : W(0); };
  const tfl::sub::GeneralPath<W> path{left_shift,
                                      zero_point("z1"),
                                      zero_point("z2"),
                                      zero_point("zo"),
                                      multiplier(p, "M1", exponent, false),
                                      multiplier(p, "M2", exponent, false),
                                      multiplier(p, "Mo", exponent, true),
                                      W(0),
                                      W(0)};
  const W a = lane("a");
  const auto steps = path.steps(a, lane("b"));
  constexpr std::int64_t kOperand = 1 << 30;
  p.claim(within(steps.a_shifted, kOperand - p.slip()) && within(steps.b_shifted, kOperand));
  for (const Rescaling<W>& operand : {steps.u, steps.v}) {
    p.claim(within(operand.product, kOperand * INT32_MAX));
    p.claim(within(operand.high, kOperand) && within(operand.result, kOperand / 2));
  }
  // From here on, u - v is any number within the bound that those two give it.
  z3::expr_vector from(p.context());
  z3::expr_vector to(p.context());
  p.claim(within(steps.difference, kOperand));
  from.push_back(steps.difference.term);
  to.push_back(p.between("difference", -kOperand, kOperand));
  const auto claim_of_any = [&](z3::expr fact) { p.claim(fact.substitute(from, to)); };
  claim_of_any(within(steps.w.product, kOperand * INT32_MAX));
  claim_of_any(within(steps.w.high, kOperand) && within(steps.w.result, kOperand));
  claim_of_any(within(steps.unclamped, INT32_MAX));
}

void sub_general(Argument& p) {
  W::argument = &p;
  for (int exponent = 0; exponent >= -31; --exponent) {
    sub_keeps_its_widths(p, 16, 15, exponent);
    sub_keeps_its_widths(p, 8, 20, exponent);
  }
}

void sub_power_of_two(Argument& p) {
  W::argument = &p;
  const W a(p.between("a", INT16_MIN, INT16_MAX));
  const W b(p.between("b", INT16_MIN, INT16_MAX));
  for (int shift = 0; shift <= 15; ++shift) {
    const auto steps = tfl::sub::PowerOfTwoPath<W>{W(shift), W(shift), W(0), W(0)}.steps(a, b);
    for (const W& operand : {steps.u, steps.v})
      p.claim(INT16_MIN + p.slip() <= operand.term && operand.term <= INT16_MAX);
  }
}

}  // namespace

std::vector<Theorem> tensor_theorems() {
  return {
      {"T1",
       "a range of a valid slice stays in its axis, for any extent and int32 begin, end and stride",
       slice_stays_in_bounds},
      {"T2",
       "two loops merge into one with the same addresses if the outer step is the inner count "
       "times its step",
       merged_axes_keep_addresses},
      {"T3", "in quantized SUB's general path, products fit int64 and all else fits int32",
       sub_general},
      {"T4", "in SUB's power-of-two path, the shifted operands fit int16", sub_power_of_two}};
}

}  // namespace assay::smt
