// Some layers of a model as a model of their own, and so as a case of tfl.model.
#pragma once

#include <functional>

#include "reference/model/walk.h"
#include "vectors/graphs/model_writer.h"

namespace assay {

// A layer that has a case, with the shapes that the graph has learnt.
WiredLayer wired(Case fed, const GraphOperator& node, const ModelGraph& graph);

// `numbers` are those that the layers have in the model that they come from.
Case chain_of(std::span<const WiredLayer> layers, Integers numbers,
              const ModelFormat& format = kTflite, std::span<const std::int32_t> kept = {});

// The fewest neighbouring layers of a case of tfl.model that still fail, in a single pass if that
// is enough. It is the case itself if only the file as it stands shows the failure.
Case narrowed(Case valid, const std::function<bool(const Case&)>& fails);

}  // namespace assay
