#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::pad {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input paddings{1, "paddings"};
constexpr Output y{0, "y", declared_or_inherited};

Movement movement(const Case& c, std::size_t /*output*/) {
  Movement own;
  for (std::size_t axis = 0; axis < c[x].rank(); ++axis) {
    const std::int64_t before = c[paddings].integer(2 * axis);
    own.shape.push_back(before + c[x].shape()[axis] + c[paddings].integer(2 * axis + 1));
    own.walks.push_back({-before, 1, own.shape.back()});
  }
  return own;
}

Word quantized(Lane& l) { return select(l.has_element_of(x), l[x], l.offset("output_offset", y)); }
Word plain(Lane& l) { return select(l.has_element_of(x), l[x], 0); }

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " padded by ", c[paddings].integers());
}

// Kernels have routines for the rows and columns of an image, and for axes without a border.
void draw_border(Random& random, Case& c) {
  const std::int64_t rank = std::ssize(c[x].shape());
  Integers widths(2 * rank);
  for (std::int64_t& width : widths) width = random.pick({0, 0, 1, 1, 2, 3});
  if (rank == 4 && random.one_in(2)) widths[0] = widths[1] = widths[6] = widths[7] = 0;
  if (rank > 0 && rank < 3 && c[x].size() < 64 && random.one_in(8))
    widths[random.below(widths.size())] = random.pick({16, 33, 130, 260});
  c.inputs[paddings.position] = constant_of(widths, {rank, 2});
  c.inputs[paddings.position]->constant = !random.one_in(16);
}

constexpr Condition kTwoForEachAxis{
    "`paddings` has the shape [rank of x, 2]", [](const Case& c) {
      return unless(c[paddings].shape() == Shape{std::ssize(c[x].shape()), 2}, "paddings is ",
                    c[paddings].shape(), " and x is ", c[x].shape());
    }};

constexpr Condition kNotNegative{
    "No padding is negative", [](const Case& c) {
      const Integers widths = c[paddings].integers();
      return unless(std::ranges::all_of(widths, [](std::int64_t one) { return one >= 0; }),
                    "the paddings are ", widths);
    }};

constexpr Condition kExtentsFit{
    "Each extent of the result, and its number of elements, fits int32",
    [](const Case& c) {
      const Shape shape = movement(c, 0).shape;
      return unless(std::ranges::all_of(shape, [](std::int64_t one) { return one <= INT32_MAX; }) &&
                        element_count(shape) <= INT32_MAX,
                    "the result is ", shape);
    },
    nullptr,
    [](Case& c) {
      if (c[x].rank() > 0) c.inputs[paddings.position]->set_integer(0, INT32_MAX);
    }};

int version(const Case& c) {
  if (c[x].rank() > 4) return 4;
  if (c[x].type() == kI16) return 3;
  return c[x].type() == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.pad",
          .summary = "x inside a border of real zeros: i8, i16, i32, f32",
          .inputs = {x, paddings},
          .outputs = {y},
          .builtin = {{"PAD", 34, "PadOptions", 22, {}, {}, nullptr, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kTwoForEachAxis},
                    {"C3", kNotNegative},
                    {"U3", kKeepsQuantization},
                    {"U4", kExtentsFit}},
          .pattern = gather({movement, notation, draw_border}),
          .forms = {{{q8, i32, q8}, quantized},
                    {{q16, i32, q16}, quantized},
                    {{i32, i32, i32}, plain},
                    {{f32, i32, f32}, plain}},
          .caveats = {{Level::extended, "x is a scalar, or its rank is above 5",
                       [](const Case& c) { return c[x].rank() == 0 || c[x].rank() > 5; }},
                      {Level::extended, "`paddings` is not constant",
                       [](const Case& c) { return !c[paddings].constant; }}},
          .features = {kRank, kElements},
          .parameters = concatenate({kOutputOffset}, walk_parameters())};
}

}  // namespace assay::tfl::pad
