#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::logical_and {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word both(Lane& l) { return l[a] && l[b]; }

}  // namespace

Op declare() {
  return {.name = "tfl.logical_and",
          .summary = "whether a and b are both true, with broadcasting: i1",
          .inputs = {a, b},
          .outputs = {y},
          .builtin = {{"LOGICAL_AND", 86, "LogicalAndOptions", 62}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"C2", kShapesBroadcast}},
          .pattern = elementwise(),
          .forms = {{{boolean, boolean, boolean}, both}},
          .features = broadcast_features()};
}

}  // namespace assay::tfl::logical_and
