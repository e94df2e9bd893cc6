#include "reference/frame/frame.h"
#include "reference/patterns/weighted_sum.h"

namespace assay::tfl::depthwise_conv_2d {
using namespace frame;
namespace {

constexpr Input x = kSummed;   // [B, H, W, C]
constexpr Input w = kWeights;  // [1, kh, kw, O]
constexpr Output y{0, "y"};

Layer layer(const Case& c) {
  return Layer{.window = window_of(c),
               .batch = c[x].shape()[0],
               .input_channels = c[x].shape()[3],
               .output_channels = c[w].shape()[3],
               .depth = 1,
               .channel_axis = 3}
      .giving_images();
}

std::int64_t multiplier(const Case& c) { return c[w].shape()[3] / c[x].shape()[3]; }

// Converters have written 0, or a number from before the shapes were known. The shapes decide.
bool misstates_multiplier(const Case& c) {
  return c.attributes.get<std::int64_t>("depth_multiplier") != multiplier(c);
}

constexpr Condition kRanks{
    "x has rank 4, and w has the shape [1, kh, kw, O] and is not empty", [](const Case& c) {
      return unless(c[x].rank() == 4 && c[w].rank() == 4 && c[w].shape()[0] == 1 && c[w].size() > 0,
                    "x is ", c[x].shape(), " and w is ", c[w].shape());
    }};

constexpr Condition kChannels{
    "x has channels, and the output's are a multiple of them", [](const Case& c) {
      return unless(c[x].shape()[3] > 0 && c[w].shape()[3] % c[x].shape()[3] == 0, "x is ",
                    c[x].shape(), " and w is ", c[w].shape());
    }};

int version(const Case& c) {
  if (has_types(c, kI16, kI16, kI16)) return 5;
  if (has_types(c, kF32, kI8, kF32)) return has_scales_along(c[w], 3) ? 6 : 4;
  if (has_types(c, kI8, kI8, kI8)) return 3;
  if (has_types(c, kI8, kI4, kI8)) return 7;
  const auto is_dilated = [&](const char* name) {
    return c.attributes.get<std::int64_t>(name) != 1;
  };
  return is_dilated("dilation_h") || is_dilated("dilation_w") ? 2 : 1;
}

}  // namespace

Op declare() {
  constexpr std::string_view kMultiplier = "The number of output channels for each channel of x";
  return {
      .name = "tfl.depthwise_conv_2d",
      .summary =
          "a convolution of each channel by itself: i8, i8xi4, ui8, i16, i16-b32, i16xi4, f32",
      .inputs = {x, w, kBias},
      .outputs = {y},
      .attributes = window_attributes({"dilation_h", "dilation_w", "depth_multiplier"}),
      .builtin = {{"DEPTHWISE_CONV_2D",
                   4,
                   "DepthwiseConv2DOptions",
                   2,
                   {{"padding"},
                    {"stride_w"},
                    {"stride_h"},
                    {"depth_multiplier"},
                    kActivationOption,
                    kDilationW,
                    kDilationH},
                   version,
                   give_the_bias_scales}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kRanks},
                {"C3", kChannels},
                {"C5", kPositiveWindow},
                {"C6", kNoNegativeSize},
                {"C4", kBiasLanes},
                {"U6", kWeightScales},
                {"U3", kBoundsFit},
                {"U10", kFinite}},
      .pattern = contraction(layer),
      .forms = layer_forms(convolved),
      .caveats = concatenate(convolution_caveats(),
                             {{Level::extended, "`depth_multiplier` is not what the shapes give",
                               misstates_multiplier}}),
      .features = concatenate(
          convolution_features(),
          {{"depth_multiplier", kMultiplier, multiplier},
           {"wrong_multiplier", "1 if the attribute `depth_multiplier` is another number",
            number<misstates_multiplier>}}),
      .parameters = concatenate(
          convolution_parameters(),
          {{"depth_multiplier", kMultiplier, scalar<multiplier>}, kUnsignedFilterOffset}),
      .can_be_prepared = has_narrow_window,
      .is_tuned = true};
}

}  // namespace assay::tfl::depthwise_conv_2d
