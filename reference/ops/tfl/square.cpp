#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::square {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word real(Lane& l) { return fmul(l[x], l[x]); }

}  // namespace

Op declare() {
  return {.name = "tfl.square",
          .summary = "x * x: f32",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{"SQUARE", 92, "SquareOptions", 66}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}},
          .pattern = elementwise(),
          .forms = {{{f32, f32}, real}},
          .features = {kRank, kElements}};
}

}  // namespace assay::tfl::square
