#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::concatenation {
using namespace frame;
namespace {

constexpr Input x{0, "x", Input::variadic};
constexpr Output y{0, "y", declared_or_inherited};

std::int64_t rank(const Case& c) { return std::ssize(c[x].shape()); }
std::int64_t axis(const Case& c) { return axis_among(rank(c), axis_attribute(c)); }

Movement movement(const Case& c, std::size_t /*output*/) {
  Movement own{.shape = c[x].shape(), .joined_along = axis(c)};
  own.shape[axis(c)] = 0;
  for (const auto& part : c.inputs) own.shape[axis(c)] += part->shape()[axis(c)];
  return own;
}

std::string notation(const Case& c) {
  return text(c.inputs.size(), c.inputs.size() == 1 ? " tensor" : " tensors", " joined along axis ",
              axis(c));
}

// The first tensor stays. The others differ from it only along the axis.
void draw_parts(Random& random, Case& c) {
  const std::int64_t chosen = random.between(0, std::max<std::int64_t>(rank(c) - 1, 0));
  c.attributes.set("axis", spelled(random, rank(c), chosen));
  c.inputs.resize(1);
  c.outputs.clear();
  for (auto more = random.pick({0, 1, 1, 1, 2, 2, 3, 4, 9}); rank(c) > 0 && more > 0; --more) {
    Shape shape = c[x].shape();
    if (!random.one_in(3)) shape[chosen] = random.between(1, 5);
    c.inputs.emplace_back(Tensor(c[x].type(), shape, c[x].quantization));
  }
}

// LiteRT makes a vector of scalars that are all constant, and overruns its output for others.
constexpr Condition kNoScalar{"x0 is not a scalar",
                              [](const Case& c) { return unless(rank(c) > 0, "x0 is a scalar"); }};

Breach check_shapes(const Case& c) {
  for (std::size_t i = 1; i < c.inputs.size(); ++i) {
    Shape shape = c.inputs[i]->shape();
    if (std::ssize(shape) == rank(c)) shape[axis(c)] = c[x].shape()[axis(c)];
    if (shape != c[x].shape())
      return text("x0 is ", c[x].shape(), " and x", i, " is ", c.inputs[i]->shape());
  }
  return std::nullopt;
}
constexpr Condition kShapesAgree{"The shapes of all x differ only along the axis", check_shapes};

constexpr Condition kNoActivation{"The activation is `NONE`", [](const Case& c) {
                                    const auto& own = c.attributes.get<std::string>("activation");
                                    return unless(own == "NONE", "the activation is ", own);
                                  }};

int version(const Case& c) {
  if (c[x].type() == kF16) return 6;
  if (c[x].type() == kUI32) return 4;
  if (c[x].type() == kI16) return 3;
  return c[x].type() == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.concatenation",
          .summary = "several tensors joined along an axis: any type",
          .inputs = {x},
          .outputs = {y},
          .attributes = {{"axis", AttributeKind::integer, std::int64_t{0}}, activation_attribute()},
          .builtin = {{"CONCATENATION",
                       2,
                       "ConcatenationOptions",
                       10,
                       {{"axis"}, kActivationOption},
                       version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U3", kNoScalar},
                    {"C2", kAxisExists<x, axis_attribute>},
                    {"C3", kShapesAgree},
                    {"C4", kNoActivation},
                    {"U2", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_parts}),
          .forms = {{{any_type, any_type}, moved}},
          .features = {kRank,
                       kElements,
                       {"inputs", "The number of tensors that are joined",
                        [](const Case& c) { return std::ssize(c.inputs); }}},
          .parameters = {{"axis", "The axis, counted from 0", scalar<axis>}},
          .is_tuned = true};
}

}  // namespace assay::tfl::concatenation
