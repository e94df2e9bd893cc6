#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "conformance/link/interrupt.h"
#include "reference/core/spelling.h"
#include "reports/record/wording.h"
#include "tools/assay/budget.h"
#include "tools/assay/formats.h"
#include "tools/assay/terminal.h"

namespace assay::cli {
namespace {

void print_files(const std::filesystem::path& folder, const std::vector<Manifest::File>& files) {
  constexpr std::size_t kMostListed = 20;
  std::size_t unlisted = 0;
  for (const Manifest::File& file : files) {
    if (file.cases == 0 && files.size() > kMostListed) {
      ++unlisted;
      continue;
    }
    fmt::print("{}{}\n", (folder / file.name).string(),
               file.cases > 0 ? ": " + counted(file.cases, "case") : "");
  }
  if (unlisted > 0) fmt::print("and {}\n", counted(unlisted, "more file"));
}

// Those that have cases, and that no flag set aside.
void warn_of_layers_left_out(const ModelLayers& model, const std::set<std::size_t>& written,
                             const SelectOptions& select, const GenOptions& options) {
  if (select.is_narrowed() || !options.limits.empty()) return;
  std::vector<std::size_t> missing;
  for (std::size_t number = 0; number < model.layers.size(); ++number) {
    if (model.layers[number].test && !written.contains(number)) missing.push_back(number);
  }
  if (missing.empty()) return;
  const std::string layers =
      fmt::format("{} {}", missing.size() == 1 ? "layer" : "layers", fmt::join(missing, ", "));
  warn(options.format == "c" ? text("--budget left no room for ", layers,
                                    "; raise it, or choose layers with --filter")
                             : text("no case of ", layers, " fits ", options.format));
}

// Stored cases may be the only copy, and the new folder would lack some of them.
void protect_input(const SelectOptions& select, const GenOptions& options) {
  namespace fs = std::filesystem;
  const bool keeps_all =
      !select.is_narrowed() && options.limits.empty() && same_letters(options.format, "jsonl");
  if (keeps_all || !fs::exists(select.vectors)) return;
  for (const Manifest::File& file : read_manifest(options.out).value_or(Manifest{}).files) {
    std::error_code is_gone;
    if (fs::equivalent(select.vectors, options.out) ||
        fs::equivalent(select.vectors, fs::path(options.out) / file.name, is_gone))
      throw Error(select.vectors + ": the new files would replace this; choose another --out");
  }
}

}  // namespace

int gen(const GenOptions& options, const SelectOptions& select) {
  protect_input(select, options);
  SelectedCases cases = select_cases(select);
  cases.warn_of_untested_layers();
  const std::unique_ptr<Exporter> exporter =
      find_named("format", kExportFormats, options.format).make();
  Limits limits(options.limits);
  catch_interrupts();
  if (exporter->fixed_bytes() > 0) {
    fmt::print("{}\n", keep_to_budget(cases, options, *exporter, limits));
  } else if (!options.budget.empty()) {
    throw Error("--budget is for --format c");
  }
  VectorWriter writer(options.out);
  Progress progress;
  std::uint64_t written = 0;
  std::uint64_t left_out = 0;
  std::set<std::size_t> layers;
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    throw_if_interrupted();
    const Golden golden = pending->build();
    if (limits.admit(golden.test)) {
      const bool is_written = exporter->add(golden, writer);
      ++(is_written ? written : left_out);
      if (is_written) cases.note_use(golden);
      const std::optional<std::size_t> layer = layer_in_id(golden.test.id);
      if (is_written && layer) layers.insert(*layer);
    }
    progress.update(cases.source->share_done(), written);
  }
  progress.clear();
  if (written == 0)
    throw Error(left_out == 0 ? "no case was selected"
                              : options.format + " can express none of the selected cases");
  cases.refuse_idle_terms();
  if (cases.model) warn_of_layers_left_out(*cases.model, layers, select, options);
  exporter->finish(writer);
  print_files(options.out, writer.commit(cases.provenance).files);
  if (left_out > 0)
    fmt::print("left out: {} that {} cannot express\n", counted(left_out, "case"), options.format);
  return 0;
}

}  // namespace assay::cli
