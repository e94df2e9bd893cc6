// What the convolutions and FULLY_CONNECTED declare alike.
#pragma once

#include <vector>

#include "reference/frame/lane.h"
#include "reference/patterns/contraction.h"

namespace assay::frame {

inline constexpr Input kSummed{0, "x"};
inline constexpr Input kWeights{1, "w"};
inline constexpr Input kBias{2, "bias", Input::optional};

// An i16 x is summed in 64 bits, unless its bias is i32. Without a bias, the attribute
// `quantized_bias_type` tells. FLOAT32 is what a model has that does not say.
bool has_wide_sums(const Case& any);
bool names_its_bias_type(const Case& any);  // DEPTHWISE_CONV_2D lacks the attribute
inline AttributeSpec bias_type_attribute() {
  return type_attribute("quantized_bias_type", "FLOAT32");
}
Breach check_bias_type(const Case& test);
void misname_the_bias_type(Case& valid);
inline constexpr Condition kBiasType{.statement =
                                         "For an i16 x, `quantized_bias_type` is `FLOAT32`, or "
                                         "names the type of the bias: `INT32` or `INT64`",
                                     .check = check_bias_type,
                                     .spoil = misname_the_bias_type};

// From the sum of the products to an element: the bias, the rescaling and the activation.
Word finish_sum(Lane& l, Word products, RatioRule rule);

// The arithmetic of both convolutions.
Word convolved(Lane& l);
// That of FULLY_CONNECTED, and of every ui8 layer. It subtracts the zero point of w, if w has one
// scale: with a scale for each channel, runtimes ignore the zero points.
Word with_weight_offset(Lane& l, RatioRule rule);
inline std::int64_t weight_zero_point_of(const Case& c) {
  return input_of(c, kWeights.position).zero_point;
}

// The end of every f32 layer: the bias and the activation.
Word finish_in_floats(Lane& l, Word products);

// The forms of a layer. `of_i8` is its arithmetic for signed weights.
std::vector<Form> layer_forms(LaneRule of_i8);

Breach check_bias_lanes(const Case& test, std::int64_t channels);
Breach check_weight_scales(const Case& test, int channel_axis, std::int64_t channels);

inline constexpr Condition kBiasLanes{
    "A bias has one element for each output channel",
    [](const Case& c) { return check_bias_lanes(c, layer_of(c).output_channels); }};
inline constexpr Condition kWeightScales{
    "A quantized w has one scale, or one for each output channel, and they are finite and not "
    "negative",
    [](const Case& c) {
      const Layer layer = layer_of(c);
      return check_weight_scales(c, layer.channel_axis, layer.output_channels);
    }};

inline bool has_one_weight_scale(const Case& test) {
  return !is_per_axis(test[kWeights].quantization);
}

// Only signed weights count.
bool has_weight_zero_points(const Case& valid);
bool has_bias_zero_point(const Case& valid);

// Of a rank other than 1, or with a zero point.
bool has_odd_bias(const Case& valid);

// Where w and the bias have one scale each, that of the bias must be near the product of the
// others.
Breach check_bias_scale(const Case& c);

// A runtime checks the bias's scale, and needs its type named, which a case may leave out.
void give_the_bias_scales(Case& any);

std::vector<Caveat> sum_caveats();
std::vector<Feature> sum_features();
std::vector<ParameterSpec> sum_parameters();

inline constexpr ParameterSpec kUnsignedFilterOffset{"filter_offset",
                                                     "For ui8: minus the zero point of w"};
// Those, and the ones for a window.
std::vector<Caveat> convolution_caveats();
std::vector<Feature> convolution_features();
std::vector<ParameterSpec> convolution_parameters();

inline constexpr Option kDilationW{"dilation_w", "dilation_w_factor", /*defaults_to_one=*/true};
inline constexpr Option kDilationH{"dilation_h", "dilation_h_factor", /*defaults_to_one=*/true};

}  // namespace assay::frame
