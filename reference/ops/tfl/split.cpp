#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::split {
using namespace frame;
namespace {

std::int64_t splits(const Case& c) { return c.attributes.get<std::int64_t>("num_splits"); }

constexpr Input axis{0, "axis"};
constexpr Input x{1, "x"};
constexpr Output y{0, "y", declared_or_inherited, /*counted_by=*/"num_splits"};

std::int64_t rank(const Case& c) { return std::ssize(c[x].shape()); }

std::int64_t cut_axis(const Case& c) { return axis_among(rank(c), c[axis].integer(0)); }

Movement movement(const Case& c, std::size_t output) {
  Movement own{c[x].shape()};
  const std::int64_t length = own.shape[cut_axis(c)] /= splits(c);
  own.walks = whole_walks(own.shape);
  own.walks[cut_axis(c)].start = static_cast<std::int64_t>(output) * length;
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " cut in ", splits(c), " along axis ", cut_axis(c));
}

// Mostly into several parts, where the extent allows it.
void draw_cut(Random& random, Case& c) {
  constexpr std::int64_t kMostParts = 12;
  const std::int64_t chosen = random.between(0, std::max<std::int64_t>(rank(c) - 1, 0));
  Integers divisors;
  for (std::int64_t parts = 2; rank(c) > 0 && parts <= kMostParts; ++parts) {
    if (c[x].shape()[chosen] % parts == 0) divisors.push_back(parts);
  }
  const bool is_whole = divisors.empty() || random.one_in(16);
  c.attributes.set("num_splits", is_whole ? std::int64_t{1} : random.pick(divisors));
  const std::int64_t given = spelled(random, rank(c), chosen);
  c.inputs[axis.position] = drawn_indices(random, {given}, random.one_in(4) ? Shape{1} : Shape{});
  c.outputs.clear();
}

constexpr Condition kEqualParts{
    "`num_splits` is positive, and divides the extent of x on the axis", [](const Case& c) {
      const std::int64_t extent = c[x].shape()[cut_axis(c)];
      return unless(splits(c) > 0 && extent % splits(c) == 0, "an extent of ", extent,
                    " cannot be cut into ", splits(c), " equal parts");
    }};

int version(const Case& c) {
  if (c[x].type() == kI16) return 4;
  if (c[x].type() == kI32) return 3;
  return c[x].type() == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.split",
          .summary = "x cut along an axis into several outputs of one size: any type",
          .inputs = {axis, x},
          .outputs = {y},
          .data = x.position,
          .attributes = {{.name = "num_splits",
                          .kind = AttributeKind::integer,
                          .default_value = std::int64_t{1},
                          .max = kMostOutputs}},
          .builtin = {{"SPLIT", 49, "SplitOptions", 35, {{"num_splits"}}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kOneAxis<axis>},
                    {"C2", kAxisExists<x, axis_in<axis>>},
                    {"C3", kEqualParts},
                    {"U3", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_cut}),
          .forms = {{{i32, any_type, any_type}, moved}},
          .caveats = {{Level::extended, "`axis` is not constant",
                       [](const Case& c) { return !c[axis].constant; }}},
          .features = {kRank,
                       {"elements", "The number of elements in each output", kElements.of},
                       {"outputs", "The number of outputs", splits}},
          .parameters = concatenate(
              {{"axis", "The axis, counted from 0. Output k starts k lengths further along it",
                scalar<cut_axis>}},
              walk_parameters())};
}

}  // namespace assay::tfl::split
