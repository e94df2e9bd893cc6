#include <fmt/format.h>

#include <map>

#include "conformance/cli/budget.h"
#include "conformance/cli/terminal.h"
#include "conformance/runner/interrupt.h"
#include "reference/core/spelling.h"
#include "reports/wording.h"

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

}  // namespace

int gen(const GenOptions& options, const SelectOptions& select) {
  SelectedCases cases = select_cases(select);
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
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    throw_if_interrupted();
    const Golden golden = pending->build();
    if (limits.admit(golden.test)) ++(exporter->add(golden, writer) ? written : left_out);
    progress.update(cases.source->share_done(), written);
  }
  progress.clear();
  cases.warn_of_idle_filters();
  if (written == 0)
    throw Error(left_out == 0 ? "no case was selected"
                              : options.format + " can express none of the selected cases");
  exporter->finish(writer);
  print_files(options.out, writer.commit(cases.provenance).files);
  if (left_out > 0)
    fmt::print("left out: {} that {} cannot express\n", counted(left_out, "case"), options.format);
  return 0;
}

}  // namespace assay::cli
