// SPACE_TO_DEPTH moves each square block of pixels into the channels of one. DEPTH_TO_SPACE moves
// them back.
#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::depth_blocks {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y", declared_or_inherited};

std::int64_t block(const Case& c) { return c.attributes.get<std::int64_t>("block_size"); }

Movement into_depth(const Case& c, std::size_t /*output*/) {
  const Shape& from = c[x].shape();
  const std::int64_t n = block(c);
  return {.shape = {from[0], from[1] / n, from[2] / n, from[3] * n * n},
          .source = [&from, n](const Index& at) {
            const std::int64_t place = at[3] / from[3];
            return ((at[0] * from[1] + at[1] * n + place / n) * from[2] + at[2] * n + place % n) *
                       from[3] +
                   at[3] % from[3];
          }};
}

Movement into_space(const Case& c, std::size_t /*output*/) {
  const Shape& from = c[x].shape();
  const std::int64_t n = block(c);
  const std::int64_t channels = from[3] / n / n;
  return {.shape = {from[0], from[1] * n, from[2] * n, channels},
          .source = [&from, n, channels](const Index& at) {
            const std::int64_t place = at[1] % n * n + at[2] % n;
            return ((at[0] * from[1] + at[1] / n) * from[2] + at[2] / n) * from[3] +
                   place * channels + at[3];
          }};
}

std::string notation(const Case& c) {
  return text(c[x].describe_type(), " in blocks of ", block(c), " x ", block(c));
}

// What the extents of x must be multiples of.
template <bool is_deepening>
Shape divisors(std::int64_t n) {
  return is_deepening ? Shape{1, n, n, 1} : Shape{1, 1, 1, n * n};
}

template <bool is_deepening>
bool has_whole_blocks(const Shape& shape, std::int64_t n) {
  return std::ranges::equal(shape, divisors<is_deepening>(n),
                            [](std::int64_t extent, std::int64_t by) { return extent % by == 0; });
}

// An image takes the blocks that fit it. Other data grows until they fit.
template <bool is_deepening>
void draw_block(Random& random, Case& c) {
  Tensor& image = *c.inputs[x.position];
  std::int64_t n = random.pick({2, 2, 3, 4});
  if (image.rank() != 4 && image.size() <= 300) {
    make_an_image(image);
    Shape shape = divisors<is_deepening>(n);
    std::ranges::transform(shape, image.shape(), shape.begin(), std::multiplies());
    image = drawn_like(random, image, shape);
  }
  make_an_image(image);
  while (!has_whole_blocks<is_deepening>(image.shape(), n)) --n;
  c.attributes.set("block_size", n);
}

constexpr Condition kImageAndBlock{
    "x has rank 4, and `block_size` is from 1 to 32767", [](const Case& c) {
      return unless(c[x].rank() == 4 && block(c) > 0 && block(c) <= INT16_MAX, notation(c));
    }};

template <bool is_deepening>
Op either(std::string_view name, std::string_view summary, const Builtin& builtin,
          std::string_view whole_blocks) {
  constexpr std::string_view kBlock = "The attribute";
  return {.name = name,
          .summary = summary,
          .inputs = {x},
          .outputs = {y},
          .attributes = {{"block_size", AttributeKind::integer, std::int64_t{1}}},
          .builtin = builtin,
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kImageAndBlock},
                    {"C3",
                     {whole_blocks,
                      [](const Case& c) {
                        return unless(has_whole_blocks<is_deepening>(c[x].shape(), block(c)),
                                      notation(c));
                      }}},
                    {"U2", kKeepsQuantization}},
          .pattern = frame::gather(
              {is_deepening ? into_depth : into_space, notation, draw_block<is_deepening>}),
          .forms = {{{any_type, any_type}, moved}},
          .features = {kElements, {"block_size", kBlock, block}},
          .parameters = {{"block_size", kBlock, scalar<block>}}};
}

}  // namespace

Op deepening() {
  return either<true>(
      "tfl.space_to_depth", "each block of pixels as the channels of one: any type",
      {"SPACE_TO_DEPTH", 26, "SpaceToDepthOptions", 19, {{"block_size"}}, version_by_type<1>},
      "`block_size` divides the height and the width");
}

Op widening() {
  return either<false>(
      "tfl.depth_to_space", "the channels of each pixel as a block of pixels: any type",
      {"DEPTH_TO_SPACE", 5, "DepthToSpaceOptions", 94, {{"block_size"}}, version_by_type<1>},
      "The square of `block_size` divides the number of channels");
}

}  // namespace assay::tfl::depth_blocks

namespace assay::tfl::space_to_depth {
frame::Op declare() { return depth_blocks::deepening(); }
}  // namespace assay::tfl::space_to_depth

namespace assay::tfl::depth_to_space {
frame::Op declare() { return depth_blocks::widening(); }
}  // namespace assay::tfl::depth_to_space
