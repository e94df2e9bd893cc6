#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::pack {
using namespace frame;
namespace {

constexpr Input x{0, "x", Input::variadic};
constexpr Output y{0, "y", declared_or_inherited};

std::int64_t values_count(const Case& c) { return c.attributes.get<std::int64_t>("values_count"); }
std::int64_t result_rank(const Case& c) { return std::ssize(c[x].shape()) + 1; }
std::int64_t axis(const Case& c) { return axis_among(result_rank(c), axis_attribute(c)); }

Movement movement(const Case& c, std::size_t /*output*/) {
  Movement own{.shape = c[x].shape(), .joined_along = axis(c)};
  own.shape.insert(own.shape.begin() + axis(c), std::ssize(c.inputs));
  return own;
}

std::string notation(const Case& c) {
  return text(c.inputs.size(), " of ", c[x].describe_type(), " stacked along axis ", axis(c));
}

void count_the_inputs(Case& c) { c.attributes.set("values_count", std::ssize(c.inputs)); }

void draw_parts(Random& random, Case& c) {
  const std::int64_t chosen = random.between(0, result_rank(c) - 1);
  c.attributes.set("axis", spelled(random, result_rank(c), chosen));
  c.inputs.resize(1);
  c.outputs.clear();
  for (auto more = random.pick({0, 1, 1, 1, 1, 2, 2, 3, 4, 11}); more > 0; --more)
    c.inputs.emplace_back(Tensor(c[x].type(), c[x].shape(), c[x].quantization));
  count_the_inputs(c);
}

constexpr Condition kCount{.statement = "`values_count` is the number of inputs",
                           .check =
                               [](const Case& c) {
                                 return unless(values_count(c) == std::ssize(c.inputs), "it is ",
                                               values_count(c), " for ", c.inputs.size(),
                                               " inputs");
                               },
                           .mend = count_the_inputs};
constexpr Condition kNewAxisExists{
    "The axis is at least minus the rank of the result, and less than that rank",
    [](const Case& c) {
      return unless(is_an_axis_among(result_rank(c), axis_attribute(c)), "the axis is ",
                    axis_attribute(c), " and x0 is ", c[x].shape());
    }};
constexpr Condition kOneShape{"All x have the same shape", [](const Case& c) -> Breach {
                                for (std::size_t i = 1; i < c.inputs.size(); ++i) {
                                  if (c.inputs[i]->shape() != c[x].shape())
                                    return text("x0 is ", c[x].shape(), " and x", i, " is ",
                                                c.inputs[i]->shape());
                                }
                                return std::nullopt;
                              }};

}  // namespace

Op declare() {
  return {
      .name = "tfl.pack",
      .summary = "several tensors of one shape, stacked along a new axis: any type",
      .inputs = {x},
      .outputs = {y},
      .attributes = {{"values_count", AttributeKind::integer, std::int64_t{1}},
                     {"axis", AttributeKind::integer, std::int64_t{0}}},
      .builtin = {{"PACK", 83, "PackOptions", 59, {{"values_count"}, {"axis"}}, version_by_type<>}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"C2", kCount},
                {"C3", kNewAxisExists},
                {"C4", kOneShape},
                {"U2", kKeepsQuantization}},
      .pattern = frame::gather({movement, notation, draw_parts}),
      .forms = {{{any_type, any_type}, moved}},
      .features = {kRank,
                   kElements,
                   {"inputs", "The number of tensors that are stacked", values_count}},
      .parameters = {{"axis", "The new axis, counted from 0", scalar<axis>}}};
}

}  // namespace assay::tfl::pack
