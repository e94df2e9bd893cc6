#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/axes.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::reverse_v2 {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input axes{1, "axes"};
constexpr Output y{0, "y", declared_or_inherited};

Movement movement(const Case& c, std::size_t /*output*/) {
  Movement own{c[x].shape(), whole_walks(c[x].shape())};
  const std::vector<bool> is_named = folded_axes(c);
  for (std::size_t axis = 0; axis < is_named.size(); ++axis) {
    if (is_named[axis]) own.walks[axis] = {own.shape[axis] - 1, -1, own.shape[axis]};
  }
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " backward along ", c[axes].integers());
}

// Mostly they are neighbours, which is all that runtimes take.
void draw_reversed_axes(Random& random, Case& c) {
  Integers chosen{draw_axis(random, *c.inputs[x.position])};
  const std::int64_t rank = std::ssize(c[x].shape());
  const std::int64_t gap = random.one_in(6) ? 2 : 1;
  while (chosen.back() + gap < rank && random.one_in(2)) chosen.push_back(chosen.back() + gap);
  if (random.one_in(3)) std::ranges::reverse(chosen);
  for (std::int64_t& axis : chosen) axis = spelled(random, rank, axis);
  c.inputs[axes.position] = drawn_indices(random, chosen, {std::ssize(chosen)});
}

constexpr Condition kDistinctAxes{
    "`axes` is a vector that names at least one axis, and none twice", [](const Case& c) {
      const std::vector<bool> is_named = folded_axes(c);
      const auto count = std::count(is_named.begin(), is_named.end(), true);
      return unless(count > 0 && c[axes].shape() == Shape{count}, "axes is ",
                    c[axes].describe_type());
    }};

bool has_a_gap(const Case& c) {
  Integers all = c[axes].integers();
  for (std::int64_t& axis : all) axis = axis_among(std::ssize(c[x].shape()), axis);
  return std::ranges::max(all) - std::ranges::min(all) >= std::ssize(all);
}

int version(const Case& c) {
  if (c[x].type() == kI8) return 3;
  return c[x].type() == kI1 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.reverse_v2",
          .summary = "x backward along some axes: any type",
          .inputs = {x, axes},
          .outputs = {y},
          .builtin = {{"REVERSE_V2", 105, "ReverseV2Options", 81, {}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kAxesExist},
                    {"U2", kDistinctAxes},
                    {"U3", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_reversed_axes}),
          .forms = {{{any_type, i32, any_type}, moved}},
          .caveats = {kVariableIndices<axes>,
                      {Level::extended, "the axes are not all neighbours", has_a_gap}},
          .features = {kRank,
                       kElements,
                       kAxesCount,
                       {"gap", "1 if the axes are not all neighbours", number<has_a_gap>}},
          .parameters = walk_parameters()};
}

}  // namespace assay::tfl::reverse_v2
