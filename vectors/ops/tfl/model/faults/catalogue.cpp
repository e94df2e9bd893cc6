// Runtimes whose kernels are right, and that go wrong between them.
#include <algorithm>

#include "reference/frame/activation.h"
#include "reference/model/whole_model.h"
#include "vectors/faults/fault.h"

namespace assay::tfl::model {
namespace {

// `earlier` holds the steps so far.
using Slip = void (*)(const ModelGraph& graph, const std::vector<Walk::Step>& earlier,
                      std::size_t layer, Case& test);

Fault::Run slipping(Slip slip) {
  return [slip](const Case& valid, Trace* /*trace*/) -> std::optional<FaultEffect> {
    const ModelGraph graph = read_graph(whole_model::file_of(valid));
    std::vector<Walk::Step> earlier;
    const Expectation own = whole_model::run(
        valid, kDefaultProfile,
        {.after_step = [&](const Walk::Step& step) { earlier.push_back(step); },
         .tamper = [&](std::size_t layer, Case& test) { slip(graph, earlier, layer, test); }});
    const auto* outputs = std::get_if<ExpectedOutputs>(&own);
    if (!outputs) return std::nullopt;
    FaultEffect effect;
    for (const ExpectedTensor& y : *outputs) effect.computed.outputs.push_back(y.tensor());
    return effect;
  };
}

bool feeds_a_layer(const ModelGraph& graph, std::size_t layer) {
  return std::ranges::any_of(graph.operators, [&](const GraphOperator& later) {
    return std::ranges::count(later.inputs, graph.operators[layer].outputs[0]) > 0;
  });
}

void pad_with_zeros(const ModelGraph& graph, const std::vector<Walk::Step>& /*earlier*/,
                    std::size_t layer, Case& test) {
  std::optional<Quantization>& own = test.inputs[0]->quantization;
  if (test.op->name != "tfl.pad" || !own || !feeds_a_layer(graph, layer)) return;
  own->zero_points[0] = 0;
  test.outputs[0].quantization = own;
}

void pad_at_the_other_end(const ModelGraph& graph, const std::vector<Walk::Step>& /*earlier*/,
                          std::size_t layer, Case& test) {
  if (test.op->name != "tfl.pad" || !feeds_a_layer(graph, layer)) return;
  const Integers widths = test.inputs[1]->integers();
  for (std::size_t i = 0; i < widths.size(); ++i) test.inputs[1]->set_integer(i, widths[i ^ 1]);
}

void skip_a_zero_point(const ModelGraph& /*graph*/, const std::vector<Walk::Step>& earlier,
                       std::size_t /*layer*/, Case& test) {
  if (earlier.empty() || !earlier.back().test) return;
  const std::optional<Quantization>& before = earlier.back().test->inputs[0]->quantization;
  std::optional<Quantization>& own = test.inputs[0]->quantization;
  if (own && before) own->zero_points[0] = before->zero_points[0];
}

void lose_the_activation(const ModelGraph& graph, const std::vector<Walk::Step>& /*earlier*/,
                         std::size_t layer, Case& test) {
  if (frame::has_activation(test) && feeds_a_layer(graph, layer))
    test.attributes.set("activation", std::string("NONE"));
}

void read_a_later_result(const ModelGraph& graph, const std::vector<Walk::Step>& earlier,
                         std::size_t layer, Case& test) {
  if (earlier.size() < 3 || earlier.back().results.empty() || !earlier.back().results[0]) return;
  const std::vector<std::int32_t>& oldest = graph.operators[earlier[0].layer].outputs;
  const Tensor& latest = earlier.back().results[0]->tensor();
  for (std::size_t i = 0; i < test.inputs.size() && i < graph.operators[layer].inputs.size(); ++i) {
    if (std::ranges::count(oldest, graph.operators[layer].inputs[i]) > 0 &&
        test.inputs[i]->bytes().size() == latest.bytes().size())
      std::ranges::copy(latest.bytes(), test.inputs[i]->bytes().begin());
  }
}

}  // namespace

Faults faults() {
  return {{"model.padding-of-zeros", "a PAD before another layer pads with 0, not the zero point",
           slipping(pad_with_zeros)},
          {"model.mirrored-padding", "a PAD before another layer has its two ends swapped",
           slipping(pad_at_the_other_end)},
          {"model.earlier-zero-point", "a layer keeps the input zero point of the layer before it",
           slipping(skip_a_zero_point)},
          {"model.lost-activation", "a layer that feeds another loses its activation",
           slipping(lose_the_activation)},
          {"model.reused-buffer", "the first layer's result is overwritten two layers later",
           slipping(read_a_later_result)}};
}

}  // namespace assay::tfl::model
