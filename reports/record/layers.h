// How each layer of a model fared.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/record/report.h"

namespace assay {

struct LayerOutcome {
  enum class Kind { passed, failed, known, unsupported, not_run, untested, unselected };

  Kind kind;
  std::string words;  // "2 of 6 failed", "not tested: assay lacks this op"
};

inline constexpr std::array<std::string_view, 7> kLayerOutcomeNames{
    "passed", "failed", "known", "unsupported", "not run", "not tested", "not selected"};
constexpr std::string_view name_of(LayerOutcome::Kind kind) {
  return kLayerOutcomeNames.at(static_cast<std::size_t>(kind));
}

LayerOutcome outcome_of(const LayerRecord& layer);

// It was selected and the backend declares it, but not every case of it got a verdict.
bool is_beyond_assay(const LayerRecord& layer);

// The first with a failure; or, if every failure is known, the first with one of those.
std::optional<std::size_t> first_departure(const std::vector<LayerRecord>& layers);

// `layer 3 (ADD_N, "its/output")`
std::string layer_title(std::size_t number, const LayerSummary& layer);

// Empty if there are none.
std::string subgraphs_remark(const ModelSummary& model);

// Sentences for under the list: the first layer that departs, and the further subgraphs.
std::vector<std::string> layer_remarks(const Report& report);

// Layers that were selected, and of which no case was judged, besides those that a partial verdict
// counts.
std::size_t layers_left_out(const Report& report);

}  // namespace assay
