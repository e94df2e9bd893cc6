#include "tools/assay/selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/diagnose/stored_answers.h"
#include "reference/core/concatenate.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "tools/assay/terminal.h"
#include "vectors/format/files.h"
#include "vectors/suite/model_cases.h"
#include "vectors/suite/suite.h"

namespace assay::cli {
namespace {

std::string type_named(const std::string& name) {
  if (const std::optional<ElementType> type = ElementType::named(name)) return type->name();
  const std::vector<std::string_view> known = usual_types();
  for (const std::string_view type : known) {
    if (same_letters(type, name)) return std::string(type);
  }
  throw Error(unknown_name("type", name, known));
}

Words untested_parts(const ModelLayers& model, const Selection& selection) {
  std::size_t layers = 0;
  for (std::size_t number = 0; number < model.layers.size(); ++number) {
    if (!model.layers[number].summary.why_untested.empty() && selects(selection, model, number))
      ++layers;
  }
  Words parts = untested_subgraphs(model, selection);
  if (layers > 0)
    parts.insert(parts.begin(), text(counted(layers, "layer"), " of ", model.summary.file));
  return parts;
}

SelectedCases cases_chosen_by(const SelectOptions& options, const VectorReader::Warn& on_doubt) {
  const std::optional<Profile> chosen = chosen_profile(options);
  const Profile profile = chosen.value_or(kDefaultProfile);
  const Selection selection = selection_of(options);
  if (const auto model = chosen_model(options, options.seed)) {
    return {std::make_unique<ModelCases>(model, selection, options.seed, profile,
                                         options.offers_chains),
            {"model", kSuiteVersion, profile.name, options.seed, untested_parts(*model, selection)},
            selection,
            model};
  }
  if (options.vectors.empty()) {
    const Suite& suite = find_suite(options.suite);
    return {std::make_unique<SuiteCases>(suite, selection, options.seed, profile),
            {std::string(suite.name), kSuiteVersion, profile.name, options.seed},
            selection};
  }
  VectorReader reader(options.vectors, all_ops(), on_doubt);
  Provenance provenance =
      reader.manifest() ? reader.manifest()->provenance : Provenance{"", 0, profile.name};
  if (chosen) provenance.profile = profile.name;
  if (!selection.ops.empty() || !selection.types.empty() || !selection.takes_any_case_of("layer-N"))
    provenance.untested.clear();
  return {std::make_unique<StoredCases>(std::move(reader), selection, completion_for(options)),
          provenance, selection};
}

}  // namespace

// An op or a type may be in any subgraph, so only a filter can leave them out.
Words untested_subgraphs(const ModelLayers& model, const Selection& selection) {
  const std::size_t subgraphs = model.summary.further_subgraphs;
  if (subgraphs == 0 || !selection.takes_any_case_of("subgraph-1")) return {};
  return {counted(subgraphs, "further subgraph")};
}

std::vector<std::string_view> usual_types() {
  std::vector<std::string_view> types{"i1", "i8", "ui8", "i16", "i32", "i64", "f16", "bf16", "f32"};
  for (const OpDescriptor* op : all_ops()) {
    for (const std::string_view name : concatenate(op->subjects, op->opt_in_types)) {
      if (std::ranges::count(types, name) == 0) types.push_back(name);
    }
  }
  return types;
}

std::optional<Profile> chosen_profile(const SelectOptions& options) {
  if (options.profile.empty()) return std::nullopt;
  return find_profile(options.profile);
}

Selection selection_of(const SelectOptions& options) {
  Selection selection{.globs = options.filters};
  for (const std::string& name : options.ops) selection.ops.push_back(&find_op(all_ops(), name));
  for (const std::string& name : options.types) selection.types.push_back(type_named(name));
  return selection;
}

Completion completion_for(const SelectOptions& options) {
  return [chosen = chosen_profile(options),
          complete = options.own_answers ? as_stored : verified](StoredCase stored) {
    const Profile profile = profile_for(stored, chosen);
    return complete(std::move(stored), profile);
  };
}

bool can_be_read_again(const std::string& path) {
  return std::filesystem::is_regular_file(path) || std::filesystem::is_directory(path);
}

bool SelectOptions::can_be_read_again() const {
  const std::string& source = model.empty() ? vectors : model;
  return (source.empty() || cli::can_be_read_again(source)) &&
         std::ranges::all_of(inputs, cli::can_be_read_again);
}

VectorReader open_vectors(const std::string& path) { return {path, all_ops(), warn}; }

std::string sha256_of_vectors(const std::string& path) {
  if (path.empty()) return "";
  if (std::filesystem::is_regular_file(path)) return sha256_of(path);
  if (!std::filesystem::is_directory(path))
    throw Error("--shard needs a file or a folder of vectors, so that shards can be matched");
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.path().extension() == ".jsonl") files[entry.path()] = sha256_of(entry.path());
  }
  std::string all;
  for (const auto& [name, sha256] : files) all += (all.empty() ? "" : " ") + sha256;
  return all;
}

void SelectedCases::note_use(const Golden& golden) {
  selection.cross_off(idle, golden.test.op->name, golden.test.type_name(), golden.test.id);
}

void SelectedCases::refuse_idle_terms() const {
  if (!idle.empty())
    throw Error(printable(fmt::format("there is no case for {}", fmt::join(idle, ", nor for "))));
}

void SelectedCases::warn_of_untested_layers() const {
  if (!model) return;
  std::size_t tested = 0;
  for (std::size_t number = 0; number < model->layers.size(); ++number) {
    const LayerSummary& layer = model->layers[number].summary;
    if (layer.why_untested.empty()) {
      ++tested;
    } else if (selects(selection, *model, number)) {
      warn(text(layer_title(number, layer), " has no cases: ", layer.why_untested));
    }
  }
  if (const std::string remark = subgraphs_remark(model->summary); !remark.empty()) warn(remark);
  if (tested == 0) throw Error(model->summary.file + ": no layer of the model can be tested");
}

std::shared_ptr<const ModelLayers> chosen_model(const SelectOptions& options, std::uint64_t seed) {
  if (options.model.empty()) return nullptr;
  return std::make_shared<ModelLayers>(read_model({options.model, seed, options.inputs}));
}

SelectedCases select_cases(const SelectOptions& options) { return cases_chosen_by(options, warn); }

SelectedCases select_cases_again(const SelectOptions& options) {
  return cases_chosen_by(options, [](const std::string&) {});
}

}  // namespace assay::cli
