// From the SELECT flags to cases.
#pragma once

#include <memory>

#include "tools/assay/commands.h"
#include "vectors/format/case_source.h"
#include "vectors/model/model_layers.h"

namespace assay::cli {

// What --type suggests. It takes any element type besides.
std::vector<std::string_view> usual_types();

// As "2 further subgraphs", or empty if none is selected.
Words untested_subgraphs(const ModelLayers& model, const Selection& selection);

// Nothing without --profile.
std::optional<Profile> chosen_profile(const SelectOptions& options);
Selection selection_of(const SelectOptions& options);

// Holds a stored answer against the reference, unless the user wants to go by it.
Completion completion_for(const SelectOptions& options);

bool can_be_read_again(const std::string& path);
VectorReader open_vectors(const std::string& path);

// Of the file, or of the folder's .jsonl files; empty for no path.
std::string sha256_of_vectors(const std::string& path);

// Null without --model.
std::shared_ptr<const ModelLayers> chosen_model(const SelectOptions& options, std::uint64_t seed);

struct SelectedCases {
  // For a command without a report: each --op, --type and --filter must give a case that is used.
  void note_use(const Golden& golden);
  void refuse_idle_terms() const;
  // For a command without a report. Throws Error if no layer of a model is left.
  void warn_of_untested_layers() const;

  std::unique_ptr<CaseSource> source;
  Provenance provenance;
  Selection selection;
  std::shared_ptr<const ModelLayers> model = {};
  std::set<std::string> idle = selection.terms();
};

SelectedCases select_cases(const SelectOptions& options);
// Without the warnings, which the user has had already.
SelectedCases select_cases_again(const SelectOptions& options);

}  // namespace assay::cli
