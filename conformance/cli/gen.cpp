#include <fmt/format.h>

#include <map>

#include "conformance/cli/selection.h"
#include "conformance/cli/terminal.h"
#include "conformance/runner/feature_limits.h"
#include "conformance/runner/interrupt.h"
#include "reference/core/spelling.h"
#include "reports/wording.h"
#include "vectors/export/exporter.h"
#include "vectors/suite/budget.h"

namespace assay::cli {
namespace {

// Features belong to an op, so the text is read anew for each.
class Limits {
 public:
  explicit Limits(std::string text) : text_(std::move(text)) {}

  bool admit(const Case& test) {
    if (text_.empty() || !test.op->has_answer(test)) return true;
    return !by_op_.try_emplace(test.op, text_, *test.op).first->second.first_broken_by(test);
  }

 private:
  std::string text_;
  std::map<const OpDescriptor*, FeatureLimits> by_op_;
};

void keep_to_budget(SelectedCases& cases, const GenOptions& options, const Exporter& exporter,
                    Limits& limits) {
  const std::uint64_t bytes = parse_bytes(options.budget.empty() ? "32K" : options.budget);
  if (bytes <= exporter.fixed_bytes())
    throw Error(text("--budget leaves no room: the runner takes ",
                     counted(exporter.fixed_bytes(), "byte")));
  auto chosen = std::make_unique<BudgetedCases>(
      std::move(cases.source), bytes - exporter.fixed_bytes(), [&](const Golden& golden) {
        throw_if_interrupted();
        return limits.admit(golden.test) ? exporter.bytes_for(golden) : std::nullopt;
      });
  if (chosen->size() == 0)
    throw Error(chosen->candidates() == 0
                    ? options.format + " can express none of the selected cases"
                    : "no case fits --budget");
  fmt::print("chose {} of {}, in at most {} with the runner\n", with_commas(chosen->size()),
             counted(chosen->candidates(), "case"),
             counted(chosen->spent() + exporter.fixed_bytes(), "byte"));
  cases.source = std::move(chosen);
}

}  // namespace

int gen(const GenOptions& options, const SelectOptions& select) {
  SelectedCases cases = select_cases(select);
  const std::unique_ptr<Exporter> exporter =
      find_named("format", kExportFormats, options.format).make();
  Limits limits(options.limits);
  catch_interrupts();
  if (exporter->fixed_bytes() > 0) {
    keep_to_budget(cases, options, *exporter, limits);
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
  for (const Manifest::File& file : writer.commit(cases.provenance).files) {
    fmt::print("{}{}\n", (std::filesystem::path(options.out) / file.name).string(),
               file.cases > 0 ? ": " + counted(file.cases, "case") : "");
  }
  if (left_out > 0)
    fmt::print("left out: {} that {} cannot express\n", counted(left_out, "case"), options.format);
  return 0;
}

}  // namespace assay::cli
