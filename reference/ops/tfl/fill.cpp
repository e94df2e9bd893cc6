#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::fill {
using namespace frame;
namespace {

constexpr Input dims{0, "dims"};
constexpr Input x{1, "x"};
constexpr Output y{0, "y", declared_or_inherited};

Reading reading(const Case& c) {
  return {c[dims].integers(), [](std::size_t input, const Index& /*at*/) {
            return input == x.position ? 0 : kOutside;
          }};
}

std::string notation(const Case& c) { return text("one value in the shape ", c[dims].integers()); }

// The shape of the data becomes that of the result.
void draw_value(Random& random, Case& c) {
  const ElementType type = draw_index_type(random);
  c.inputs[dims.position] = drawn_indices(random, c[x].shape(), {std::ssize(c[x].shape())}, type);
  c.inputs[x.position] = drawn_like(random, c[x], {});
}

constexpr Condition kShapeAndScalar{
    "`dims` is a vector of at most 64 numbers, none is negative, and x is a scalar",
    [](const Case& c) {
      const bool is_a_shape =
          c[dims].rank() == 1 && c[dims].size() <= kMaxRank &&
          std::ranges::none_of(c[dims].integers(), [](std::int64_t one) { return one < 0; });
      return unless(is_a_shape && c[x].rank() == 0, "dims is ", c[dims].describe_type(),
                    is_a_shape ? "" : ", which is no shape,", " and x is ", c[x].shape());
    }};

int version(const Case& c) {
  if (c[x].type() == kI8 || c[x].type() == kI16) return 3;
  return c[x].type() == kI1 ? 2 : 1;
}

}  // namespace

Op declare() {
  constexpr std::string_view kWhy = "all elements of the result are the same";
  return {.name = "tfl.fill",
          .summary = "one value in every element: any type",
          .inputs = {dims, x},
          .outputs = {y},
          .data = x.position,
          .builtin = {{"FILL", 94, "FillOptions", 68, {}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kIndicesFit<dims>},
                    {"C2", kShapeAndScalar},
                    {"U3", kKeepsQuantization}},
          .pattern = indexed({reading, notation, draw_value, /*reads_its_data=*/false}),
          .forms = {{{i32, any_type, any_type}, moved}, {{i64, any_type, any_type}, moved}},
          .caveats = {kVariableIndices<dims>, kWideIndices<dims>},
          .features = {kRank, kElements, kWideIndicesFeature<dims>},
          .harmless = {{"short-index", kWhy}, {"first-row", kWhy}, {"short-row", kWhy}}};
}

}  // namespace assay::tfl::fill
