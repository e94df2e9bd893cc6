#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::slice {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input begin{1, "begin"};
constexpr Input size{2, "size"};  // -1 takes the rest of an axis
constexpr Output y{0, "y", declared_or_inherited};

Movement movement(const Case& c, std::size_t /*output*/) {
  Movement own;
  for (std::size_t axis = 0; axis < c[x].rank(); ++axis) {
    const std::int64_t first = c[begin].integer(axis);
    own.shape.push_back(c[size].integer(axis) == -1 ? c[x].shape()[axis] - first
                                                    : c[size].integer(axis));
    own.walks.push_back({first, 1, own.shape.back()});
  }
  return own;
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " from ", c[begin].integers(), " in the size ",
              c[size].integers());
}

// Kernels merge the axes that are taken whole.
void draw_box(Random& random, Case& c) {
  Integers firsts;
  Integers lengths;
  for (const std::int64_t extent : c[x].shape()) {
    const bool is_whole = random.one_in(3);
    firsts.push_back(is_whole ? 0 : random.between(0, extent / 2));
    const std::int64_t rest = extent - firsts.back();
    lengths.push_back(is_whole ? rest : random.between((rest + 1) / 2, rest));
    if (lengths.back() == rest && random.one_in(2)) lengths.back() = -1;
  }
  const ElementType type = draw_index_type(random);
  c.inputs[begin.position] = drawn_indices(random, firsts, {std::ssize(firsts)}, type);
  c.inputs[size.position] = drawn_indices(random, lengths, {std::ssize(lengths)}, type);
}

constexpr Condition kOneForEachAxis{
    "`begin` and `size` have the shape [rank of x]", [](const Case& c) {
      const Shape right{std::ssize(c[x].shape())};
      return unless(c[begin].shape() == right && c[size].shape() == right, "x is ", c[x].shape(),
                    ", begin is ", c[begin].shape(), " and size is ", c[size].shape());
    }};

constexpr Condition kWithinX{
    "The slice lies within x, and no size is below -1", [](const Case& c) -> Breach {
      const std::vector<Walk> walks = movement(c, 0).walks;
      for (std::size_t axis = 0; axis < walks.size(); ++axis) {
        const Walk& one = walks[axis];
        if (one.start < 0 || one.length < 0 || one.start + one.length > c[x].shape()[axis])
          return notation(c);
      }
      return std::nullopt;
    }};

int version(const Case& c) { return c[x].rank() > 4 ? 5 : version_by_type<4>(c); }

}  // namespace

Op declare() {
  return {
      .name = "tfl.slice",
      .summary = "a box of x, given by its corner and its size: any type",
      .inputs = {x, begin, size},
      .outputs = {y},
      .builtin = {{"SLICE", 65, "SliceOptions", 48, {}, version}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kIndicesFit<begin, size>},
                {"C2", kOneForEachAxis},
                {"C3", kWithinX},
                {"U3", kKeepsQuantization}},
      .pattern = frame::gather({movement, notation, draw_box}),
      .forms = {{{any_type, i32, i32, any_type}, moved}, {{any_type, i64, i64, any_type}, moved}},
      .caveats = {{Level::extended, "x is a scalar, or its rank is above 5",
                   [](const Case& c) { return c[x].rank() == 0 || c[x].rank() > 5; }},
                  kVariableIndices<begin, size>,
                  kWideIndices<begin>},
      .features = {kRank, kElements, kWideIndicesFeature<begin>},
      .parameters = walk_parameters()};
}

}  // namespace assay::tfl::slice
