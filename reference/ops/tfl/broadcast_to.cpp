#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::broadcast_to {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input extents{1, "extents"};
constexpr Output y{0, "y", declared_or_inherited};

Movement movement(const Case& c, std::size_t /*output*/) {
  Movement own{c[extents].integers()};
  const std::size_t new_axes = own.shape.size() - c[x].rank();
  for (std::size_t axis = 0; axis < c[x].rank(); ++axis)
    own.walks.push_back({0, one_if(c[x].shape()[axis] != 1), own.shape[new_axes + axis]});
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " stretched to ", c[extents].integers());
}

// An image keeps its shape, and other data gets axes to stretch.
void draw_extents(Random& random, Case& c) {
  Shape shape = c[x].shape();
  if (shape.size() < 4 && !random.one_in(3))
    shape.insert(shape.begin() + random.between(0, std::ssize(shape)), 1);
  give_shape(*c.inputs[x.position], shape);
  const bool is_small = c[x].size() <= 500;
  for (std::int64_t& extent : shape) {
    if (extent == 1 && (is_small || random.one_in(3)))
      extent = is_small ? random.pick({1, 2, 3, 4, 5, 9}) : 2;
  }
  while (shape.empty() || (is_small && shape.size() < 6 && random.one_in(3)))
    shape.insert(shape.begin(), random.between(1, 3));
  const ElementType type = draw_index_type(random);
  c.inputs[extents.position] = drawn_indices(random, shape, {std::ssize(shape)}, type);
}

constexpr Condition kStretches{
    "`extents` is a vector of at most 64 numbers, none is negative, and x broadcasts to that shape",
    [](const Case& c) {
      const Shape shape = c[extents].integers();
      const bool is_a_shape = c[extents].rank() == 1 && shape.size() <= kMaxRank &&
                              std::ranges::none_of(shape, [](std::int64_t one) { return one < 0; });
      return unless(is_a_shape && broadcast_shape(c[x].shape(), shape) == shape, "x is ",
                    c[x].shape(), " and extents is ", c[extents].describe_type(),
                    is_a_shape ? text(", ", shape) : "");
    }};

int version(const Case& c) { return c[x].type() == kI8 || c[x].type() == kI16 ? 3 : 2; }

}  // namespace

Op declare() {
  return {.name = "tfl.broadcast_to",
          .summary = "x stretched to a larger shape, as in NumPy: any type",
          .inputs = {x, extents},
          .outputs = {y},
          .builtin = {{"BROADCAST_TO", 130, "BroadcastToOptions", 104, {}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kIndicesFit<extents>},
                    {"C2", kStretches},
                    {"U3", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_extents}),
          .forms = {{{any_type, i32, any_type}, moved}, {{any_type, i64, any_type}, moved}},
          .caveats = {kVariableIndices<extents>, kWideIndices<extents>},
          .features = {kRank, kElements, kWideIndicesFeature<extents>},
          .parameters = walk_parameters()};
}

}  // namespace assay::tfl::broadcast_to
