#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::reshape {
using namespace frame;
namespace {

// An axis of x means nothing in another shape.
MaybeQuantized without_an_axis(const Case& c, const MaybeQuantized& declared) {
  const MaybeQuantized own = declared_or_inherited(c, declared);
  return own && own->axis ? std::nullopt : own;
}

constexpr Input x{0, "x"};
constexpr Input shape{1, "shape", Input::optional};
constexpr Output y{0, "y", without_an_axis};

bool has_shape_input(const Case& c) {
  return c.has(shape) && c[shape].type() == kI32 && c[shape].rank() == 1;
}

// From the input, or else the attribute. It may have a -1.
Shape given_shape(const Case& c) {
  if (has_shape_input(c)) return c[shape].integers();
  const auto& attribute = c.attributes.get<Integers>("new_shape");
  return attribute == Shape{0} ? Shape{} : attribute;
}

std::size_t product_without_zeros(Shape extents) {
  std::erase(extents, 0);
  return element_count(extents);
}

Movement movement(const Case& c, std::size_t /*output*/) {
  Shape result = given_shape(c);
  if (const auto unknown = std::ranges::find(result, -1); unknown != result.end()) {
    *unknown = 1;
    // Beside a 0 any extent would do. LiteRT leaves the zeros out on both sides.
    const std::size_t lanes =
        element_count(result) == 0 ? product_without_zeros(c[x].shape()) : c[x].size();
    *unknown = static_cast<std::int64_t>(lanes / product_without_zeros(result));
  }
  return {result};
}

std::string notation(const Case& c) { return text(c[x].describe_type(), " as ", given_shape(c)); }

// The shape comes from the input, the attribute or both, and often has a -1.
void regroup(Random& random, Case& c) {
  Shape to(1 + random.below(6), 1);
  for (const std::int64_t extent : c[x].shape()) to[random.below(to.size())] *= extent;
  if (c[x].size() > 0 && random.one_in(2)) to[random.below(to.size())] = -1;
  const std::uint64_t source = to == Shape{0} ? 0 : random.below(3);
  c.inputs.resize(1);
  if (source != 1) c.inputs.emplace_back(constant_of(to, {std::ssize(to)}));
  c.attributes.set("new_shape", source == 0 ? Shape{} : to);
}

constexpr Condition kExtents{
    "No extent of the new shape is negative, but for one that may be -1", [](const Case& c) {
      const Shape given = given_shape(c);
      return unless(std::ranges::count(given, -1) <= 1 &&
                        std::ranges::all_of(given, [](std::int64_t one) { return one >= -1; }),
                    "the shape is ", given);
    }};

constexpr Condition kSameLanes{"The result has as many elements as x", [](const Case& c) {
                                 return unless(element_count(result_shape(c)) == c[x].size(),
                                               c[x].size(), " elements do not fill the shape ",
                                               given_shape(c));
                               }};

constexpr Condition kInferable{
    .statement =
        "Where the new shape has both -1 and 0, the other extents of x multiply to less than 2^31",
    .check =
        [](const Case& c) {
          const Shape given = given_shape(c);
          return unless(std::ranges::count(given, -1) == 0 || std::ranges::count(given, 0) == 0 ||
                            product_without_zeros(c[x].shape()) <= INT32_MAX,
                        "x is ", c[x].shape(), " and the shape is ", given);
        },
    .spoil =
        [](Case& c) {
          c.inputs = {Tensor(c[x].type(), {0, 1 << 16, 1 << 15})};
          c.attributes.set("new_shape", Shape{0, -1});
        }};

}  // namespace

Op declare() {
  return {.name = "tfl.reshape",
          .summary = "the same bytes in another shape: any type",
          .inputs = {x, shape},
          .outputs = {y},
          .attributes = {{"new_shape", AttributeKind::integers, Integers{}}},
          .builtin = {{"RESHAPE", 22, "ReshapeOptions", 17, {{"new_shape"}}}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kExtents},
                    {"C3", kSameLanes},
                    {"U2", kInferable}},
          .pattern = frame::gather({movement, notation, regroup}),
          .forms = {{{any_type, any_type, any_type}, moved}},
          .caveats = {{Level::extended, "the second input is there, but is no vector of i32",
                       [](const Case& c) { return c.has(shape) && !has_shape_input(c); }}},
          .features = {kRank, kElements}};
}

}  // namespace assay::tfl::reshape
