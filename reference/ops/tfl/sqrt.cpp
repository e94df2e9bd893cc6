#include "reference/frame/frame.h"
#include "reference/frame/tabulated.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::sqrt {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word real(Lane& l) { return fsqrt(l[x]); }

// Only LiteRT has it, and that truncates.
Word quantized(Lane& l) {
  const Word root = step("root", fsqrt(real_value(l)));
  const Word quotient = fdiv(root, l.real_parameter("output_scale", output_of(l.test).scale));
  return saturated_level(l, step("steps", fits(to_integer(quotient, Rounds::toward_zero))));
}

int version(const Case& c) { return c[x].type() == kF32 ? 1 : 2; }

}  // namespace

Op declare() {
  return {.name = "tfl.sqrt",
          .summary = "the square root: f32, correctly rounded, and i8, i16",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{.name = "SQRT", .code = 75, .version = version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScalesOfLaterForms},
                    {"C2", kNotBelowZero}},
          .pattern = elementwise(),
          .forms = {{{f32, f32}, real}, {{q8, q8}, quantized}, {{q16, q16}, quantized}},
          .caveats = {kOverflows},
          .features = {kRank, kElements, kOverflow},
          .parameters = {kInputOffset, kOutputOffset, kInputScale, kOutputScale},
          .harmless = {{"steps-rounded-down", "a root is never negative"},
                       {"y-no-floor", "a root is never negative"}}};
}

}  // namespace assay::tfl::sqrt
