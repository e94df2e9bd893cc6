#include "reports/record/layers.h"

#include <algorithm>

#include "reports/record/wording.h"

namespace assay {
namespace {

using Kind = LayerOutcome::Kind;

LayerOutcome outcome_of_judged(const Tally& tally) {
  const std::string of_all = " of " + with_commas(tally.judged());
  if (tally.failed > 0) return {Kind::failed, text(with_commas(tally.failed), of_all, " failed")};
  if (tally.known > 0)
    return {Kind::known, text(with_commas(tally.known), of_all, " failed, all known failures")};
  return {Kind::passed, with_commas(tally.passed) + " passed"};
}

}  // namespace

LayerOutcome outcome_of(const LayerRecord& layer) {
  const Tally& tally = layer.tally;
  if (!layer.is_selected && tally.judged() == 0) return {Kind::unselected, "not selected"};
  if (!layer.summary.why_untested.empty())
    return {Kind::untested, "not tested: " + layer.summary.why_untested};
  if (tally.judged() == 0) {
    if (layer.withheld > 0) return {Kind::untested, "not tested: " + layer.why_unsupported};
    if (!layer.why_unsupported.empty())
      return {Kind::unsupported, "not taken by the backend: " + layer.why_unsupported};
    if (tally.not_run > 0) return {Kind::not_run, "not run after timeouts"};
    if (layer.apart > 0) return {Kind::untested, "not judged: its cases are disputed; see --gate"};
    if (layer.summary.needs_the_whole_model)
      return {Kind::unsupported, "not judged: it runs only in the whole model"};
    return {Kind::unselected, "no case was run"};
  }
  LayerOutcome outcome = outcome_of_judged(tally);
  if (layer.summary.needs_the_whole_model) outcome.words += ", in the whole model";
  if (layer.is_in_a_wrong_chain) outcome.words += "; differs together with its neighbours";
  if (!layer.summary.note.empty()) outcome.words += ", " + layer.summary.note;
  if (layer.withheld > 0) {
    outcome.words +=
        text("; ", with_commas(layer.withheld), " not tested: ", layer.why_unsupported);
  } else if (tally.unsupported > 0) {
    outcome.words +=
        text("; ", with_commas(tally.unsupported), " not taken: ", layer.why_unsupported);
  }
  if (layer.differing > 0)
    outcome.words +=
        text("; another answer to ", counted(layer.differing, "disputed case"), "; see --gate");
  if (layer.withheld + layer.differing > 0 && tally.failed == 0) outcome.kind = Kind::untested;
  if (tally.not_run > 0) outcome.words += text("; ", with_commas(tally.not_run), " not run");
  return outcome;
}

bool is_beyond_assay(const LayerRecord& layer) { return outcome_of(layer).kind == Kind::untested; }

std::optional<std::size_t> first_departure(const std::vector<LayerRecord>& layers) {
  for (const auto count : {&Tally::failed, &Tally::known}) {
    for (std::size_t number = 0; number < layers.size(); ++number) {
      const LayerRecord& layer = layers[number];
      if (layer.tally.*count > 0 && !layer.summary.needs_the_whole_model) return number;
    }
  }
  return std::nullopt;
}

std::string layer_title(std::size_t number, const LayerSummary& layer) {
  return text("layer ", number, " (", layer.op,
              layer.name.empty() ? "" : text(", \"", layer.name, "\""), ")");
}

std::string subgraphs_remark(const ModelSummary& model) {
  if (model.further_subgraphs == 0) return "";
  return text("Not tested: ", counted(model.further_subgraphs, "further subgraph"), ".");
}

std::vector<std::string> layer_remarks(const Report& report) {
  std::vector<std::string> remarks;
  if (!report.context.model) return remarks;
  remarks.push_back(subgraphs_remark(*report.context.model));
  if (const std::optional<std::size_t> first = first_departure(report.layers)) {
    const LayerRecord& layer = report.layers[*first];
    remarks.push_back(text("First layer that differs: ", layer_title(*first, layer.summary),
                           layer.tally.failed > 0 ? "." : ", all known failures."));
  }
  std::erase(remarks, "");
  return remarks;
}

std::size_t layers_left_out(const Report& report) {
  const bool is_partial = report.conclusion() == Conclusion::partial;
  return std::ranges::count_if(report.layers, [&](const LayerRecord& layer) {
    return layer.tally.judged() == 0 && outcome_of(layer).kind != Kind::unselected &&
           !(is_partial && is_beyond_assay(layer));
  });
}

}  // namespace assay
