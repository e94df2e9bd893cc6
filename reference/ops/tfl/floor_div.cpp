#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::floor_div {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word integer(Lane& l) {
  const Word dividend = select(l[b] < 0, -l[a], l[a]);
  return wrap(step("quotient", fits(round_divide(dividend, max(l[b], -l[b]), Rounds::down))), kI32);
}

constexpr Condition kNoZeroDivisor{"No element of b is 0",
                                   [](const Case& c) {
                                     return unless(std::ranges::count(c[b].integers(), 0) == 0,
                                                   "b has an element of 0");
                                   },
                                   nullptr, nullptr,
                                   [](Case& c) {
                                     for (std::size_t lane = 0; lane < c[b].size(); ++lane) {
                                       if (c[b].integer(lane) == 0)
                                         c.inputs[b.position]->set_integer(lane, 3);
                                     }
                                   }};

}  // namespace

Op declare() {
  return {.name = "tfl.floor_div",
          .summary = "a / b rounded down, with broadcasting: i32",
          .inputs = {a, b},
          .outputs = {y},
          .builtin = {{"FLOOR_DIV", 90, "FloorDivOptions", 65}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kShapesBroadcast},
                    {"C3", kNoZeroDivisor}},
          .pattern = elementwise(),
          .forms = {{{i32, i32, i32}, integer}},
          .caveats = {kOverflows},
          .features = concatenate(broadcast_features(), {kOverflow}),
          .harmless = {{"y-saturates", "only -2^31 / -1 leaves i32, and that is disputed"}}};
}

}  // namespace assay::tfl::floor_div
