#include "conformance/runner/run.h"

#include "conformance/cli/recorder.h"
#include "conformance/runner/backends.h"
#include "conformance/runner/process.h"
#include "reference/registry/registry.h"

namespace assay::cli {

int run(const RunOptions& options, const SelectOptions& select, const JudgeOptions& judge) {
  const std::vector<std::string> command = backend_command(options.backend);
  const SelectedCases cases = select_cases(select);
  Recorder recorder(cases, select, judge);
  RunContext& context = recorder.context();
  context.backend = options.backend;
  if (options.timeout != RunOptions::kDefaultTimeout) {
    context.replay_flags.insert(context.replay_flags.end(), {"--timeout", text(options.timeout)});
  }

  const BackendSetup setup{[&] { return start_process(command, options.show_stderr); },
                           Seconds(options.timeout), all_ops(), chosen_profile(select)};
  TimeoutBudget budget(options.max_timeouts, context.gate);
  const auto on_start = [&](const Greeting& greeting, const Capabilities& capabilities) {
    context.backend_name = greeting.name.empty() ? options.backend : greeting.name;
    context.declared = capabilities.declared();
  };
  run_cases(*cases.source, setup, budget, options.jobs,
            {on_start, [&](const Verdict& verdict) { recorder.record(verdict); }});
  retry_examples_alone(recorder.report(), setup);
  return recorder.finish();
}

}  // namespace assay::cli
