#include "reference/patterns/gather.h"
#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"

namespace assay::tfl::gather {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input indices{1, "indices"};
constexpr Output y{0, "y", declared_or_inherited};

std::int64_t axis(const Case& c) { return axis_among(std::ssize(c[x].shape()), axis_attribute(c)); }

// Each index of these first axes has its own indices.
std::int64_t batch_dims(const Case& c) {
  return axis_among(std::ssize(c[indices].shape()), c.attributes.get<std::int64_t>("batch_dims"));
}

Movement movement(const Case& c, std::size_t /*output*/) {
  const Shape& whole = c[x].shape();
  const Shape chosen(c[indices].shape().begin() + batch_dims(c), c[indices].shape().end());
  const auto source = [&c, &whole, chosen, along = axis(c),
                       batch = batch_dims(c)](const Index& at) {
    std::int64_t position = 0;
    std::int64_t lane = 0;
    for (std::int64_t i = 0; i < batch; ++i) position = position * whole[i] + at[i];
    for (std::int64_t i = 0; i < std::ssize(chosen); ++i)
      position = position * chosen[i] + at[along + i];
    for (std::int64_t i = 0; i < std::ssize(whole); ++i)
      lane = lane * whole[i] + (i == along ? c[indices].integer(position)
                                           : at[i < along ? i : i + std::ssize(chosen) - 1]);
    return lane;
  };
  return {.shape = concatenate(Shape(whole.begin(), whole.begin() + axis(c)), chosen,
                               Shape(whole.begin() + axis(c) + 1, whole.end())),
          .source = source};
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " along axis ", axis(c), " at indices of the shape ",
              c[indices].shape());
}

void wrap_the_indices(Case& c) {
  for (std::size_t lane = 0; lane < c[indices].size(); ++lane)
    c.inputs[indices.position]->set_bits(
        lane, c[indices].bits(lane) % std::max<std::int64_t>(c[x].shape()[axis(c)], 1));
}

void draw_indices(Random& random, Case& c) {
  const std::int64_t chosen = draw_axis(random, *c.inputs[x.position]);
  const Shape& whole = c[x].shape();
  const std::int64_t batch = random.one_in(3) ? random.between(0, chosen) : 0;
  Shape shape(whole.begin(), whole.begin() + batch);
  const std::int64_t most = c[x].size() > 2000 ? 2 * whole[chosen] : 300;
  for (int more = random.pick({0, 1, 1, 1, 2}); more > 0; --more)
    shape.push_back(std::min<std::int64_t>(
        more > 1 ? 2 : random.pick({1, 2, 3, 5, 9, 17, random.one_in(6) ? 260 : 4}), most));
  c.attributes.set("axis", spelled(random, std::ssize(whole), chosen));
  c.attributes.set("batch_dims",
                   batch < std::ssize(shape) ? spelled(random, std::ssize(shape), batch) : batch);
  const ElementType type = draw_index_type(random);
  c.inputs[indices.position] = drawn_like(random, Tensor(type, {}), shape);
  c.inputs[indices.position]->constant = random.one_in(4);
  wrap_the_indices(c);
}

constexpr Condition kBatchAgrees{
    "`batch_dims` is at most the axis and the rank of `indices`, from which it counts back if it "
    "is negative. x and `indices` agree on those first axes",
    [](const Case& c) {
      const std::int64_t batch = batch_dims(c);
      const Shape& own = c[indices].shape();
      return unless(batch >= 0 && batch <= std::min(axis(c), std::ssize(own)) &&
                        std::equal(own.begin(), own.begin() + batch, c[x].shape().begin()),
                    notation(c), " with batch_dims ", batch);
    }};

constexpr Condition kWithinX{
    .statement = "Each index is at least 0, and less than the extent of the axis",
    .check = [](const Case& c) -> Breach {
      for (const std::int64_t index : c[indices].integers()) {
        if (index < 0 || index >= c[x].shape()[axis(c)])
          return text("an index is ", index, ", for ", notation(c));
      }
      return std::nullopt;
    },
    .mend = wrap_the_indices};

int version(const Case& c) {
  if (c.attributes.get<std::int64_t>("batch_dims") != 0) return 5;
  return c[x].type() == kI1 ? 3 : version_by_type<4>(c);
}

}  // namespace

Op declare() {
  constexpr std::string_view kBatch = "The number of first axes that have their own indices";
  return {.name = "tfl.gather",
          .summary = "the slices of x that `indices` names along an axis: any type",
          .inputs = {x, indices},
          .outputs = {y},
          .attributes = {{"axis", AttributeKind::integer, std::int64_t{0}},
                         {"batch_dims", AttributeKind::integer, std::int64_t{0}}},
          .builtin = {{"GATHER", 36, "GatherOptions", 23, {{"axis"}, {"batch_dims"}}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kAxisExists<x, axis_attribute>},
                    {"C3", kBatchAgrees},
                    {"U2", kWithinX},
                    {"U3", kKeepsQuantization}},
          .pattern = frame::gather({movement, notation, draw_indices}),
          .forms = {{{any_type, i32, any_type}, moved}, {{any_type, i64, any_type}, moved}},
          .caveats = {kWideIndices<indices>},
          .features = {kRank,
                       kElements,
                       {"batch_dims", kBatch, batch_dims},
                       kWideIndicesFeature<indices>},
          .parameters = {{"axis", "The axis, counted from 0", scalar<axis>},
                         {"batch_dims", kBatch, scalar<batch_dims>}}};
}

}  // namespace assay::tfl::gather
