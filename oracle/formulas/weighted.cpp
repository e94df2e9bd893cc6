#include "oracle/formulas/weighted.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/formulas/floats.h"

namespace assay::opinion {
namespace {

// `lanes` holds the data of the result.
Operand moved_down(Operand x, std::vector<std::int8_t>& lanes) {
  for (const std::uint8_t lane : lanes_of<std::uint8_t>(x))
    lanes.push_back(static_cast<std::int8_t>(lane - 128));
  x.type = "i8";
  x.data = lanes.data();
  x.zero_points[0] -= 128;
  return x;
}

Opinion answer_unsigned(const Weighted& layer, Opinion (*finish)(const Weighted&)) {
  if (const Refusal refusal = check_quantized("ui8", {&layer.x, &layer.w, &layer.output}))
    return *refusal;
  std::vector<std::int8_t> of_x;
  std::vector<std::int8_t> of_w;
  return finish({layer.attributes, moved_down(layer.x, of_x), moved_down(layer.w, of_w), layer.bias,
                 layer.output});
}

}  // namespace

bool Weighted::has_symmetric_weights() const {
  return is_unsigned() || w.type == "f32" ||
         std::ranges::count(w.zero_points, 0) == std::ssize(w.zero_points);
}

Refusal Weighted::check_weight_scales(int channel_axis) const {
  if (w.type == "f32") return std::nullopt;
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

Opinion answer_weighted(const Question& question, Opinion (*finish)(const Weighted&),
                        bool takes_hybrids) {
  if (!question.has_operands(2, 1)) return rejected("it takes x, weights and perhaps a bias");
  const Weighted layer{question.attributes, question.input(0), question.input(1),
                       question.optional_input(2), question.output_or({"i8"})};
  if (layer.is_real()) {
    const Operand output = question.output_or({"f32"});
    const bool is_hybrid = takes_hybrids && layer.w.type == "i8";
    if (const Refusal refusal = check_floats({is_hybrid ? nullptr : &layer.w, layer.bias, &output}))
      return *refusal;
    return finish(layer);
  }
  if (layer.bias != nullptr && layer.bias->type != "i32") return undefined("the bias is not i32");
  if (layer.x.type == "ui8") return answer_unsigned(layer, finish);
  if (layer.w.type != "i8" && layer.w.type != "i4")
    return undefined("the weights are neither i8 nor i4");
  if (const Refusal refusal = check_int8({&layer.x, &layer.output})) return *refusal;
  return finish(layer);
}

}  // namespace assay::opinion
