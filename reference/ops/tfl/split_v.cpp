#include <numeric>

#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::split_v {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input sizes{1, "size_splits"};
constexpr Input axis{2, "axis"};
constexpr Output y{0, "y", declared_or_inherited, /*counted_by=*/"num_splits"};

std::int64_t splits(const Case& c) { return c.attributes.get<std::int64_t>("num_splits"); }
std::int64_t rank(const Case& c) { return std::ssize(c[x].shape()); }
std::int64_t cut_axis(const Case& c) { return axis_among(rank(c), c[axis].integer(0)); }

// A size of -1 takes what the others leave.
Integers lengths(const Case& c) {
  Integers all = c[sizes].integers();
  if (const auto open = std::ranges::find(all, -1); open != all.end())
    *open = c[x].shape()[cut_axis(c)] - (std::reduce(all.begin(), all.end()) + 1);
  return all;
}

Movement movement(const Case& c, std::size_t output) {
  const Integers all = lengths(c);
  Movement own{c[x].shape()};
  own.shape[cut_axis(c)] = all[output];
  own.walks = whole_walks(own.shape);
  own.walks[cut_axis(c)].start =
      std::reduce(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(output));
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " cut into ", lengths(c), " along axis ", cut_axis(c));
}

void draw_cuts(Random& random, Case& c) {
  const std::int64_t chosen = draw_axis(random, *c.inputs[x.position]);
  std::int64_t left = c[x].shape()[chosen];
  Integers parts;
  for (std::int64_t more = std::min<std::int64_t>(random.pick({1, 1, 2, 2, 3, 5, 9}), left - 1);
       more > 0; --more)
    left -= parts.emplace_back(random.between(1, std::min(left - more, 2 * left / (more + 1))));
  parts.push_back(left);
  if (random.one_in(4)) parts[random.below(parts.size())] = -1;
  c.attributes.set("num_splits", std::ssize(parts));
  c.inputs[sizes.position] = constant_of(parts, {std::ssize(parts)});
  const std::int64_t given = spelled(random, rank(c), chosen);
  c.inputs[axis.position] = constant_of({given}, random.one_in(4) ? Shape{1} : Shape{});
  if (random.one_in(16)) c.inputs[random.between(1, 2)]->constant = false;
  c.outputs.clear();
}

constexpr Condition kSizeForEach{
    "`num_splits` is positive, and `size_splits` is a vector of that length", [](const Case& c) {
      return unless(splits(c) > 0 && c[sizes].shape() == Shape{splits(c)}, "num_splits is ",
                    splits(c), " and size_splits is ", c[sizes].shape());
    }};
constexpr Condition kSizesAddUp{
    "The sizes add up to the extent of x on the axis. None is negative, but for one that may be -1",
    [](const Case& c) {
      const Integers all = lengths(c);
      const std::int64_t extent = c[x].shape()[cut_axis(c)];
      return unless(std::ranges::min(all) >= 0 && std::reduce(all.begin(), all.end()) == extent,
                    "the sizes are ", c[sizes].integers(), " for an extent of ", extent);
    }};

}  // namespace

Op declare() {
  return {.name = "tfl.split_v",
          .summary = "x cut along an axis into several outputs of given sizes: any type",
          .inputs = {x, sizes, axis},
          .outputs = {y},
          .attributes = {{.name = "num_splits",
                          .kind = AttributeKind::integer,
                          .default_value = std::int64_t{1},
                          .max = kMostOutputs}},
          .builtin = {{"SPLIT_V", 102, "SplitVOptions", 79, {{"num_splits"}}, version_by_type<1>}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kOneAxis<axis>},
                    {"C2", kAxisExists<x, axis_in<axis>>},
                    {"C3", kSizeForEach},
                    {"C4", kSizesAddUp},
                    {"U3", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_cuts}),
          .forms = {{{any_type, i32, i32, any_type}, moved}},
          .caveats = {{Level::extended, "`size_splits` or `axis` is not constant",
                       [](const Case& c) { return !c[sizes].constant || !c[axis].constant; }}},
          .features = {kRank,
                       {"elements", "The number of elements in the first output", kElements.of},
                       {"outputs", "The number of outputs", splits}},
          .parameters = {{"axis", "The axis, counted from 0", scalar<cut_axis>}}};
}

}  // namespace assay::tfl::split_v
