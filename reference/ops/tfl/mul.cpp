#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::mul {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word quantized(Lane& l) {
  const Word oa = l.offset("input1_offset", a);
  const Word ob = l.offset("input2_offset", b);
  const Rescaler r = l.multiplier({"output_multiplier", "output_shift"},
                                  l.scale(a) * l.scale(b) / l.scale(y), RatioRule::f32);
  const Word oy = l.offset("output_offset", y);
  const Word product = step("A", (l[a] + oa) * (l[b] + ob));
  return clamp(step("unclamped", fits(rescale(product, r) + oy)), l.activation());
}

Word integer(Lane& l) {
  return clamp(step("wrapped", wrap(l[a] * l[b], l.output_type())), l.activation());
}

Word real(Lane& l) { return clamp(step("product", fmul(l[a], l[b])), l.activation()); }

int version(const Case& c) {
  const ElementType type = c[a].type();
  const MaybeQuantized& sb = c.has(b) ? c[b].quantization : std::nullopt;
  const MaybeQuantized& sy = c.outputs[0].quantization;
  if (type == kF16) return 8;
  if ((type == kI16 && !c[a].quantization && !sb) || type == kUI32) return 7;
  if (type == kI64) return 5;
  if (type == kI16) return 4;
  if (c[a].quantization && sb && sy && sy->scales[0] != 0 &&
      c[a].quantization->scales[0] * sb->scales[0] / sy->scales[0] >= 1)
    return 3;
  return type == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.mul",
          .summary = "a * b with broadcasting and a fused activation: f32, i32, i64, i8, ui8, i16",
          .inputs = {a, b},
          .outputs = {y},
          .attributes = {activation_attribute()},
          .builtin = {{"MUL", 18, "MulOptions", 21, {kActivationOption}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kShapesBroadcast},
                    {"U3", kBoundsFit}},
          .pattern = elementwise(),
          .forms = {{{q8, q8, q8}, quantized},
                    {{qu8, qu8, qu8}, quantized},
                    {{q16, q16, q16}, quantized},
                    {{f32, f32, f32}, real},
                    {{i32, i32, i32}, integer},
                    {{i64, i64, i64}, integer}},
          .caveats = {kOverflows},
          .features = concatenate(binary_features(), {kLeastRatio<>, kGreatestRatio<>, kOverflow}),
          .parameters = {kActivationMin,
                         kActivationMax,
                         kInput1Offset,
                         kInput2Offset,
                         kOutputOffset,
                         {"output_multiplier", "The multiplier of sa sb / so"},
                         {"output_shift", kShiftMeaning}},
          .is_tuned = true};
}

}  // namespace assay::tfl::mul
