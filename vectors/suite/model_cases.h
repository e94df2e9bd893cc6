// The cases of a user's model: for each layer, its activations and a few aimed inputs.
#pragma once

#include <memory>

#include "vectors/format/case_source.h"
#include "vectors/model/layer_inputs.h"
#include "vectors/model/model_chains.h"
#include "vectors/model/model_layers.h"

namespace assay {

// Makes only the cases that are selected, and leaves out a layer's case that has no answer. Those
// of tfl.model come last, if the selection names that op, or as an offer.
class ModelCases final : public CaseSource {
 public:
  ModelCases(std::shared_ptr<const ModelLayers> model, Selection selection, std::uint64_t seed,
             Profile profile, bool offers_chains = false);

  std::optional<PendingCase> next() override;
  double share_done() const override;

 private:
  struct Entry {
    std::string id;
    const Layer* layer;
    std::optional<Variation> variation;  // or else the activations
    std::size_t number;
  };

  void plan(std::size_t position);

  std::shared_ptr<const ModelLayers> model_;
  Selection selection_;
  std::uint64_t seed_;
  Profile profile_;
  std::vector<Entry> entries_;
  std::vector<PlannedChain> chains_;
  bool are_chains_named_;
  std::size_t next_ = 0;
};

// Whether the selection asks for the layer, be it one that has no cases.
bool selects(const Selection& selection, const ModelLayers& model, std::size_t position);

}  // namespace assay
