#include "reference/frame/frame.h"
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

constexpr Condition kSymmetricWeights{"The zero points of w are 0", [](const Case& c) {
                                        return unless(!has_weight_zero_points(c),
                                                      "w has a zero point other than 0");
                                      }};

int version(const Case& c) {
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
      .summary = "a convolution with groups, dilation and a scale for each channel: i8, i8xi4",
      .inputs = {x, w, kBias},
      .outputs = {y},
      .attributes = window_attributes({"dilation_h", "dilation_w"}),
      .builtin =
          {{"CONV_2D",
            3,
            "Conv2DOptions",
            1,
            {{"padding"}, {"stride_w"}, {"stride_h"}, kActivationOption, kDilationW, kDilationH},
            {},
            give_the_bias_scales,
            version}},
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
                {"U3", kBoundsFit}},
      .pattern = contraction(layer),
      .forms = {{{q8, w8, i32, q8}, convolved}, {{q8, w4, i32, q8}, convolved, {}, "i8xi4"}},
      .caveats = convolution_caveats(),
      .features = concatenate(convolution_features(),
                              {{"groups", "The channels of x over those of w", groups}}),
      .parameters = convolution_parameters(),
      .can_be_prepared = has_narrow_window};
}

}  // namespace assay::tfl::conv_2d
