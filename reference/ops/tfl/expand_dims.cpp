#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::expand_dims {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input axis{1, "axis"};
constexpr Output y{0, "y", declared_or_inherited};

std::int64_t result_rank(const Case& c) { return std::ssize(c[x].shape()) + 1; }

Movement movement(const Case& c, std::size_t /*output*/) {
  Movement own{c[x].shape()};
  own.shape.insert(own.shape.begin() + axis_among(result_rank(c), c[axis].integer(0)), 1);
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " with a new axis at ", c[axis].integer(0));
}

void draw_new_axis(Random& random, Case& c) {
  const std::int64_t chosen = random.between(0, result_rank(c) - 1);
  const Integers given{spelled(random, result_rank(c), chosen)};
  const ElementType type = draw_index_type(random);
  c.inputs[axis.position] =
      drawn_indices(random, given, random.one_in(2) ? Shape{} : Shape{1}, type);
}

constexpr Condition kNewAxisExists{
    "The axis is at least minus the rank of the result, and less than that rank",
    [](const Case& c) {
      return unless(is_an_axis_among(result_rank(c), c[axis].integer(0)), notation(c));
    }};

}  // namespace

Op declare() {
  return {.name = "tfl.expand_dims",
          .summary = "x with one more axis, of extent 1: any type",
          .inputs = {x, axis},
          .outputs = {y},
          .builtin = {{"EXPAND_DIMS", 70, "ExpandDimsOptions", 52}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kOneAxis<axis>},
                    {"C3", kNewAxisExists},
                    {"U2", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_new_axis}),
          .forms = {{{any_type, i32, any_type}, moved}, {{any_type, i64, any_type}, moved}},
          .caveats = {kVariableIndices<axis>, kWideIndices<axis>},
          .features = {kRank, kElements, kWideIndicesFeature<axis>}};
}

}  // namespace assay::tfl::expand_dims
