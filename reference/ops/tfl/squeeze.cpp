#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::squeeze {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y", declared_or_inherited};

const Integers& named_axes(const Case& c) { return c.attributes.get<Integers>("squeeze_dims"); }

// Without any that are named, all axes of extent 1 go.
Movement movement(const Case& c, std::size_t /*output*/) {
  const std::int64_t rank = std::ssize(c[x].shape());
  Movement own;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const bool is_named = std::ranges::any_of(
        named_axes(c), [&](std::int64_t one) { return axis_among(rank, one) == axis; });
    if (c[x].shape()[axis] != 1 || (!is_named && !named_axes(c).empty()))
      own.shape.push_back(c[x].shape()[axis]);
  }
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " without the axes ", named_axes(c));
}

void draw_unit_axes(Random& random, Case& c) {
  Shape shape = c[x].shape();
  for (int more = random.pick({0, 1, 1, 2}); more > 0 && c[x].rank() != 4 && shape.size() < 6;
       --more)
    shape.insert(shape.begin() + random.between(0, std::ssize(shape)), 1);
  give_shape(*c.inputs[x.position], shape);
  Integers chosen;
  for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    if (shape[axis] == 1 && random.one_in(2))
      chosen.push_back(spelled(random, std::ssize(shape), axis));
  }
  if (random.one_in(3)) std::ranges::reverse(chosen);
  c.attributes.set("squeeze_dims", chosen);
}

constexpr Condition kUnitAxes{
    "Each of `squeeze_dims` is an axis of x with the extent 1", [](const Case& c) {
      const std::int64_t axes = std::ssize(c[x].shape());
      const auto is_a_unit = [&](std::int64_t given) {
        return is_an_axis_among(axes, given) && c[x].shape()[axis_among(axes, given)] == 1;
      };
      return unless(std::ranges::all_of(named_axes(c), is_a_unit), notation(c));
    }};

}  // namespace

Op declare() {
  return {
      .name = "tfl.squeeze",
      .summary = "x without some or all of its axes of extent 1: any type",
      .inputs = {x},
      .outputs = {y},
      .attributes = {{"squeeze_dims", AttributeKind::integers, Integers{}}},
      .builtin = {{"SQUEEZE", 43, "SqueezeOptions", 30, {{"squeeze_dims"}}}},
      .rules = {{"C1", kOperands}, {"U1", kTypes}, {"C2", kUnitAxes}, {"U2", kKeepsQuantization}},
      .pattern = frame::gather({movement, notation, draw_unit_axes}),
      .forms = {{{any_type, any_type}, moved}},
      .features = {kInputRank, kElements}};
}

}  // namespace assay::tfl::squeeze
