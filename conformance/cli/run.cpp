#include "conformance/runner/run.h"

#include <algorithm>

#include "conformance/cli/recorder.h"
#include "conformance/runner/backends.h"
#include "conformance/runner/process.h"
#include "reference/registry/registry.h"

namespace assay::cli {

namespace {

// An entry for an op that this run did not judge is left alone.
void find_stale_entries(const std::vector<KnownFailure>& entries, const BackendSetup& setup,
                        Report& report) {
  for (const KnownFailure& entry : entries) {
    const auto is_judged = [&](const auto& row) {
      return row.first.op == entry.witness.test.op->name && row.second.judged() > 0;
    };
    if (std::ranges::none_of(report.by_type, is_judged)) continue;
    const Verdict verdict = examine_alone(entry.witness, setup);
    if (entry.matches(verdict)) continue;
    report.stale.push_back(
        text(entry.place, ": its witness ",
             verdict.outcome == Outcome::passed ? "passes" : "does not fail in this way", ": ",
             entry.reason));
  }
}

}  // namespace

int run(const RunOptions& options, const SelectOptions& select, const JudgeOptions& judge) {
  const BackendCommand command = backend_command(options.backend, options.mlir_build);
  const SelectedCases cases = select_cases(select);
  Recorder recorder(cases, select, judge);
  RunContext& context = recorder.context();
  context.backend = options.backend;
  context.reproduce = command.reproduce;
  context.folding_release = command.folding_release;
  for (const std::string& binary : command.binaries) context.binaries[binary] = sha256_of(binary);
  if (!options.mlir_build.empty())
    context.replay_flags.insert(context.replay_flags.end(), {"--mlir-build", options.mlir_build});
  if (options.timeout != RunOptions::kDefaultTimeout) {
    context.replay_flags.insert(context.replay_flags.end(), {"--timeout", text(options.timeout)});
  }

  const BackendSetup setup{[&] { return start_process(command.arguments, options.show_stderr); },
                           Seconds(options.timeout), all_ops(), chosen_profile(select)};
  TimeoutBudget budget(options.max_timeouts, context.gate);
  const auto on_start = [&](const Greeting& greeting, const Capabilities& capabilities) {
    context.backend_name = greeting.name.empty() ? options.backend : greeting.name;
    context.declared = capabilities.declared();
    if (context.suite == "exhaustive" && !greeting.sweeps && !greeting.batches)
      warn("the backend has no .digest (see assay/xxh3.h), so every operand is sent to it");
  };
  run_cases(*cases.source, setup, budget, options.jobs,
            {on_start, [&](Verdict& verdict) { recorder.record(verdict); }});
  find_stale_entries(recorder.known_failures(), setup, recorder.report());
  retry_examples_alone(recorder.report(), setup);
  return recorder.finish();
}

}  // namespace assay::cli
