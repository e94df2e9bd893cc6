#include "reference/frame/frame.h"
#include "reference/frame/tabulated.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::elu {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word of_real(Word v) {
  return select(step("negative", is_below_zero(v), "whether the real value is below 0"),
                step("power", library(Function::expm1, v)), v);
}

Word real(Lane& l) { return of_real(l[x]); }

Word quantized(Lane& l) {
  const Word t = step("t", of_real(real_value(l)));
  return nearest_level(l, t, clamp(t, l.real_constant(-1), l.real_constant(0)));
}

}  // namespace

Op declare() {
  return {.name = "tfl.elu",
          .summary = "x where it is not negative, and else exp(x) - 1: i8, f32",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{"ELU", 111}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}},
          .pattern = elementwise(),
          .forms = {{{q8, q8}, quantized}, {{f32, f32}, real}},
          .caveats = {kOverflows},
          .features = {kRank, kElements, kOverflow},
          .parameters = {kInputOffset, kOutputOffset, kInputScale, kOutputScale}};
}

}  // namespace assay::tfl::elu
