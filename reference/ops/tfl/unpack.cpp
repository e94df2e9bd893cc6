#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::unpack {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y", declared_or_inherited, /*counted_by=*/"num"};

std::int64_t parts(const Case& c) { return c.attributes.get<std::int64_t>("num"); }
std::int64_t rank(const Case& c) { return std::ssize(c[x].shape()); }
std::int64_t axis(const Case& c) { return axis_among(rank(c), axis_attribute(c)); }

Movement movement(const Case& c, std::size_t output) {
  Movement own{c[x].shape()};
  own.walks = whole_walks(own.shape);
  own.walks[axis(c)] = {static_cast<std::int64_t>(output), 1, 1};
  own.shape.erase(own.shape.begin() + axis(c));
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " taken apart along axis ", axis(c));
}

void draw_parts(Random& random, Case& c) {
  constexpr std::int64_t kMostParts = 20;
  const std::int64_t chosen = draw_axis(random, *c.inputs[x.position], kMostParts);
  c.attributes.set("axis", spelled(random, rank(c), chosen));
  c.attributes.set("num", c[x].shape()[chosen]);
  c.outputs.clear();
}

constexpr Condition kPartForEach{
    "`num` is positive, and is the extent of x on the axis", [](const Case& c) {
      return unless(parts(c) > 0 && parts(c) == c[x].shape()[axis(c)], "num is ", parts(c),
                    " and the extent is ", c[x].shape()[axis(c)]);
    }};

int version(const Case& c) {
  if (c[x].type() == kI1) return 3;
  return c[x].type() == kUI8 ? 2 : version_by_type<4>(c);
}

}  // namespace

Op declare() {
  return {.name = "tfl.unpack",
          .summary = "an output for each index of one axis of x: any type",
          .inputs = {x},
          .outputs = {y},
          .attributes = {{.name = "num",
                          .kind = AttributeKind::integer,
                          .default_value = std::int64_t{1},
                          .max = kMostOutputs},
                         {"axis", AttributeKind::integer, std::int64_t{0}}},
          .builtin = {{"UNPACK", 88, "UnpackOptions", 64, {{"num"}, {"axis"}}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kAxisExists<x, axis_attribute>},
                    {"C3", kPartForEach},
                    {"U2", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_parts}),
          .forms = {{{any_type, any_type}, moved}},
          .features = {kInputRank,
                       {"elements", "The number of elements in each output", kElements.of},
                       {"outputs", "The number of outputs", parts}},
          .parameters = concatenate(
              {{"axis", "The axis, counted from 0. Output k starts k positions further along it",
                scalar<axis>}},
              walk_parameters())};
}

}  // namespace assay::tfl::unpack
