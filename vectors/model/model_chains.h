// The cases of tfl.model that a user's model gives: each run of two or three layers in which one
// feeds the next, and the whole model.
#pragma once

#include <functional>

#include "vectors/model/model_layers.h"

namespace assay {

struct PlannedChain {
  std::string id;
  std::string type;
  std::function<Case()> make;  // the model must outlive it
  std::size_t lanes;           // about those of its inputs
};

std::vector<PlannedChain> chains_in(const ModelLayers& model);

}  // namespace assay
