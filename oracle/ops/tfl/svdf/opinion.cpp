// A second opinion on tfl.svdf, from Eigen's products and gemmlowp's fixed point.
#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/int8.h"

namespace assay::opinion::tfl::svdf {
namespace {

struct Layer {
  const Operand& x;
  const Operand& weights_feature;
  const Operand& weights_time;
  const Operand* bias;  // or null
  const Operand& state;
  Operand y;
  std::int64_t rank;

  std::int64_t batches() const { return x.shape[0]; }
  std::int64_t filters() const { return weights_feature.shape[0]; }
  std::int64_t memory() const { return weights_time.shape[1]; }
  std::int64_t units() const { return filters() / rank; }
};

Refusal check_types(const Layer& layer, std::span<const Operand> outputs) {
  if (layer.bias != nullptr && layer.bias->type != "i32") return undefined("the bias is not i32");
  if (outputs.size() == 2 && outputs[1].type != layer.state.type)
    return undefined("the new state has another type than the old");
  if (const Refusal refusal = check_int8({&layer.x, &layer.weights_feature, &layer.y}))
    return refusal;
  return check_quantized(layer.state.type == "i8" ? "i8" : "i16",
                         {&layer.weights_time, &layer.state});
}

Refusal check_shapes(const Layer& layer) {
  const Shape& feature = layer.weights_feature.shape;
  const Shape& time = layer.weights_time.shape;
  if (layer.x.shape.size() != 2 || feature.size() != 2 || time.size() != 2)
    return rejected("x or some weights do not have rank 2");
  if (feature[1] != layer.x.shape[1] || time[0] != feature[0])
    return rejected("the weights do not match x, or each other");
  if (lane_count(feature) == 0 || lane_count(time) == 0) return undefined("some weights are empty");
  if (layer.state.shape != Shape{layer.batches(), lane_count(time)})
    return rejected("the state is not a memory for each batch and filter");
  if (layer.rank < 1 || layer.filters() % layer.rank != 0)
    return rejected("the filters do not make whole units");
  if (layer.bias != nullptr && lane_count(layer.bias->shape) != layer.units())
    return rejected("the bias does not match the units");
  return std::nullopt;
}

// TFLite rounds both the product and the quotient to f32.
std::array<double, 1> ratio_of(const Operand& a, const Operand& b, const Operand& result) {
  const float ratio = scale_of(a) * scale_of(b) / scale_of(result);
  return {ratio};
}

// One for each batch and filter. As in TFLite, the zero point of the weights is not read.
Output features_of(const Layer& layer) {
  Integers sums(layer.batches() * layer.filters());
  multiply(lanes_of<std::int8_t>(layer.x), zero_point_of(layer.x),
           lanes_of<std::int8_t>(layer.weights_feature), layer.x.shape[1],
           {sums.data(), layer.filters()});
  return rescaled({{layer.batches(), layer.filters()}, std::move(sums)},
                  ratio_of(layer.x, layer.weights_feature, layer.state), layer.state, "NONE")
      .outputs.front();
}

// The whole state moves by one lane. What crosses into another memory is then overwritten.
Output advanced_state(const Layer& layer) {
  const std::size_t size = layer.state.element_size;
  const auto* before = static_cast<const std::uint8_t*>(layer.state.data);
  Output state{layer.state.shape, {before, before + lane_count(layer.state.shape) * size}};
  if (!state.data.empty())
    std::ranges::rotate(state.data, state.data.begin() + static_cast<std::ptrdiff_t>(size));
  const Output features = features_of(layer);
  for (std::int64_t i = 0; i < lane_count(features.shape); ++i)
    std::memcpy(&state.data[((i + 1) * layer.memory() - 1) * size], &features.data[i * size], size);
  return state;
}

// The filters of a unit are neighbours, so their memories make one row.
Result unit_sums(const Layer& layer, const Output& advanced) {
  Operand remembered = layer.state;
  remembered.data = advanced.data.data();
  const Integers centred = less_zero_point(remembered);
  const std::span state(centred);
  const Integers weights = integers_of(layer.weights_time);
  Result sums{{layer.batches(), layer.units()}, {}};
  for (std::int64_t batch = 0; batch < layer.batches(); ++batch) {
    const Integers products =
        dot_rows(state.subspan(batch * weights.size(), weights.size()), weights, layer.units());
    for (std::int64_t unit = 0; unit < layer.units(); ++unit) {
      const std::int64_t bias =
          layer.bias == nullptr ? 0 : lanes_of<std::int32_t>(*layer.bias)[unit];
      sums.lanes.push_back(products[unit] + bias);
    }
  }
  return sums;
}

bool has_its_operands(const Question& question) {
  return question.inputs.size() == 5 && question.has_inputs(3, 2) &&
         question.optional_input(4) != nullptr && question.declared_outputs.size() <= 2;
}

Opinion answer(const Question& question) {
  if (!has_its_operands(question))
    return rejected("it takes x, two tensors of weights, perhaps a bias, and the state");
  const Layer layer{.x = question.input(0),
                    .weights_feature = question.input(1),
                    .weights_time = question.input(2),
                    .bias = question.optional_input(3),
                    .state = question.input(4),
                    .y = question.output_or({"i8"}),
                    .rank = question.attributes.integer("rank")};
  if (const Refusal refusal = check_types(layer, question.declared_outputs)) return *refusal;
  if (const Refusal refusal = check_shapes(layer)) return *refusal;
  if (layer.state.constant) return rejected("the state is constant");

  const Output state = advanced_state(layer);
  // TFLite's float kernel applies the activation, which is what the op means. Its integer one does
  // not.
  Opinion opinion =
      rescaled(unit_sums(layer, state), ratio_of(layer.state, layer.weights_time, layer.y), layer.y,
               question.attributes.text("activation"));
  if (opinion.finding != Finding::computed) return opinion;
  opinion.outputs.push_back(state);
  return opinion;
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "i8xi8"}; }

}  // namespace assay::opinion::tfl::svdf
