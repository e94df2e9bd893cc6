#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::sqrt {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word real(Lane& l) { return fsqrt(l[x]); }

}  // namespace

Op declare() {
  return {.name = "tfl.sqrt",
          .summary = "the square root, correctly rounded: f32",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{.name = "SQRT", .code = 75}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}},
          .pattern = elementwise(),
          .forms = {{{f32, f32}, real}},
          .features = {kRank, kElements}};
}

}  // namespace assay::tfl::sqrt
