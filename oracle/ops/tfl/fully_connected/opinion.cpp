// A second opinion on tfl.fully_connected, from Eigen's matrix product and gemmlowp's fixed point.
#include <cmath>
#include <utility>
#include <vector>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/floats.h"
#include "oracle/formulas/weighted.h"

namespace assay::opinion::tfl::fully_connected {
namespace {

// A NaN is within no distance.
bool has_consistent_bias_scale(const Weighted& layer) {
  if (layer.is_real() || layer.bias == nullptr || layer.bias->scales.size() != 1 ||
      layer.w.scales.size() != 1)
    return true;
  const double product = double{scale_of(layer.x)} * scale_of(layer.w);
  return std::abs(product - scale_of(*layer.bias)) / scale_of(layer.output) <= 0.02;
}

std::vector<double> ratios_of(const Weighted& layer) {
  if (layer.w.scales.size() > 1 || layer.is_unsigned()) return layer.ratios();
  const float product = scale_of(layer.x) * scale_of(layer.w);
  return {double{product} / scale_of(layer.output)};
}

Opinion in_floats(const Weighted& layer, const Shape& shape) {
  if (const Refusal refusal = check_finite({&layer.x, &layer.w, layer.bias})) return *refusal;
  std::vector<float> sums(lane_count(shape));
  multiply(lanes_of<float>(layer.x), lanes_of<float>(layer.w), layer.w.shape[1], sums.data(),
           shape.back());
  return finish_floats(shape, std::move(sums), layer.bias, layer.attributes.text("activation"));
}

Opinion evaluate(const Weighted& layer) {
  const Shape& x = layer.x.shape;
  const Shape& w = layer.w.shape;
  if (w.size() != 2 || lane_count(w) == 0) return rejected("w is empty or does not have rank 2");
  const std::int64_t channels = w[0];
  const std::int64_t depth = w[1];
  const bool keeps_rank = layer.attributes.integer("keep_num_dims") != 0;
  if (keeps_rank && (x.empty() || x.back() != depth))
    return rejected("the last extent of x is not that of w");
  if (!layer.has_bias_for(channels)) return rejected("the bias does not match the channels");
  if (!has_consistent_bias_scale(layer)) return rejected("the bias scale is far from sx sw");
  if (const Refusal refusal = layer.check_weight_scales(0)) return *refusal;
  const std::int32_t zw =
      layer.w.scales.size() == 1 && !layer.is_real() ? zero_point_of(layer.w) : 0;
  if (!std::in_range<std::int8_t>(zw)) return undefined("the zero point of w is outside i8");

  Shape shape = keeps_rank ? x : Shape{lane_count(x) / depth, depth};
  shape.back() = channels;
  if (const Refusal refusal = check_size(shape)) return *refusal;
  if (layer.is_real()) return in_floats(layer, shape);
  Integers sums(lane_count(shape));
  multiply(lanes_of<std::int8_t>(layer.x), zero_point_of(layer.x), layer.weights(), depth,
           {sums.data(), channels});
  // The zero point of w comes in through each row's sum.
  const Integers centred = zw == 0 ? Integers{} : less_zero_point(layer.x);
  for (std::int64_t row = 0; row < std::ssize(centred) / depth; ++row) {
    const std::int64_t total =
        fold_rows(std::span(centred).subspan(row * depth, depth), 1, Fold::sum)[0];
    for (std::int64_t& sum : std::span(sums).subspan(row * channels, channels)) sum -= zw * total;
  }
  return layer.finish({shape, std::move(sums)}, ratios_of(layer));
}

Opinion answer(const Question& question) { return answer_weighted(question, evaluate); }

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "i8xi4 ui8 f32"}; }

}  // namespace assay::opinion::tfl::fully_connected
