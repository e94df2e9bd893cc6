#include <cmath>

#include "reference/frame/frame.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::rsqrt {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word real(Lane& l) { return fdiv(l.real_constant(1), step("root", fsqrt(l[x]))); }

// IEEE 754 fixes the square root, so the host's will do.
float divisor(const Case& c) { return std::sqrt(input_of(c).scale) * output_of(c).scale; }

Word quantized(Lane& l) {
  const Word a = step("A", l[x] + l.offset("input_offset", x));
  const Rescaler r = l.multiplier({"multiplier", "shift"},
                                  Scale{{0x1p-20F}} / Scale{{divisor(l.test)}}, RatioRule::f64);
  const auto [root, shift] = fixed_inverse_root(a);
  const Word inverse = step("inverse", high_product(saturated(1 << (shift + 20)), root),
                            "2^20 / sqrt(A), by five of Newton's steps");
  return select(a == 0, l.output_type().max(),
                step("level", saturated_level(l, rescale(inverse, r))));
}

constexpr Condition kNormalDivisor{
    .statement = "When quantized, sqrt(sx) so is a normal f32",
    .check =
        [](const Case& c) {
          return unless(c[x].type() == kF32 || is_positive_normal(divisor(c)), "it is ",
                        divisor(c));
        },
    .spoil =
        [](Case& c) {
          c.inputs[0]->quantization->scales[0] = c.outputs[0].quantization->scales[0] = 0x1p-100F;
        }};

}  // namespace

Op declare() {
  return {.name = "tfl.rsqrt",
          .summary = "1 / sqrt(x): i8, i16, f32",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{.name = "RSQRT", .code = 76, .version = version_by_type<>}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kNotBelowZero},
                    {"U3", kNormalDivisor}},
          .pattern = elementwise(),
          .forms = {{{q8, q8}, quantized}, {{q16, q16}, quantized}, {{f32, f32}, real}},
          .caveats = {kOverflows},
          .features = {kRank, kElements, kLeastRatio<>, kOverflow},
          .parameters = {kInputOffset,
                         kOutputOffset,
                         {"multiplier", "The multiplier of 2^-20 / (sqrt(sx) so)"},
                         {"shift", kShiftMeaning}},
          .harmless = {{"rescaled-ties-up", "a root is never negative"},
                       {"level-no-floor", "a root is never negative"}}};
}

}  // namespace assay::tfl::rsqrt
