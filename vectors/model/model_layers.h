// A model's layers as cases, on the activations that the reference computes:
//
//   for (const Layer& layer : read_model({.file = "m.tflite", .seed = 1}).layers)
//     if (layer.test) use(*layer.test);
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/model/walk.h"
#include "vectors/format/layer_summary.h"

namespace assay {

struct Layer {
  // On the activations of that pass through the model. Nothing if they have no answer.
  std::optional<Case> in_pass(std::size_t pass) const;

  LayerSummary summary;
  // Nothing if it is not tested by itself. It has an answer, and the lanes of the first pass that
  // has one.
  std::optional<Case> test = {};
  std::size_t output_lanes = 0;
  std::string type = {};  // of its first input, by which it is selected
  // For each pass, each input that is not constant, or null; empty if there is no answer.
  std::vector<std::vector<Walk::Held>> activations = {};
};

struct ModelLayers {
  std::vector<Layer> layers;
  ModelSummary summary;
  std::vector<std::vector<Walk::Held>> passes;  // the model's inputs
  std::shared_ptr<const std::string> file;
  ModelGraph graph;
};

struct ModelRequest {
  std::string file;
  std::uint64_t seed = 0;
  // The model's inputs, in .npy or .npz files, for one pass after another. None: seeded passes.
  std::vector<std::string> inputs = {};
  // Of all tensors, counted for each layer and pass that holds them.
  std::size_t most_bytes = std::size_t{1} << 30;
};

inline constexpr std::size_t kMaxModelBytes = std::size_t{512} << 20;

// Both throw Error, which names the file and the cause.
ModelLayers read_model(const ModelRequest& request);
ModelLayers read_model(const ModelRequest& request, std::string content);

}  // namespace assay
