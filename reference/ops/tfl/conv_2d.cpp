#include "reference/frame/frame.h"
#include "reference/lane/intervals.h"
#include "reference/patterns/weighted_sum.h"

namespace assay::tfl::conv_2d {
using namespace frame;
namespace {

constexpr Input x = kSummed;   // [B, H, W, C]
constexpr Input w = kWeights;  // [O, kh, kw, I]
constexpr Output y{0, "y"};

std::int64_t groups(const Case& c) { return c[x].shape()[3] / c[w].shape()[3]; }

Layer layer(const Case& c) {
  return Layer{.window = window_of(c),
               .batch = c[x].shape()[0],
               .input_channels = c[x].shape()[3],
               .output_channels = c[w].shape()[0],
               .depth = c[w].shape()[3],
               .channel_axis = 0}
      .giving_images();
}

// With i8 weights, each image of an f32 x is quantized by its own greatest size.
float greatest_size(const Case& c, std::int64_t image) {
  const std::size_t lanes = c[x].size() / c[x].shape()[0];
  Bits size = 0;
  for (std::size_t lane = image * lanes; lane < (image + 1) * lanes; ++lane)
    size = std::max(size, c[x].bits(lane) & kSingle.magnitude_mask());
  return size == 0 ? 127 : single_of(size);
}

Word for_each_image(Lane& l, std::string_view name, float (*of)(float size, float sw)) {
  Known all{name, Integers(std::max<std::int64_t>(l.test[x].shape()[0], 1)), range_of(kF32)};
  for (std::int64_t image = 0; image < l.test[x].shape()[0]; ++image)
    all.values[image] =
        std::bit_cast<std::uint32_t>(of(greatest_size(l.test, image), input_of(l.test, 1).scale));
  return l.parameters_along(0, std::move(all), kF32);
}

Word hybrid(Lane& l) {
  const Word gain = for_each_image(l, "127 / size", [](float size, float) { return 127 / size; });
  const Word scale =
      for_each_image(l, "size / 127 * sw", [](float size, float sw) { return size / 127 * sw; });
  const Word level = to_integer(fmul(l.each(x), gain), Rounds::ties_away);
  const Word products = step("sum", fits(sum(clamp(level, -127, 127) * l.each(w))));
  return finish_in_floats(l, step("scaled", fmul(to_float(products, kF32), scale)));
}

Breach check_hybrid(const Case& c) {
  if (c[x].type() != kF32 || c[w].type() != kI8) return std::nullopt;
  if (!has_one_weight_scale(c) || groups(c) != 1)
    return text("w has ", c[w].quantization->scales.size(), " scales, for ", groups(c), " groups");
  if (std::ranges::count(c[w].bytes(), 0x80) > 0) return "a weight is -128";
  for (std::int64_t image = 0; image < c[x].shape()[0]; ++image) {
    const float size = greatest_size(c, image);
    if (size < 0x1p-100F) return text("the greatest size in image ", image, " is ", size);
  }
  return std::nullopt;
}

constexpr Condition kHybrid{
    .statement =
        "Where x is f32 and w is i8, there is one group, w has one scale and no weight of -128, "
        "and the greatest size in each image of x is 0 or at least 2^-100",
    .check = check_hybrid,
    .spoil = [](Case& c) {
      c.inputs = {Tensor(kF32, {1, 1, 1, 2}), Tensor(kI8, {2, 1, 1, 1}, {{{1}, {0}, {}}})};
      c.attributes = Case(*c.op).attributes;
      c.outputs.clear();
    }};
constexpr Condition kRanks{"x and w have rank 4, and w is not empty", [](const Case& c) {
                             return unless(c[x].rank() == 4 && c[w].rank() == 4 && c[w].size() > 0,
                                           "x is ", c[x].shape(), " and w is ", c[w].shape());
                           }};

constexpr Condition kGroups{
    "x has a positive multiple of w's input channels, and the groups divide the output channels",
    [](const Case& c) {
      return unless(groups(c) > 0 && c[x].shape()[3] % c[w].shape()[3] == 0 &&
                        c[w].shape()[0] % groups(c) == 0,
                    "x is ", c[x].shape(), " and w is ", c[w].shape());
    }};

constexpr Condition kSymmetricWeights{"The zero points of a signed w are 0", [](const Case& c) {
                                        return unless(!has_weight_zero_points(c),
                                                      "w has a zero point other than 0");
                                      }};

int version(const Case& c) {
  if (has_types(c, kI16, kI8, kI16) && !has_wide_sums(c)) return 8;
  if (c.has(w) && c[x].rank() == 4 && c[w].rank() == 4 && c[x].shape()[3] != c[w].shape()[3])
    return 6;
  if (has_types(c, kI16, kI16, kI16)) return 4;
  if (has_types(c, kI8, kI8, kI8)) return 3;
  if (has_types(c, kI8, kI4, kI8)) return 7;
  if (has_types(c, kF32, kI8, kF32)) return has_scales_along(c[w], 0) ? 5 : 2;
  return 1;
}

}  // namespace

Op declare() {
  return {
      .name = "tfl.conv_2d",
      .summary =
          "a convolution with groups and dilation: i8, i8xi4, ui8, i16, i16-b32, i16xi4, f32, "
          "f32xi8",
      .inputs = {x, w, kBias},
      .outputs = {y},
      .attributes =
          concatenate(window_attributes({"dilation_h", "dilation_w"}), {bias_type_attribute()}),
      .builtin = {{"CONV_2D",
                   3,
                   "Conv2DOptions",
                   1,
                   {{"padding"},
                    {"stride_w"},
                    {"stride_h"},
                    kActivationOption,
                    kDilationW,
                    kDilationH,
                    {"quantized_bias_type"}},
                   version,
                   give_the_bias_scales}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kRanks},
                {"C3", kGroups},
                {"C5", kPositiveWindow},
                {"C6", kNoNegativeSize},
                {"C4", kBiasLanes},
                {"C7", kSymmetricWeights},
                {"U6", kWeightScales},
                {"U3", kBoundsFit},
                {"U10", kFinite},
                {"U8", kHybrid},
                {"U11", kBiasType}},
      .pattern = contraction(layer),
      .forms = concatenate(layer_forms(convolved), {{{f32, w8, f32, f32}, hybrid, {}, "f32xi8"}}),
      .caveats = convolution_caveats(),
      .features = concatenate(convolution_features(),
                              {{"groups", "The channels of x over those of w", groups}}),
      .parameters = concatenate(convolution_parameters(), {kUnsignedFilterOffset}),
      .can_be_prepared = has_narrow_window,
      .is_tuned = true};
}

}  // namespace assay::tfl::conv_2d
