#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::select_v2 {
using namespace frame;
namespace {

constexpr Input condition{0, "condition"};
constexpr Input a{1, "a"};
constexpr Input b{2, "b"};
constexpr Output y{0, "y", declared_or_inherited};

Word chosen(Lane& l) { return select(l[condition], l[a], l[b]); }

std::optional<Shape> common_shape(const Case& c) {
  const std::optional<Shape> of_two = broadcast_shape(c[a].shape(), c[b].shape());
  return of_two ? broadcast_shape(c[condition].shape(), *of_two) : std::nullopt;
}

Reading reading(const Case& c) {
  return {*common_shape(c), [&c](std::size_t input, const Index& at) {
            return static_cast<std::int64_t>(broadcast_lane(at, c.inputs[input]->shape()));
          }};
}

std::string notation(const Case& c) {
  return text("the shapes ", c[condition].shape(), ", ", c[a].shape(), " and ", c[b].shape());
}

// Half of the time, another operand is stretched along some axes, or stretches a.
Shape drawn_shape(Random& random, const Tensor& data) {
  Shape shape = data.shape();
  if (random.one_in(2)) return shape;
  for (std::int64_t& extent : shape) {
    if (random.one_in(3)) extent = extent == 1 && data.size() <= 1000 ? 3 : 1;
  }
  if (random.one_in(3))
    shape.erase(shape.begin(), shape.begin() + random.between(0, std::ssize(shape)));
  return shape;
}

void draw_others(Random& random, Case& c) {
  c.inputs[condition.position] = drawn_like(random, c[condition], drawn_shape(random, c[a]));
  c.inputs[b.position] = drawn_like(random, c[a], drawn_shape(random, c[a]));
}

constexpr Condition kAllBroadcast{
    "The three shapes broadcast, as in NumPy",
    [](const Case& c) { return unless(common_shape(c).has_value(), notation(c), " do not"); }};

bool broadcasts(const Case& c) {
  return c[condition].shape() != c[a].shape() || c[a].shape() != c[b].shape();
}

}  // namespace

Op declare() {
  Op own{.name = "tfl.select_v2",
         .summary =
             "a where the condition is true, and else b, with broadcasting: i8, i16, f32, ui8, "
             "i32, i64, i1",
         .inputs = {condition, a, b},
         .outputs = {y},
         .data = a.position,
         .builtin = {{"SELECT_V2", 123, "SelectV2Options", 98}},
         .rules = {{"C1", kOperands},
                   {"U1", kTypes},
                   {"U2", kScales},
                   {"C2", kAllBroadcast},
                   {"U3", kOneQuantization}},
         .pattern = indexed({reading, notation, draw_others}),
         .features = {kRank,
                      kElements,
                      {"broadcast", "1 if the shapes of the inputs differ", number<broadcasts>}}};
  for (const Slot& slot : {q8, q16, f32, qu8, i32, i64, boolean})
    own.forms.push_back({{boolean, slot, slot, slot}, chosen});
  return own;
}

}  // namespace assay::tfl::select_v2
