#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::dequantize {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word real(Lane& l) {
  const Word ox = l.offset("input_offset", x);
  const Word scale = l.scale_parameter("input_scale", l.test[x].quantization);
  return fmul(scale, to_float(step("steps", l[x] + ox), kF32));
}

bool has_axis(const Case& c) { return is_per_axis(c[x].quantization); }

int version(const Case& c) {
  if (c[x].type() == kI16 || c[x].type() == kF16) return 3;
  if (c[x].type() != kI8) return 1;
  return has_axis(c) ? 5 : 2;
}

}  // namespace

Op declare() {
  return {.name = "tfl.dequantize",
          .summary = "from i8, ui8 or i16 to f32",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{.name = "DEQUANTIZE", .code = 6, .version = version}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}},
          .pattern = elementwise(),
          .forms = {{{q8_by_axis, f32}, real},
                    {{qu8, f32}, real, {}, "ui8"},
                    {{q16, f32}, real, {}, "i16"}},
          .caveats = {{Level::extended, "x has more than one scale", has_axis}},
          .features = {kRank,
                       kElements,
                       {"per_axis", "1 if x has more than one scale", number<has_axis>}},
          .parameters = {kInputOffset, {"input_scale", "The scale of x"}},
          .can_be_prepared = [](const Case& c) { return !has_axis(c); }};
}

}  // namespace assay::tfl::dequantize
