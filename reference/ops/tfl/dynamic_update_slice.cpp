#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::dynamic_update_slice {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input update{1, "update"};
constexpr Input starts{2, "starts"};
constexpr Output y{0, "y", declared_or_inherited};

Word updated(Lane& l) { return select(l.has_element_of(update), l[update], l[x]); }

// The update is moved as far as it must be to lie within x.
Integers corner(const Case& c) {
  Integers all = c[starts].integers();
  for (std::size_t axis = 0; axis < all.size(); ++axis)
    all[axis] =
        std::clamp<std::int64_t>(all[axis], 0, c[x].shape()[axis] - c[update].shape()[axis]);
  return all;
}

Reading reading(const Case& c) {
  const auto source = [&c, first = corner(c)](std::size_t input, const Index& at) -> std::int64_t {
    if (input == starts.position) return kOutside;
    const Shape& shape = c.inputs[input]->shape();
    std::int64_t lane = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      const std::int64_t own = at[axis] - (input == update.position ? first[axis] : 0);
      if (own < 0 || own >= shape[axis]) return kOutside;
      lane = lane * shape[axis] + own;
    }
    return lane;
  };
  return {c[x].shape(), source};
}

std::string notation(const Case& c) {
  return text(c[update].describe_type(), " put into ", c[x].describe_type(), " at ",
              c[starts].integers());
}

void draw_update(Random& random, Case& c) {
  if (c[x].rank() == 0) give_shape(*c.inputs[x.position], {1});
  Shape shape = c[x].shape();
  Integers firsts;
  for (std::int64_t& extent : shape) {
    const std::int64_t spare = random.one_in(3) ? 0 : random.between(0, 2 * extent / 3);
    extent -= spare;
    firsts.push_back(random.one_in(5) ? random.pick<std::int64_t>({-1, -300, spare + 1, 70000})
                                      : random.between(0, spare));
  }
  c.inputs[update.position] = drawn_like(random, c[x], shape);
  c.inputs[starts.position] = constant_of(firsts, {std::ssize(firsts)}, draw_index_type(random));
  c.inputs[starts.position]->constant = random.one_in(4);
}

constexpr Condition kShapesAgree{
    "`update` has the rank of x and is nowhere larger, and `starts` has the shape [rank of x]",
    [](const Case& c) {
      return unless(std::ranges::equal(c[update].shape(), c[x].shape(), std::less_equal()) &&
                        c[starts].shape() == Shape{std::ssize(c[x].shape())},
                    "x is ", c[x].shape(), ", update is ", c[update].shape(), " and starts is ",
                    c[starts].shape());
    }};

int version(const Case& c) {
  if (c[x].type() == kI16) return 4;
  return c.has(starts) && c[starts].type() == kI64 ? 2 : 1;
}

}  // namespace

Op declare() {
  Op own{.name = "tfl.dynamic_update_slice",
         .summary = "x with a box of it replaced: i8, i16, i32, f32, ui8, i64, i1",
         .inputs = {x, update, starts},
         .outputs = {y},
         .builtin = {{"DYNAMIC_UPDATE_SLICE", 151, "DynamicUpdateSliceOptions", 117, {}, version}},
         .rules = {{"C1", kOperands},
                   {"U1", kTypes},
                   {"U2", kScales},
                   {"C2", kShapesAgree},
                   {"U3", kOneQuantization}},
         .pattern = indexed({reading, notation, draw_update}),
         .caveats = {kWideIndices<starts>},
         .features = {kRank, kElements, kWideIndicesFeature<starts>},
         .parameters = {{"corner", "For each axis, where the update starts once it lies within x",
                         corner, Held::list, 6}}};
  for (const Slot& index : {i32, i64}) {
    for (const Slot& slot : {q8, q16, i32, f32, qu8, i64, boolean})
      own.forms.push_back({{slot, slot, index, slot}, updated});
  }
  return own;
}

}  // namespace assay::tfl::dynamic_update_slice
