// A second opinion on tfl.depthwise_conv_2d: a convolution with a group for each input channel.
#include <vector>

#include "oracle/formulas/convolution.h"
#include "oracle/formulas/floats.h"

namespace assay::opinion::tfl::depthwise_conv_2d {
namespace {

// From [taps, channels] to [channels, taps].
template <typename T>
std::vector<T> channels_first(const std::vector<T>& w, std::size_t channels) {
  std::vector<T> filters(w.size());
  const std::size_t taps = w.size() / channels;
  for (std::size_t i = 0; i < w.size(); ++i) filters[i % channels * taps + i / channels] = w[i];
  return filters;
}

Opinion evaluate(const Weighted& layer) {
  const Shape& x = layer.x.shape;
  const Shape& w = layer.w.shape;
  if (x.size() != 4 || w.size() != 4 || w[0] != 1 || lane_count(w) == 0)
    return rejected("x does not have rank 4, or w is empty or not [1, kh, kw, O]");
  const std::int64_t channels = w[3];
  const std::int64_t groups = x[3];
  if (groups == 0 || channels % groups != 0)
    return rejected("the output channels are no multiple of the input's");
  if (!layer.has_bias_for(channels)) return rejected("the bias does not match the channels");
  const Window window = layer.dilated_window();
  if (const Refusal refusal = window.check()) return *refusal;
  if (const Refusal refusal = layer.check_weight_scales(3)) return *refusal;

  if (layer.is_real())
    return convolve(layer, window, channels_first(floats_of(layer.w), channels), channels, groups);
  return convolve(layer, window, channels_first(layer.weights(), channels), channels, groups);
}

Opinion answer(const Question& question) { return answer_weighted(question, evaluate); }

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "i8xi4 ui8 f32"}; }

}  // namespace assay::opinion::tfl::depthwise_conv_2d
