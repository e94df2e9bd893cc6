#include <numeric>

#include "reference/frame/frame.h"
#include "reference/patterns/addressing.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::transpose {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input perm{1, "perm"};
constexpr Output y{0, "y", declared_or_inherited};

std::int64_t rank(const Case& c) { return std::ssize(c[x].shape()); }

// For each axis of the result, the axis of x.
Integers axes(const Case& c) {
  Integers all = c[perm].integers();
  for (std::int64_t& axis : all) axis = axis_among(rank(c), axis);
  return all;
}

Movement movement(const Case& c, std::size_t /*output*/) {
  const Integers pitches = c[x].size() > 0 ? row_major_steps(c[x].shape()) : Integers(rank(c));
  Movement own;
  Integers steps;
  for (const std::int64_t axis : axes(c)) {
    own.shape.push_back(c[x].shape()[axis]);
    steps.push_back(pitches[axis]);
  }
  own.source = [steps](const Index& at) {
    return std::inner_product(at.begin(), at.end(), steps.begin(), std::int64_t{0});
  };
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " with its axes in the order ", axes(c));
}

// Kernels have routines for a rotation, such as from NHWC to NCHW, behind axes that stay.
void draw_order(Random& random, Case& c) {
  Integers order(rank(c));
  std::iota(order.begin(), order.end(), 0);
  const std::int64_t first = random.one_in(2) ? 0 : random.between(0, rank(c) / 2);
  if (random.one_in(2) && first + 1 < rank(c)) {
    std::rotate(order.begin() + first, order.begin() + random.between(first + 1, rank(c) - 1),
                order.end());
  } else {
    for (std::int64_t i = first; i + 1 < rank(c); ++i)
      std::swap(order[i], order[random.between(i, rank(c) - 1)]);
  }
  if (rank(c) > 0 && random.one_in(16)) order[random.below(order.size())] -= rank(c);
  c.inputs[perm.position] = drawn_indices(random, order, {rank(c)});
}

constexpr Condition kPermutation{
    "`perm` is a vector that names each axis of x once", [](const Case& c) {
      Integers each(rank(c));
      std::iota(each.begin(), each.end(), 0);
      return unless(c[perm].shape() == Shape{rank(c)} && std::ranges::is_permutation(axes(c), each),
                    "x is ", c[x].shape(), " and perm is ", c[perm].describe_type(),
                    c[perm].size() <= kMaxRank ? text(", ", c[perm].integers()) : "");
    }};

int version(const Case& c) {
  if (rank(c) > 5) return rank(c) > 6 ? 8 : 6;
  if (c[x].type() == kI16) return 5;
  if (rank(c) > 4) return 4;
  return c[x].type() == kI1 ? 3 : version_by_type(c);
}

}  // namespace

Op declare() {
  return {
      .name = "tfl.transpose",
      .summary = "x with its axes in another order: any type",
      .inputs = {x, perm},
      .outputs = {y},
      .builtin = {{"TRANSPOSE", 39, "TransposeOptions", 26, {}, version}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"C2", kPermutation},
                {"U2", kKeepsQuantization}},
      .pattern = frame::gather({movement, notation, draw_order}),
      .forms = {{{any_type, i32, any_type}, moved}},
      .caveats = {{Level::extended, "x is a scalar", [](const Case& c) { return rank(c) == 0; }},
                  {Level::extended, "an axis in `perm` is negative",
                   [](const Case& c) { return axes(c) != c[perm].integers(); }},
                  {Level::extended, "`perm` is not constant",
                   [](const Case& c) { return !c[perm].constant; }}},
      .features = {kRank, kElements},
      .parameters = {{"permutations",
                      "For each axis of the result, the axis of x, as in cmsis_nn_transpose_params",
                      axes, Held::list, 6}}};
}

}  // namespace assay::tfl::transpose
