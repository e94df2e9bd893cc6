// What the convolutions and FULLY_CONNECTED share: each lane is a bias plus a sum of products of
// weights and inputs, rescaled by its channel's ratio. The inputs are x, w and perhaps a bias.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/core/concatenate.h"
#include "reference/families/int8/features.h"
#include "reference/families/int8/operands.h"
#include "reference/families/int8/requantizer.h"
#include "reference/families/int8/window.h"

namespace assay::int8 {

// Any of the three as a convolution with groups. A matrix product has images of one pixel.
struct Layer {
  std::int64_t pixels() const { return window.rows.size * window.columns.size; }
  std::int64_t taps() const { return window.rows.filter * window.columns.filter; }
  std::int64_t groups() const { return input_channels / depth; }
  Shape images() const {
    return {batch, window.rows.outputs(), window.columns.outputs(), output_channels};
  }

  // The first of the `depth` neighbouring lanes of x, and of w, that a tap multiplies.
  std::int64_t input_lane(std::int64_t image, std::int64_t pixel, std::int64_t channel) const {
    return (image * pixels() + pixel) * input_channels +
           channel / (output_channels / groups()) * depth;
  }
  std::int64_t weight_lane(std::int64_t tap, std::int64_t channel) const {
    return channel_axis == 0 ? (channel * taps() + tap) * depth : tap * output_channels + channel;
  }

  Window window;
  std::int64_t batch;
  std::int64_t input_channels;
  std::int64_t output_channels;
  std::int64_t depth;  // the input channels of one group
  int channel_axis;    // of w
  Shape result;
  std::int64_t weight_zero_point = 0;  // only FULLY_CONNECTED subtracts one
};

// What one op of the family supplies.
struct SumOp {
  Breach (*check_shapes)(const Case& test);  // all that `layer` needs
  Layer (*layer)(const Case& test);
  Scheme (*scheme)(const Case& valid, const Profile::Choices& choices, std::int64_t channel);
  // Its own rule on the zero points of w, which has scales.
  Breach (*check_zero_points)(const Case& test) = nullptr;
};

inline const Tensor* bias_of(const Case& test) { return optional_input(test, 2); }
inline bool has_one_weight_scale(const Case& test) {
  return test.inputs[1]->quantization->scales.size() == 1;
}
float weight_scale(const Case& valid, std::int64_t channel);
bool has_constant_weights(const Case& valid);
// The XNNPACK delegate packs the weights ahead, and takes no scale of 0 and no zero point.
bool is_delegated_sum(const Case& valid, const Profile::Choices& choices);
// Of a rank other than 1, or with a zero point.
bool has_odd_bias(const Case& valid);
bool has_bias_zero_point(const Case& valid);

bool has_weight_zero_points(const Case& valid);

// For the two convolutions, whose w is [_, kh, kw, _].
inline Window filter_window(const Case& test) {
  return Window::of(test, test.inputs[1]->shape()[1], test.inputs[1]->shape()[2]);
}
std::vector<Feature> convolution_features();

// Lanes of x and w whose product is part of one lane of the result.
struct Term {
  std::int64_t x;
  std::int64_t w;
};
std::vector<Term> terms_of(const Layer& layer, std::size_t lane);
inline std::int64_t weight_of(const Case& valid, const Layer& layer, const Term& term) {
  return valid.inputs[1]->integer(term.w) - layer.weight_zero_point;
}

// A, for each lane of the result.
Integers accumulators(const Case& valid, const Layer& layer);
// One for each output channel.
std::vector<Requantizer> requantizers(const SumOp& op, const Case& valid,
                                      const Profile::Choices& choices = {});

Expectation evaluate_sum(const SumOp& op, const Case& test, const Profile& profile, Trace* trace);
bool sum_has_answer(const SumOp& op, const Case& test);
bool sum_overflows(const SumOp& op, const Case& valid);
// `is_odd` is the op's own reason for which a runtime may decline the case.
Level sum_level(const SumOp& op, const Case& valid, bool is_odd);
// Tags 1 to 6, and for a convolution those to 12.
Prepared sum_parameters(const SumOp& op, const Case& valid, const Profile& profile);
std::optional<Prepared> convolution_parameters(const SumOp& op, const Case& valid,
                                               const Profile& profile);
std::string describe_sum(const SumOp& op, const Case& valid, std::size_t lane);

template <const SumOp& op>
Shape sum_shape(const Case& valid) {
  return op.layer(valid).result;
}

template <const SumOp& op>
std::vector<double> sum_ratios(const Case& valid) {
  std::vector<double> ratios;
  for (const Requantizer& one : requantizers(op, valid)) ratios.push_back(one.ratio);
  return ratios;
}

template <const SumOp& op>
bool overflows_in(const Case& valid) {
  return sum_overflows(op, valid);
}

// Adds what the family knows to the op's own part.
template <const SumOp& op>
OpDescriptor sum_descriptor(OpDescriptor own) {
  own.input_roles = {"x", "w", "bias"};
  own.features =
      concatenate({kElements<sum_shape<op>>,
                   {"output_channels", "channels of the result",
                    [](const Case& test) { return op.layer(test).output_channels; }},
                   {"bias", "1 if there is a bias",
                    [](const Case& test) { return one_if(bias_of(test) != nullptr); }},
                   {"per_axis", "1 if w has more than one scale",
                    [](const Case& test) { return one_if(!has_one_weight_scale(test)); }},
                   kActivation,
                   kLeastRatio<sum_ratios<op>>,
                   kGreatestRatio<sum_ratios<op>>,
                   kOverflow<overflows_in<op>>},
                  own.features);
  own.profile_mixes = requantizer_mixes();
  own.evaluate = [](const Case& test, const Profile& profile, Trace* trace) {
    return evaluate_sum(op, test, profile, trace);
  };
  own.has_answer = [](const Case& test) { return sum_has_answer(op, test); };
  own.describe_lane = [](const Case& test, std::size_t lane) {
    return describe_sum(op, test, lane);
  };
  return own;
}

// Not every runtime takes a convolution without a bias.
inline Level convolution_level(const SumOp& op, const Case& valid, bool is_odd = false) {
  return sum_level(op, valid, is_odd || !bias_of(valid) || filter_window(valid).is_wide());
}

}  // namespace assay::int8
