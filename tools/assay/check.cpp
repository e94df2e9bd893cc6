#include <algorithm>
#include <list>

#include "conformance/diagnose/diagnosis.h"
#include "conformance/diagnose/hypothesis_check.h"
#include "conformance/judge/results_file.h"
#include "conformance/link/interrupt.h"
#include "reports/record/wording.h"
#include "tools/assay/report_builder.h"
#include "tools/assay/terminal.h"
#include "vectors/format/digest.h"

namespace assay::cli {
namespace {

// There is no backend to ask, so the cases that passed must speak against a match. A pipe cannot
// be read again, and then nothing is named.
void test_matches(Report& report, const std::string& results, const SelectOptions& select) {
  std::list<HypothesisCheck> checks;
  for (auto& [key, group] : report.groups) {
    if (!key.apart && !group.matches.empty()) checks.emplace_back(key, group);
  }
  if (checks.empty() || !can_be_read_again(results) || !select.can_be_read_again()) return;
  const SelectedCases cases = select_cases_again(select);
  ResultsFile answers(results);
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    throw_if_interrupted();
    const Golden golden = pending->build();
    const Verdict verdict = answers.judge(golden);
    if (verdict.outcome != Outcome::passed) continue;
    for (HypothesisCheck& check : checks) check.weigh(golden, verdict);
  }
  std::ranges::for_each(checks, &HypothesisCheck::conclude);
}

// Only a witness that is among the cases has a result.
void note_stale_entries(ReportBuilder& builder, const Verdict& verdict) {
  for (const KnownFailure& entry : builder.known_failures()) {
    const Case& witness = entry.witness.test;
    if (witness.id != verdict.id || fingerprint_of(witness) != verdict.fingerprint) continue;
    if (std::string why = entry.why_stale(verdict); !why.empty())
      builder.report().stale.push_back(std::move(why));
  }
}

}  // namespace

int check(const std::string& results, const SelectOptions& select, const JudgeOptions& judge) {
  if (select.vectors.empty() && select.model.empty())
    throw Error("check needs --vectors or --model");
  const SelectedCases cases = select_cases(select);
  ResultsFile answers(results);
  ReportBuilder builder(cases.provenance, select, judge, cases.model.get());
  builder.context().backend_name = results;
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    Golden golden = pending->build();
    const Annotation annotate = annotation_for(golden.test);
    // Its results were computed when the case had no answer, and so was never to be run.
    const bool was_not_asked = pending->is_stored_as_unspecified && !answers.has(golden.test.id);
    const std::string profile = golden.profile.name;
    Verdict verdict = was_not_asked ? Verdict::of(golden, Outcome::unspecified)
                                    : answers.judge(std::move(golden));
    annotate(verdict);
    if (profile != cases.provenance.profile)
      verdict.notes.push_back(text(verdict.op->name, " ", verdict.type,
                                   ": judged under the profile ", profile, ", as its file says"));
    note_stale_entries(builder, verdict);
    builder.record(verdict, cases.source->share_done());
  }
  test_matches(builder.report(), results, select);
  const int status = announce(builder.finish());
  if (answers.unused() > 0 && !select.is_narrowed()) {
    warn(text(results, " has ", counted(answers.unused(), "id"), " that no case has"));
  }
  return status;
}

}  // namespace assay::cli
