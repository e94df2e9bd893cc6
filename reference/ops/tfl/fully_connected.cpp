#include "reference/frame/frame.h"
#include "reference/patterns/weighted_sum.h"

namespace assay::tfl::fully_connected {
using namespace frame;
namespace {

constexpr Input x = kSummed;   // rows of `depth` elements, in any shape
constexpr Input w = kWeights;  // [O, depth]
constexpr Output y{0, "y"};

std::int64_t depth(const Case& c) { return c[w].shape()[1]; }
std::int64_t rows(const Case& c) { return static_cast<std::int64_t>(c[x].size()) / depth(c); }
bool keeps_dims(const Case& c) { return c.attributes.get<bool>("keep_num_dims"); }

Layer layer(const Case& c) {
  Shape result = keeps_dims(c) ? c[x].shape() : Shape{rows(c), 0};
  result.back() = c[w].shape()[0];
  return {.window = {},
          .batch = rows(c),
          .input_channels = depth(c),
          .output_channels = result.back(),
          .depth = depth(c),
          .channel_axis = 0,
          .result = result};
}

Word multiplied(Lane& l) {
  return with_weight_offset(l,
                            has_one_weight_scale(l.test) ? RatioRule::f32_product : RatioRule::f64);
}

constexpr Condition kMatrix{"w has rank 2, and is not empty", [](const Case& c) {
                              return unless(c[w].rank() == 2 && c[w].size() > 0, "w is ",
                                            c[w].shape());
                            }};

constexpr Condition kLastExtent{
    "With `keep_num_dims`, the last extent of x is that of w", [](const Case& c) {
      return unless(!keeps_dims(c) || (c[x].rank() > 0 && c[x].shape().back() == depth(c)), "x is ",
                    c[x].shape(), " and w is ", c[w].shape());
    }};

constexpr Condition kBiasScale{
    "Where w and the bias have one scale each, sb is within 0.02 so of sx sw", check_bias_scale};

constexpr Condition kWeightZeroPoint{
    "Where a signed w has one scale, its zero point is within i8", [](const Case& c) {
      const std::int64_t zero_point = weight_zero_point_of(c);
      return unless(
          c[w].type() == kUI8 || c[w].type() == kF32 || std::in_range<std::int8_t>(zero_point),
          "w has the zero point ", zero_point);
    }};

int version(const Case& c) {
  const bool is_hybrid = has_types(c, kF32, kI8, kF32);
  if (is_hybrid && has_scales_along(c[w], 0)) return 12;
  if (has_types(c, kI16, kI4, kI16)) return 13;
  if (has_types(c, kI16, kI8, kI16) && !has_wide_sums(c)) return 11;
  if (has_types(c, kI16, kI16, kI16)) return 7;
  if (c.inputs.size() == 2) return 6;
  if (keeps_dims(c)) return 5;
  if (has_types(c, kI8, kI8, kI8)) return 4;
  if (has_types(c, kI8, kI4, kI8)) return 10;
  return is_hybrid ? 3 : 1;
}

}  // namespace

Op declare() {
  constexpr std::string_view kRows = "The number of rows in x";
  constexpr std::string_view kDepth = "The number of elements in a row";
  return {
      .name = "tfl.fully_connected",
      .summary = "rows of x times a matrix of weights: i8, i8xi4, ui8, i16, i16-b32, i16xi4, f32",
      .inputs = {x, w, kBias},
      .outputs = {y},
      .attributes = {{"keep_num_dims", AttributeKind::boolean, false},
                     activation_attribute(),
                     bias_type_attribute()},
      .builtin = {{"FULLY_CONNECTED",
                   9,
                   "FullyConnectedOptions",
                   8,
                   {kActivationOption,
                    {"", "weights_format"},
                    {"keep_num_dims"},
                    kRetiredOption,
                    {"quantized_bias_type"}},
                   version,
                   give_the_bias_scales}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kMatrix},
                {"C3", kLastExtent},
                {"C5", kBiasScale},
                {"C4", kBiasLanes},
                {"U7", kWeightZeroPoint},
                {"U6", kWeightScales},
                {"U3", kBoundsFit},
                {"U10", kFinite},
                {"U11", kBiasType}},
      .pattern = contraction(layer),
      .forms = layer_forms(multiplied),
      .caveats = concatenate(sum_caveats(),
                             {{Level::extended, "x ends in a part of a row, which is left out",
                               [](const Case& c) { return c[x].size() % depth(c) != 0; }}}),
      .features = concatenate(
          sum_features(), {kRank,
                           {"rows", kRows, rows},
                           {"depth", kDepth, depth},
                           {"weight_zero_point",
                            "1 if w is signed, and has one scale and a zero point other than 0",
                            [](const Case& c) {
                              return one_if(has_one_weight_scale(c) && has_weight_zero_points(c));
                            },
                            /*is_opt_in=*/true}}),
      .parameters = concatenate(
          sum_parameters(),
          {{"rows", kRows, scalar<rows>},
           {"depth", kDepth, scalar<depth>},
           {"per_channel", "1 if w has more than one scale",
            [](const Case& c) { return Integers{one_if(!has_one_weight_scale(c))}; }, Held::truth},
           {"filter_offset",
            "Minus the zero point of w. For a signed w, it is 0 unless the kernel has the limit "
            "`weight_zero_point<=1`"}}),
      .is_tuned = true};
}

}  // namespace assay::tfl::fully_connected
