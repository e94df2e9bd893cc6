#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::broadcast_args {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word stretched(Lane& l) {
  return select(l.has_element_of(b) && (!l.has_element_of(a) || l[a] == 1), l[b], l[a]);
}

// Shapes align on the right.
Reading reading(const Case& c) {
  const std::int64_t rank = std::max(c[a].shape()[0], c[b].shape()[0]);
  return {{rank}, [&c, rank](std::size_t input, const Index& at) {
            return std::max(at[0] - rank + c.inputs[input]->shape()[0], kOutside);
          }};
}

std::string notation(const Case& c) {
  return text("the shapes ", c[a].integers(), " and ", c[b].integers(), " broadcast");
}

void draw_shapes(Random& random, Case& c) {
  const std::int64_t rank = random.one_in(16) ? 18 : random.between(1, 6);
  std::array<Integers, 2> both;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const std::int64_t extent = random.pick({0, 2, 3, 5, 7, 300, 70000});
    for (Integers& one : both) one.push_back(random.one_in(3) ? 1 : extent);
  }
  Integers& shorter = both.at(random.below(2));
  if (random.one_in(2))
    shorter.erase(shorter.begin(), shorter.begin() + random.between(0, rank - 1));
  const ElementType type = c[a].type();
  for (std::size_t i = 0; i < both.size(); ++i) {
    c.inputs[i] = constant_of(both.at(i), {std::ssize(both.at(i))}, type);
    c.inputs[i]->constant = random.one_in(4);
  }
}

constexpr Condition kVectors{"a and b are vectors", [](const Case& c) {
                               return unless(c[a].rank() == 1 && c[b].rank() == 1, "a is ",
                                             c[a].shape(), " and b is ", c[b].shape());
                             }};

constexpr Condition kExtentsFit{
    "Each element is from 0 to 2^31 - 1", [](const Case& c) {
      const Integers all = concatenate(c[a].integers(), c[b].integers());
      return unless(
          std::ranges::all_of(all, [](std::int64_t one) { return one >= 0 && one <= kMaxExtent; }),
          "one is not");
    }};

constexpr Condition kBroadcast{"The two shapes broadcast, as in NumPy", [](const Case& c) {
                                 return unless(
                                     broadcast_shape(c[a].integers(), c[b].integers()).has_value(),
                                     "two extents differ, and neither is 1");
                               }};

}  // namespace

Op declare() {
  constexpr std::string_view kWhy = "the result is one short row";
  return {.name = "tfl.broadcast_args",
          .summary = "the shape that two shapes broadcast to: i32, i64",
          .inputs = {a, b},
          .outputs = {y},
          .builtin = {{"BROADCAST_ARGS", 145}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kVectors},
                    {"U3", kExtentsFit},
                    {"U4", kBroadcast}},
          .pattern = indexed({reading, notation, draw_shapes, /*reads_its_data=*/false}),
          .forms = {{{i32, i32, i32}, stretched}, {{i64, i64, i64}, stretched}},
          .caveats = {{Level::extended, "a shape has more than 6 axes",
                       [](const Case& c) { return std::max(c[a].size(), c[b].size()) > 6; }}},
          .features = {kElements},
          .harmless = {{"short-index", kWhy}, {"first-row", kWhy}}};
}

}  // namespace assay::tfl::broadcast_args
