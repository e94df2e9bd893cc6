#include "vectors/suite/model_cases.h"

#include <algorithm>
#include <array>
#include <utility>

#include "reference/registry/descriptors.h"
#include "vectors/cases/generators.h"

namespace assay {
namespace {

// A case can aim only as many lanes as its result has, so a small layer gets more cases.
std::size_t aimed_cases(const Layer& layer) {
  constexpr std::size_t kLanesWanted = 256;
  return std::clamp<std::size_t>(kLanesWanted / std::max<std::size_t>(layer.output_lanes, 1), 2, 8);
}

bool names_chains(const Selection& selection) {
  const OpDescriptor& op = tfl::model::descriptor();
  return std::ranges::count(selection.ops, &op) > 0 ||
         std::ranges::any_of(selection.globs,
                             [&](const std::string& glob) { return glob.starts_with(op.name); });
}

}  // namespace

ModelCases::ModelCases(std::shared_ptr<const ModelLayers> model, Selection selection,
                       std::uint64_t seed, Profile profile, bool offers_chains)
    : model_(std::move(model)),
      selection_(std::move(selection)),
      seed_(seed),
      profile_(std::move(profile)),
      are_chains_named_(names_chains(selection_)) {
  for (std::size_t position = 0; position < model_->layers.size(); ++position) plan(position);
  if (!selection_.takes(tfl::model::descriptor()) || !(offers_chains || are_chains_named_)) return;
  chains_ = chains_in(*model_);
  std::erase_if(chains_, [&](const PlannedChain& one) {
    return !selection_.takes_type(one.type) || !selection_.takes(one.id);
  });
}

void ModelCases::plan(std::size_t position) {
  const Layer& layer = model_->layers[position];
  if (!layer.test || !selection_.takes(*layer.test->op) ||
      !selection_.takes_type(layer.test->type_name()))
    return;
  const auto add = [&](std::string_view name, std::optional<Variation> variation,
                       std::size_t count) {
    for (std::size_t number = 0; number < count; ++number) {
      std::string id = layer_case_id(*layer.test, position, text(name, "-", number));
      if (selection_.takes(id)) entries_.push_back({std::move(id), &layer, variation, number});
    }
  };
  const bool varies = has_variable_lanes(*layer.test);
  add(model_->summary.inputs.empty() ? "seeded" : "input", std::nullopt,
      varies ? model_->passes.size() : 1);
  if (!varies) return;
  const bool aims = generators_of(*layer.test->op).can_aim(*layer.test);
  add("ties", Variation::ties, aims ? aimed_cases(layer) : 0);
  add("bounds", Variation::bounds, aims ? aimed_cases(layer) / 2 : 0);
  add("random", Variation::random, aims ? 0 : 2);
  add("extremes", Variation::extremes, 1);
}

std::optional<PendingCase> ModelCases::next() {
  while (next_ < entries_.size()) {
    const Entry& entry = entries_[next_++];
    const Layer& layer = *entry.layer;
    if (!entry.variation && layer.activations[entry.number].empty()) continue;
    const auto build = [entry, model = model_, seed = seed_, profile = profile_] {
      Random random(seed, entry.id);
      const Case& own = *entry.layer->test;
      // A layer that overflows on every draw is left with its own activations.
      Case test = entry.variation ? vary(random, *entry.variation, own).value_or(own)
                                  : *entry.layer->in_pass(entry.number);
      test.id = entry.id;
      return make_golden(std::move(test), profile);
    };
    return PendingCase{layer.test->op, layer.test->type_name(), build, layer.test->input_lanes()};
  }
  if (next_ == entries_.size() + chains_.size()) return std::nullopt;
  const PlannedChain& chain = chains_[next_++ - entries_.size()];
  return PendingCase{.op = &tfl::model::descriptor(),
                     .type = chain.type,
                     .build =
                         [chain, model = model_, profile = profile_] {
                           Case test = chain.make();
                           test.id = chain.id;
                           return make_golden(std::move(test), profile);
                         },
                     .lanes_held = chain.lanes,
                     .is_an_offer = !are_chains_named_};
}

bool selects(const Selection& selection, const ModelLayers& model, std::size_t position) {
  const Layer& layer = model.layers[position];
  const auto is_its_op = [&](const OpDescriptor* op) { return op->name == layer.summary.op; };
  const auto is_taken = [&](std::string_view name) {
    return selection.takes(
        text(layer.summary.op, "/", layer.type, "/layer-", position, "/", name, "-0"));
  };
  return (selection.ops.empty() || std::ranges::any_of(selection.ops, is_its_op)) &&
         selection.takes_type(layer.type) && std::ranges::any_of(kLayerCaseNames, is_taken);
}

double ModelCases::share_done() const {
  const std::size_t all = entries_.size() + chains_.size();
  return all == 0 ? 1 : static_cast<double>(next_) / static_cast<double>(all);
}

}  // namespace assay
