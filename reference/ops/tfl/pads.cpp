// PAD, PADV2 and MIRROR_PAD put a border around x. They differ in what it holds.
#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::pads {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input paddings{1, "paddings"};
constexpr Input value{2, "value"};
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

Word of_value(Lane& l) {
  const Tensor& own = l.test[value];
  const Word border = own.type() == kF32
                          ? l.real_parameter("pad_value", single_of(own.bits(0)))
                          : l.parameter("pad_value", own.integer(0), range_of(own.type()));
  return select(l.has_element_of(x), l[x], border);
}

// REFLECT leaves the edge itself out of its image, and SYMMETRIC repeats it.
std::int64_t skipped_edge(const Case& c) {
  return one_if(c.attributes.get<std::string>("mode") == "REFLECT");
}

Movement mirrored(const Case& c, std::size_t output) {
  const Movement padded = movement(c, output);
  const auto source = [&c, walks = padded.walks, skipped = skipped_edge(c)](const Index& at) {
    std::int64_t lane = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      const std::int64_t extent = c[x].shape()[axis];
      std::int64_t own = at[axis] + walks[axis].start;
      if (own < 0)
        own = skipped - 1 - own;
      else if (own >= extent)
        own = 2 * extent - 1 - skipped - own;
      lane = lane * extent + own;
    }
    return lane;
  };
  return {.shape = padded.shape, .source = source};
}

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
  const ElementType type = draw_index_type(random);
  c.inputs[paddings.position] = drawn_indices(random, widths, {rank, 2}, type);
}

void draw_border_and_value(Random& random, Case& c) {
  draw_border(random, c);
  c.inputs[value.position] = drawn_like(random, c[x], random.one_in(2) ? Shape{} : Shape{1});
  c.inputs[value.position]->constant = !random.one_in(4);
}

std::int64_t widest_mirror(const Case& c, std::size_t side) {
  return std::max<std::int64_t>(c[x].shape()[side / 2] - skipped_edge(c), 0);
}

void draw_mirror(Random& random, Case& c) {
  c.attributes.set("mode", std::string(random.one_in(2) ? "REFLECT" : "SYMMETRIC"));
  draw_border(random, c);
  for (std::size_t side = 0; side < c[paddings].size(); ++side)
    c.inputs[paddings.position]->set_integer(
        side, std::min(c[paddings].integer(side), widest_mirror(c, side)));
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
    .statement = "Each extent of the result, and its number of elements, fits int32",
    .check =
        [](const Case& c) {
          const Shape shape = movement(c, 0).shape;
          return unless(
              std::ranges::all_of(shape, [](std::int64_t one) { return one <= INT32_MAX; }) &&
                  element_count(shape) <= INT32_MAX,
              "the result is ", shape);
        },
    .spoil =
        [](Case& c) {
          if (c[x].rank() > 0) c.inputs[paddings.position]->set_integer(0, INT32_MAX);
        }};

constexpr Condition kOneValue{"`value` has one element", [](const Case& c) {
                                return unless(c[value].size() == 1, "value is ", c[value].shape());
                              }};

constexpr Condition kWithinTheMirror{
    "No padding is wider than its axis. With `REFLECT`, one that is not 0 is narrower",
    [](const Case& c) -> Breach {
      for (std::size_t side = 0; side < c[paddings].size(); ++side) {
        if (c[paddings].integer(side) > widest_mirror(c, side)) return notation(c);
      }
      return std::nullopt;
    }};

int version(const Case& c) {
  if (c[x].type() == kI1) return 5;
  return c[x].rank() > 4 ? 4 : version_by_type(c);
}

Op padding(Op own, const std::vector<Numbered>& more_rules) {
  own.outputs = {y};
  own.rules = concatenate({{"C1", kOperands},
                           {"U1", kTypes},
                           {"U5", kIndicesFit<paddings>},
                           {"C2", kTwoForEachAxis},
                           {"C3", kNotNegative}},
                          more_rules);
  own.caveats = {{Level::extended, "x is a scalar, or its rank is above 5",
                  [](const Case& c) { return c[x].rank() == 0 || c[x].rank() > 5; }},
                 kVariableIndices<paddings>,
                 kWideIndices<paddings>};
  own.features = {kRank, kElements, kWideIndicesFeature<paddings>};
  return own;
}

constexpr std::array kPadded{q8, q16, i32, f32, qu8, i64, boolean};

Integers before_each_axis(const Case& c) {
  Integers all;
  for (const Walk& walk : movement(c, 0).walks) all.push_back(-walk.start);
  return all;
}

}  // namespace

Op with_zeros() {
  Op own = padding({.name = "tfl.pad",
                    .summary = "x inside a border of real zeros: i8, i16, i32, f32, ui8, i64, i1",
                    .inputs = {x, paddings},
                    .builtin = {{"PAD", 34, "PadOptions", 22, {}, version}},
                    .pattern = frame::gather({movement, notation, draw_border}),
                    .parameters = concatenate({kOutputOffset}, walk_parameters())},
                   {{"U2", kScales}, {"U3", kKeepsQuantization}, {"U4", kExtentsFit}});
  own.is_tuned = true;
  for (const Slot& index : {i32, i64}) {
    for (const Slot& slot : kPadded) own.forms.push_back({{slot, index, slot}, moved_or_zero});
  }
  return own;
}

Op with_a_value() {
  Op own = padding(
      {.name = "tfl.padv2",
       .summary = "x inside a border of one value: i8, i16, i32, f32, ui8, i64, i1",
       .inputs = {x, paddings, value},
       .builtin = {{"PADV2", 60, "PadV2Options", 43, {}, version}},
       .pattern = frame::gather({movement, notation, draw_border_and_value}),
       .parameters = concatenate({{"pad_value", "The element of `value`"}}, walk_parameters())},
      {{"C4", kOneValue}, {"U2", kScales}, {"U3", kOneQuantization}, {"U4", kExtentsFit}});
  for (const Slot& index : {i32, i64}) {
    for (const Slot& slot : kPadded) own.forms.push_back({{slot, index, slot, slot}, of_value});
  }
  return own;
}

Op with_an_image() {
  return padding(
      {.name = "tfl.mirror_pad",
       .summary = "x inside a border that mirrors it: any type",
       .inputs = {x, paddings},
       .attributes =
           {{"mode", AttributeKind::text, std::string("REFLECT"), {"REFLECT", "SYMMETRIC"}}},
       .builtin = {{"MIRROR_PAD", 100, "MirrorPadOptions", 77, {{"mode"}}, version_by_type<>}},
       .pattern = frame::gather({mirrored, notation, draw_mirror}),
       .forms = {{{any_type, i32, any_type}, moved}, {{any_type, i64, any_type}, moved}},
       .parameters = {{"skipped_edge", "1 for `REFLECT`, and 0 for `SYMMETRIC`",
                       scalar<skipped_edge>},
                      {"before", "For each axis, the padding before it", before_each_axis,
                       Held::list, 6}}},
      {{"U2", kWithinTheMirror}, {"U3", kKeepsQuantization}});
}

}  // namespace assay::tfl::pads

namespace assay::tfl::pad {
frame::Op declare() { return pads::with_zeros(); }
}  // namespace assay::tfl::pad

namespace assay::tfl::padv2 {
frame::Op declare() { return pads::with_a_value(); }
}  // namespace assay::tfl::padv2

namespace assay::tfl::mirror_pad {
frame::Op declare() { return pads::with_an_image(); }
}  // namespace assay::tfl::mirror_pad
