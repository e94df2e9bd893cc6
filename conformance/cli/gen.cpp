#include <fmt/format.h>

#include "conformance/cli/selection.h"
#include "conformance/cli/terminal.h"
#include "conformance/runner/interrupt.h"
#include "reference/core/error.h"
#include "reports/wording.h"
#include "vectors/format/vector_writer.h"

namespace assay::cli {

int gen(const std::string& out, const SelectOptions& select) {
  const SelectedCases cases = select_cases(select);
  catch_interrupts();
  VectorWriter writer(out);
  Progress progress;
  std::uint64_t written = 0;
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    throw_if_interrupted();
    writer.add(pending->build());
    progress.update(cases.source->share_done(), ++written);
  }
  progress.clear();
  cases.warn_of_idle_filters();
  if (written == 0) throw Error("no case was selected");
  for (const Manifest::File& file : writer.commit(cases.provenance).files) {
    fmt::print("{}: {}\n", (std::filesystem::path(out) / file.name).string(),
               counted(file.cases, "case"));
  }
  return 0;
}

}  // namespace assay::cli
