// RELU and RELU6, as layers of their own, may also change the scale.
#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::relus {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

constexpr Activation kRelu{0, std::nullopt};
constexpr Activation kRelu6{0, 6};

template <const Activation& activation>
Word quantized(Lane& l) {
  const Word a = step("A", l[x] + l.offset("input_offset", x));
  const Rescaler r = l.multiplier({"multiplier", "shift"}, l.scale(x) / l.scale(y), RatioRule::f64);
  const Word steps = rescale(a, r);
  return clamp(step("unclamped", fits(steps + l.offset("output_offset", y))), l.bounds(activation));
}

// Unlike a fused RELU, it keeps an infinity.
Word positive_part(Lane& l) {
  return select(step("negative", is_below_zero(l[x]), "whether x < 0"), l.real_constant(0), l[x]);
}

Word up_to_six(Lane& l) { return clamp(l[x], l.bounds(kRelu6)); }

constexpr Condition kSixFits{
    .statement = "When quantized, the level of 6 fits int32",
    .check =
        [](const Case& c) {
          return unless(
              c[x].type() == kF32 || quantized_range(kRelu6, c[x].type(), output_of(c)).status ==
                                         QuantizedRange::Status::fits,
              "the output has the scale ", output_of(c).scale);
        },
    .mend = [](Case& c) { c.outputs[0].quantization->scales[0] = 0x1p-28F; }};

int version(const Case& c) { return c[x].type() == kUI8 ? 2 : version_by_type(c); }

Op either(std::string_view name, std::string_view summary, Builtin builtin, LaneRule of_levels,
          LaneRule of_floats) {
  builtin.version = version;
  return {.name = name,
          .summary = summary,
          .inputs = {x},
          .outputs = {y},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}},
          .pattern = elementwise(),
          .forms = {{{q8, q8}, of_levels},
                    {{qu8, qu8}, of_levels},
                    {{q16, q16}, of_levels},
                    {{f32, f32}, of_floats}},
          .caveats = {kOverflows},
          .features = {kRank, kElements, kLeastRatio<>, kOverflow},
          .parameters = {kActivationMin,
                         kActivationMax,
                         kInputOffset,
                         kOutputOffset,
                         {"multiplier", "The multiplier of sx / so"},
                         {"shift", kShiftMeaning}},
          .harmless = {{"rescaled-ties-up", "what is negative is clamped"}}};
}

}  // namespace

Op from_zero() {
  return either("tfl.relu", "x, but at least 0: i8, ui8, i16, f32", {"RELU", 19}, quantized<kRelu>,
                positive_part);
}

Op to_six() {
  Op own = either("tfl.relu6", "x, but from 0 to 6: i8, ui8, i16, f32", {"RELU6", 21},
                  quantized<kRelu6>, up_to_six);
  own.rules.push_back({"U3", kSixFits});
  return own;
}

}  // namespace assay::tfl::relus

namespace assay::tfl::relu {
frame::Op declare() { return relus::from_zero(); }
}  // namespace assay::tfl::relu

namespace assay::tfl::relu6 {
frame::Op declare() { return relus::to_six(); }
}  // namespace assay::tfl::relu6
