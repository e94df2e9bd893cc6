#include "vectors/model/model_chains.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "reference/core/operand_limit.h"
#include "reference/model/whole_model.h"
#include "vectors/graphs/chains.h"

namespace assay {
namespace {

// A layer that joins a thousand tensors would otherwise make a million chains.
constexpr std::size_t kMostFeeders = 4;

// For each layer, those before it whose results it reads. All have an answer in the first pass.
std::vector<std::set<std::int64_t>> feeders_in(const ModelLayers& model) {
  std::vector<std::set<std::int64_t>> feeders(model.graph.own_operators);
  std::map<std::int32_t, std::int64_t> givers;
  for (std::size_t number = 0; number < feeders.size(); ++number) {
    const Layer& layer = model.layers[number];
    if (layer.activations[0].empty() || !fits_a_model(*layer.test)) continue;
    const GraphOperator& node = model.graph.operators[number];
    for (const std::int32_t index : node.inputs) {
      if (givers.contains(index) && feeders[number].size() < kMostFeeders)
        feeders[number].insert(givers[index]);
    }
    for (const std::int32_t index : node.outputs) givers[index] = static_cast<std::int64_t>(number);
  }
  return feeders;
}

std::string_view name_of_passes(const ModelLayers& model) {
  return model.summary.inputs.empty() ? "seeded" : "input";
}

PlannedChain planned(const ModelLayers& model, const Integers& numbers) {
  const auto make = [&model, numbers] {
    std::vector<WiredLayer> layers;
    for (const std::int64_t number : numbers) {
      layers.push_back(
          wired(*model.layers[number].in_pass(0), model.graph.operators[number], model.graph));
    }
    return chain_of(layers, numbers, *model.graph.format);
  };
  const auto& inputs = model.layers[numbers[0]].test->inputs;
  const auto first = std::ranges::find_if(inputs, is_model_input);
  const std::string type = first == inputs.end() ? "" : (*first)->type().name();
  std::string family = "layers";
  for (const std::int64_t number : numbers) family += text("-", number);
  return {text("tfl.model/", type, "/", family, "/", name_of_passes(model), "-0"), type, make,
          model.layers[numbers[0]].test->input_lanes()};
}

std::optional<PlannedChain> planned_whole(const ModelLayers& model) {
  const auto is_untested = [](const Layer& layer) { return !layer.summary.why_untested.empty(); };
  const std::vector<Walk::Held>& first = model.passes[0];
  if (model.layers.size() < 2 || std::ranges::any_of(model.layers, is_untested) || first.empty() ||
      std::ranges::count(first, nullptr) > 0 || model.file->size() > kMaxTensorBytes ||
      model.passes.size() * std::max(first.size(), model.graph.outputs.size()) >=
          kMaxTensorsInAList)
    return std::nullopt;
  const auto make = [&model] {
    std::vector<Tensor> inputs;
    for (const std::vector<Walk::Held>& pass : model.passes) {
      for (const Walk::Held& x : pass) inputs.push_back(x->tensor());
    }
    Integers numbers(model.layers.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return whole_model::make_case(*model.file, model.graph, std::move(inputs), model.passes.size(),
                                  std::move(numbers));
  };
  const std::string type = first[0]->tensor().type().name();
  return PlannedChain{text("tfl.model/", type, kWholeFamily, name_of_passes(model)), type, make,
                      model.file->size()};
}

}  // namespace

std::vector<PlannedChain> chains_in(const ModelLayers& model) {
  const std::vector<std::set<std::int64_t>> feeders = feeders_in(model);
  std::vector<PlannedChain> all;
  // It takes the longest, so the others run beside it.
  if (std::optional<PlannedChain> whole = planned_whole(model)) all.push_back(std::move(*whole));
  for (std::int64_t last = 0; last < std::ssize(feeders); ++last) {
    for (const std::int64_t middle : feeders[last]) {
      all.push_back(planned(model, {middle, last}));
      for (const std::int64_t first : feeders[middle])
        all.push_back(planned(model, {first, middle, last}));
    }
  }
  std::erase_if(all, [](const PlannedChain& one) { return one.type.empty(); });
  return all;
}

}  // namespace assay
