#include <fmt/format.h>

#include "conformance/cli/selection.h"
#include "conformance/cli/terminal.h"
#include "conformance/runner/interrupt.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reports/wording.h"
#include "vectors/export/exporter.h"

namespace assay::cli {

int gen(const std::string& out, const std::string& format, const SelectOptions& select) {
  const SelectedCases cases = select_cases(select);
  const std::unique_ptr<Exporter> exporter = find_named("format", kExportFormats, format).make();
  catch_interrupts();
  VectorWriter writer(out);
  Progress progress;
  std::uint64_t written = 0;
  std::uint64_t left_out = 0;
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    throw_if_interrupted();
    ++(exporter->add(pending->build(), writer) ? written : left_out);
    progress.update(cases.source->share_done(), written);
  }
  progress.clear();
  cases.warn_of_idle_filters();
  if (written == 0)
    throw Error(left_out == 0 ? "no case was selected"
                              : format + " can express none of the selected cases");
  exporter->finish(writer);
  for (const Manifest::File& file : writer.commit(cases.provenance).files) {
    fmt::print("{}: {}\n", (std::filesystem::path(out) / file.name).string(),
               counted(file.cases, "case"));
  }
  if (left_out > 0)
    fmt::print("left out: {} that {} cannot express\n", counted(left_out, "case"), format);
  return 0;
}

}  // namespace assay::cli
