#include "fuzz/campaign/layer_explorer.h"

#include <utility>

#include "vectors/model/layer_inputs.h"

namespace assay {

LayerExplorer::LayerExplorer(const ModelLayers& model, std::vector<std::size_t> taken,
                             std::uint64_t seed, Profile profile)
    : model_(model), taken_(std::move(taken)), seed_(seed), profile_(std::move(profile)) {}

// The activations themselves come first.
Case LayerExplorer::case_number(std::uint64_t number) const {
  const std::size_t position = taken_[number % taken_.size()];
  const std::uint64_t turn = number / taken_.size();
  const Layer& layer = model_.layers[position];
  std::string id = layer_case_id(*layer.test, position, text("fuzz-", seed_, "-", number));
  Random random(seed_, id);
  Case test = layer.in_pass(turn % model_.passes.size()).value_or(*layer.test);
  if (turn >= model_.passes.size()) {
    const Variation variation =
        random.pick({Variation::ties, Variation::ties, Variation::bounds, Variation::extremes,
                     Variation::random, Variation::nearby});
    if (std::optional<Case> varied = vary(random, variation, test)) test = std::move(*varied);
  }
  test.id = std::move(id);
  return test;
}

std::vector<Golden> LayerExplorer::cases_of(const Round& round) const {
  std::vector<Golden> cases;
  for (std::uint64_t i = 0; i < round.size; ++i)
    cases.push_back(make_golden(case_number(round.first + i), profile_));
  return cases;
}

}  // namespace assay
