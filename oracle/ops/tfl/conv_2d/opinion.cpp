// A second opinion on tfl.conv_2d, from Eigen's matrix product and gemmlowp's fixed point.
#include "oracle/formulas/convolution.h"

namespace assay::opinion::tfl::conv_2d {
namespace {

Opinion evaluate(const Weighted& layer) {
  const Shape& x = layer.x.shape;
  const Shape& w = layer.w.shape;
  if (x.size() != 4 || w.size() != 4 || lane_count(w) == 0)
    return rejected("x or w does not have rank 4, or w is empty");
  const std::int64_t channels = w[0];
  const std::int64_t groups = x[3] / w[3];
  if (groups == 0 || x[3] % w[3] != 0 || channels % groups != 0)
    return rejected("the channels do not make whole groups");
  if (!layer.has_bias_for(channels)) return rejected("the bias does not match the channels");
  if (!layer.has_symmetric_weights()) return rejected("a zero point of w is not 0");
  const Window window = layer.dilated_window();
  if (const Refusal refusal = window.check()) return *refusal;
  if (const Refusal refusal = layer.check_weight_scales(0)) return *refusal;
  if (layer.w.type == "f32")
    return convolve(layer, window, lanes_of<float>(layer.w), channels, groups);
  if (layer.is_real()) return convolve_hybrid(layer, window, groups);
  return convolve(layer, window, layer.weights(), channels, groups);
}

Opinion answer(const Question& question) {
  return answer_weighted(question, evaluate, /*takes_hybrids=*/true);
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "i8xi4 ui8 f32 f32xi8"}; }

}  // namespace assay::opinion::tfl::conv_2d
