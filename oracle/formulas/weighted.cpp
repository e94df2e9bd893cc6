#include "oracle/formulas/weighted.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace assay::opinion {

bool Weighted::has_symmetric_weights() const {
  return std::ranges::count(w.zero_points, 0) == std::ssize(w.zero_points);
}

Refusal Weighted::check_weight_scales(int channel_axis) const {
  const bool is_per_channel =
      w.axis == channel_axis && std::ssize(w.scales) == w.shape[channel_axis];
  if (w.scales.size() != 1 && !is_per_channel)
    return undefined("the weights have neither one scale nor one for each output channel");
  for (const float scale : w.scales) {
    if (!std::isfinite(scale) || scale < 0)
      return undefined("a scale of the weights is negative or not finite");
  }
  return std::nullopt;
}

std::vector<std::int8_t> Weighted::weights() const {
  const auto stored = lanes_of<std::int8_t>(w);
  std::vector<std::int8_t> lanes(stored.begin(), stored.end());
  if (w.type == "i4") {
    for (std::int8_t& lane : lanes) lane = static_cast<std::int8_t>((lane & 7) - (lane & 8));
  }
  return lanes;
}

Window Weighted::dilated_window() const {
  Window window = Window::over(x.shape, w.shape[1], w.shape[2], attributes);
  window.down.dilation = attributes.integer("dilation_h");
  window.across.dilation = attributes.integer("dilation_w");
  return window;
}

std::vector<double> Weighted::ratios() const {
  std::vector<double> all;
  for (const double scale : w.scales) all.push_back(scale_of(x) * scale / scale_of(output));
  return all;
}

Opinion Weighted::finish(Result sums, std::span<const double> channel_ratios) const {
  if (bias != nullptr) {
    const auto addends = lanes_of<std::int32_t>(*bias);
    std::size_t position = 0;
    for (std::int64_t& sum : sums.lanes) sum += addends[position++ % addends.size()];
  }
  return rescaled(std::move(sums), channel_ratios, output, attributes.text("activation"));
}

Opinion answer_weighted(const Question& question, Opinion (*finish)(const Weighted&)) {
  if (!question.has_operands(2, 1)) return rejected("it takes x, weights and perhaps a bias");
  const Weighted layer{question.attributes, question.input(0), question.input(1),
                       question.optional_input(2), question.output_or({"i8"})};
  if (layer.w.type != "i8" && layer.w.type != "i4")
    return undefined("the weights are neither i8 nor i4");
  if (layer.bias != nullptr && layer.bias->type != "i32") return undefined("the bias is not i32");
  if (const Refusal refusal = check_int8({&layer.x, &layer.output})) return *refusal;
  return finish(layer);
}

}  // namespace assay::opinion
