// FLOOR, CEIL and ROUND give the whole number next to an f32, as an f32.
#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::roundings {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

// From 2^23 on, every f32 is whole.
Word unless_whole(Lane& l, Word rounded) {
  const Word is_whole = step("is whole", !((l[x] & INT32_MAX) < 0x4b000000),
                             "whether |x| is at least 2^23, or x is NaN");
  return select(is_whole, l[x], rounded);
}

// A result of 0 keeps the sign of x.
Word with_its_sign(Lane& l, Word whole) {
  return unless_whole(l, select(whole == 0, fmul(l[x], l.real_constant(0)), to_float(whole, kF32)));
}

Word down(Lane& l) { return with_its_sign(l, step("n", to_integer(l[x], Rounds::down))); }

Word up(Lane& l) {
  return with_its_sign(l, step("n", -to_integer(fmul(l[x], l.real_constant(-1)), Rounds::down)));
}

// TFLite's kernels add 1 to the floor, so they give +0 for -0.3, where IEEE 754 has -0.
Word nearest(Lane& l) {
  const Word whole = step("n", called("", "number", to_integer(l[x], Rounds::ties_to_even)));
  l.either_sign_if(whole == 0 && is_below_zero(l[x]));
  return unless_whole(l, select(is_zero(l[x]), l[x], to_float(whole, kF32)));
}

Op rounding(std::string_view name, std::string_view summary, Builtin builtin, LaneRule rule) {
  return {.name = name,
          .summary = summary,
          .inputs = {x},
          .outputs = {y},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands}, {"U1", kTypes}},
          .pattern = elementwise(),
          .forms = {{{f32, f32}, rule}},
          .features = {kRank, kElements}};
}

}  // namespace

Op downward() { return rounding("tfl.floor", "x rounded down: f32", {"FLOOR", 8}, down); }

Op upward() { return rounding("tfl.ceil", "x rounded up: f32", {"CEIL", 104}, up); }

Op to_even() {
  return rounding("tfl.round", "the nearest whole number, with ties to even: f32", {"ROUND", 116},
                  nearest);
}

}  // namespace assay::tfl::roundings

namespace assay::tfl::floor {
frame::Op declare() { return roundings::downward(); }
}  // namespace assay::tfl::floor

namespace assay::tfl::ceil {
frame::Op declare() { return roundings::upward(); }
}  // namespace assay::tfl::ceil

namespace assay::tfl::round {
frame::Op declare() { return roundings::to_even(); }
}  // namespace assay::tfl::round
