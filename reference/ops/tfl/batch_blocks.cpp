// SPACE_TO_BATCH_ND pads x, and makes an image of each place in its blocks of pixels.
// BATCH_TO_SPACE_ND puts such images together again, and crops them. With rank 3, x has no columns.
#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::batch_blocks {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input block_shape{1, "block_shape"};
constexpr Input paddings{2, "paddings"};
constexpr Input crops{2, "crops"};
constexpr Output y{0, "y", declared_or_inherited};

struct BlockedAxis {
  std::int64_t extent = 1;
  std::int64_t block = 1;
  std::int64_t before = 0;
  std::int64_t after = 0;
};

// The rows for 0, and the columns for 1.
BlockedAxis blocked(const Case& c, std::size_t i) {
  if (i + 2 >= c[x].rank()) return {};
  return {c[x].shape()[i + 1], c[block_shape].integer(i), c[paddings].integer(2 * i),
          c[paddings].integer(2 * i + 1)};
}

std::int64_t places(const Case& c) { return blocked(c, 0).block * blocked(c, 1).block; }

Shape shape_of(const Case& c, std::int64_t batch, std::int64_t (*extent)(const BlockedAxis& axis)) {
  Shape shape = c[x].shape();
  shape[0] = batch;
  for (std::size_t i = 0; i + 2 < shape.size(); ++i) shape[i + 1] = extent(blocked(c, i));
  return shape;
}

std::int64_t padded(const BlockedAxis& axis) { return axis.before + axis.extent + axis.after; }
std::int64_t cropped(const BlockedAxis& axis) {
  return axis.extent * axis.block - axis.before - axis.after;
}

Movement into_batch(const Case& c, std::size_t /*output*/) {
  const std::int64_t batch = c[x].shape()[0];
  const auto source = [batch, rows = blocked(c, 0), columns = blocked(c, 1),
                       channels = c[x].shape().back()](const Index& at) {
    const std::int64_t place = at[0] / batch;
    const std::int64_t row = at[1] * rows.block + place / columns.block - rows.before;
    const std::int64_t column =
        (at.size() > 3 ? at[2] : 0) * columns.block + place % columns.block - columns.before;
    if (row < 0 || row >= rows.extent || column < 0 || column >= columns.extent) return kOutside;
    return ((at[0] % batch * rows.extent + row) * columns.extent + column) * channels + at.back();
  };
  return {.shape = shape_of(c, batch * places(c),
                            [](const BlockedAxis& axis) { return padded(axis) / axis.block; }),
          .source = source};
}

Movement into_space(const Case& c, std::size_t /*output*/) {
  const std::int64_t batch = c[x].shape()[0] / places(c);
  const auto source = [batch, rows = blocked(c, 0), columns = blocked(c, 1),
                       channels = c[x].shape().back()](const Index& at) {
    const std::int64_t row = at[1] + rows.before;
    const std::int64_t column = (at.size() > 3 ? at[2] : 0) + columns.before;
    const std::int64_t image =
        (row % rows.block * columns.block + column % columns.block) * batch + at[0];
    return ((image * rows.extent + row / rows.block) * columns.extent + column / columns.block) *
               channels +
           at.back();
  };
  return {.shape = shape_of(c, batch, cropped), .source = source};
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " in blocks of ", c[block_shape].integers(), " with ",
              c.op->input_name(paddings.position), " ", c[paddings].integers());
}

Integers drawn_blocks(Random& random, Tensor& image) {
  if (image.rank() != 3) make_an_image(image);
  Integers blocks(image.rank() - 2);
  for (std::int64_t& block : blocks)
    block = image.size() > 3000 ? random.between(1, 2) : random.pick({1, 2, 2, 3, 4});
  return blocks;
}

void set_blocks(Random& random, Case& c, const Integers& blocks, const Integers& borders) {
  c.inputs[block_shape.position] = drawn_indices(random, blocks, {std::ssize(blocks)});
  c.inputs[paddings.position] = drawn_indices(random, borders, {std::ssize(blocks), 2});
}

void draw_paddings(Random& random, Case& c) {
  const Integers blocks = drawn_blocks(random, *c.inputs[x.position]);
  Integers borders;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const std::int64_t before = random.pick({0, 0, 1, 2, 3});
    const std::int64_t missing =
        (blocks[i] - (before + c[x].shape()[i + 1]) % blocks[i]) % blocks[i];
    borders.insert(borders.end(), {before, missing + (random.one_in(5) ? blocks[i] : 0)});
  }
  set_blocks(random, c, blocks, borders);
}

// An image takes the blocks that fit its batch. Other data grows until they fit.
void draw_crops(Random& random, Case& c) {
  Tensor& image = *c.inputs[x.position];
  const bool may_grow = image.rank() != 4 && image.size() <= 300;
  Integers blocks = drawn_blocks(random, image);
  Shape shape = image.shape();
  if (may_grow) shape[0] *= static_cast<std::int64_t>(element_count(blocks));
  if (may_grow) image = drawn_like(random, image, shape);
  while (shape[0] % static_cast<std::int64_t>(element_count(blocks)) != 0)
    --*std::ranges::max_element(blocks);
  Integers borders;
  for (std::size_t side = 0; side < 2 * blocks.size(); ++side)
    borders.push_back(std::min<std::int64_t>(random.pick({0, 0, 1, 2, 3}),
                                             shape[side / 2 + 1] * blocks[side / 2] / 3));
  set_blocks(random, c, blocks, borders);
}

constexpr Condition kShapesAgree{
    "x has rank 3 or 4. For each axis between its first and its last, there is a block size and a "
    "pair of borders",
    [](const Case& c) {
      const std::int64_t axes = std::ssize(c[x].shape()) - 2;
      return unless((axes == 1 || axes == 2) && c[block_shape].shape() == Shape{axes} &&
                        c[paddings].shape() == Shape{axes, 2},
                    "the inputs are ", c[x].shape(), ", ", c[block_shape].shape(), " and ",
                    c[paddings].shape());
    }};

constexpr Condition kInRange{
    "Each block size is from 1 to 32767, and no border is negative", [](const Case& c) {
      const auto [least, greatest] = std::ranges::minmax(c[block_shape].integers());
      return unless(
          least > 0 && greatest <= INT16_MAX && std::ranges::min(c[paddings].integers()) >= 0,
          notation(c));
    }};

constexpr Condition kWholeBlocks{"Each block size divides its padded axis", [](const Case& c) {
                                   return unless(
                                       padded(blocked(c, 0)) % blocked(c, 0).block == 0 &&
                                           padded(blocked(c, 1)) % blocked(c, 1).block == 0,
                                       notation(c));
                                 }};

constexpr Condition kWholeImages{
    "The size of a block divides the batch, and the crops take no more than there is",
    [](const Case& c) {
      return unless(c[x].shape()[0] % places(c) == 0 && cropped(blocked(c, 0)) >= 0 &&
                        cropped(blocked(c, 1)) >= 0,
                    notation(c));
    }};

int version(const Case& c) {
  return c[x].rank() != 4 && c[x].type() != kI16 ? 3 : version_by_type<4>(c);
}

template <std::size_t i, std::int64_t BlockedAxis::* part>
std::int64_t of_axis(const Case& c) {
  return blocked(c, i).*part;
}

Op either(Op own) {
  own.outputs = {y};
  own.builtin->version = version;
  own.rules = concatenate(
      {{"C1", kOperands}, {"U1", kTypes}, {"C2", kShapesAgree}, {"C3", kInRange}}, own.rules);
  own.caveats = {kVariableIndices<block_shape, paddings>};
  own.features = {kRank, kElements};
  own.parameters = concatenate(
      {{"block_h", "The height of a block", scalar<of_axis<0, &BlockedAxis::block>>},
       {"block_w", "Its width, which is 1 for rank 3", scalar<of_axis<1, &BlockedAxis::block>>},
       {"top", "The rows of the border above", scalar<of_axis<0, &BlockedAxis::before>>},
       {"left", "The columns of the border to the left", scalar<of_axis<1, &BlockedAxis::before>>}},
      own.parameters);
  return own;
}

}  // namespace

Op splitting() {
  Op own = either(
      {.name = "tfl.space_to_batch_nd",
       .summary =
           "an image for each place in the blocks of a padded x: i8, f32, ui8, i16, i32, i64, i1",
       .inputs = {x, block_shape, paddings},
       .builtin = {{"SPACE_TO_BATCH_ND", 38, "SpaceToBatchNDOptions", 25}},
       .rules = {{"C4", kWholeBlocks}, {"U2", kScales}, {"U3", kKeepsQuantization}},
       .pattern = frame::gather({into_batch, notation, draw_paddings}),
       .parameters = {kOutputOffset}});
  for (const Slot& slot : {q8, f32, qu8, q16, i32, i64, boolean})
    own.forms.push_back({{slot, i32, i32, slot}, moved_or_zero});
  return own;
}

Op joining() {
  return either({.name = "tfl.batch_to_space_nd",
                 .summary = "images put together in blocks of pixels, and cropped: any type",
                 .inputs = {x, block_shape, crops},
                 .builtin = {{"BATCH_TO_SPACE_ND", 37, "BatchToSpaceNDOptions", 24}},
                 .rules = {{"C4", kWholeImages}, {"U2", kKeepsQuantization}},
                 .pattern = frame::gather({into_space, notation, draw_crops}),
                 .forms = {{{any_type, i32, i32, any_type}, moved}}});
}

}  // namespace assay::tfl::batch_blocks

namespace assay::tfl::space_to_batch_nd {
frame::Op declare() { return batch_blocks::splitting(); }
}  // namespace assay::tfl::space_to_batch_nd

namespace assay::tfl::batch_to_space_nd {
frame::Op declare() { return batch_blocks::joining(); }
}  // namespace assay::tfl::batch_to_space_nd
