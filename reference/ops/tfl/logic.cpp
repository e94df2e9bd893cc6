// The ops on truths.
#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::logic {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};
constexpr Input x{0, "x"};

Word both(Lane& l) { return l[a] && l[b]; }
Word one_or_both(Lane& l) { return l[a] || l[b]; }
Word opposite(Lane& l) { return !l[x]; }

Op of_two(std::string_view name, std::string_view summary, Builtin builtin, LaneRule rule) {
  return {.name = name,
          .summary = summary,
          .inputs = {a, b},
          .outputs = {y},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"C2", kShapesBroadcast}},
          .pattern = elementwise(),
          .forms = {{{boolean, boolean, boolean}, rule}},
          .features = broadcast_features()};
}

}  // namespace

Op conjunction() {
  return of_two("tfl.logical_and", "whether a and b are both true, with broadcasting: i1",
                {"LOGICAL_AND", 86, "LogicalAndOptions", 62}, both);
}

Op disjunction() {
  return of_two("tfl.logical_or", "whether a or b is true, with broadcasting: i1",
                {"LOGICAL_OR", 84, "LogicalOrOptions", 60}, one_or_both);
}

Op negation() {
  return {.name = "tfl.logical_not",
          .summary = "whether x is false: i1",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{"LOGICAL_NOT", 87, "LogicalNotOptions", 63}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}},
          .pattern = elementwise(),
          .forms = {{{boolean, boolean}, opposite}},
          .features = {kRank, kElements}};
}

}  // namespace assay::tfl::logic

namespace assay::tfl::logical_and {
frame::Op declare() { return logic::conjunction(); }
}  // namespace assay::tfl::logical_and

namespace assay::tfl::logical_or {
frame::Op declare() { return logic::disjunction(); }
}  // namespace assay::tfl::logical_or

namespace assay::tfl::logical_not {
frame::Op declare() { return logic::negation(); }
}  // namespace assay::tfl::logical_not
