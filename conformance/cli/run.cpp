#include "conformance/runner/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "conformance/cli/recorder.h"
#include "conformance/runner/backends.h"
#include "conformance/runner/interrupt.h"
#include "conformance/runner/panel.h"
#include "conformance/runner/process.h"
#include "conformance/runner/serial.h"
#include "reference/registry/registry.h"
#include "reports/wording.h"
#include "vectors/suite/budget.h"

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

std::vector<BackendSetup::Variant> variants_of(const BackendCommand& command,
                                               const RunOptions& options) {
  if (!command.device.empty()) {
    if (options.jobs > 1) throw Error("a serial line takes one job");
    const SerialOptions serial{command.device, options.baud.value_or(SerialOptions::kDefaultBaud),
                               options.reset_command};
    return {{[serial] { return open_serial(serial); }}};
  }
  if (options.baud || !options.reset_command.empty())
    throw Error("--baud and --reset-command are for serial:DEVICE");
  std::vector<BackendSetup::Variant> variants;
  variants.reserve(command.launches.size());
  for (const BackendCommand::Launch& launch : command.launches)
    variants.push_back(
        {[&] { return start_process(launch.arguments, options.show_stderr); }, launch.label});
  return variants;
}

int usual_jobs() {
  return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
}

std::vector<std::string> replay_flags_of(const RunOptions& options) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) flags.insert(flags.end(), {flag, value});
  };
  add("--mlir-build", options.mlir_build);
  add("--timeout", options.timeout == RunOptions::kDefaultTimeout ? "" : text(options.timeout));
  add("--baud", options.baud ? text(*options.baud) : "");
  add("--reset-command", options.reset_command);
  return flags;
}

// Only cases that the backend takes and that gate are worth their bytes.
std::string keep_to_budget(SelectedCases& cases, const RunOptions& options,
                           const BackendSetup& setup, Gate gate) {
  const std::uint64_t bytes = parse_bytes(options.budget);
  TimeoutBudget unused(1, gate);
  const Panel panel(setup, unused);
  auto chosen =
      std::make_unique<BudgetedCases>(std::move(cases.source), bytes, [&](const Golden& golden) {
        throw_if_interrupted();
        return gate.holds(golden.level) ? panel.first().bytes_on_the_link(golden) : std::nullopt;
      });
  const int baud = options.baud.value_or(SerialOptions::kDefaultBaud);
  const std::string plan =
      fmt::format("--budget chose {} of {}: {}, which take about {:.0f} s at {} baud",
                  with_commas(chosen->size()), counted(chosen->candidates(), "case"),
                  counted(chosen->spent(), "byte"),
                  std::ceil(static_cast<double>(chosen->spent()) / bytes_a_second(baud)), baud);
  cases.source = std::move(chosen);
  return plan;
}

}  // namespace

int run(const RunOptions& options, const SelectOptions& select, const JudgeOptions& judge) {
  SelectedCases cases = select_cases(select);
  Recorder recorder(cases, select, judge);
  const BackendCommand command = backend_command(options.backend, options.mlir_build);
  RunContext& context = recorder.context();
  context.backend = options.backend;
  context.reproduce = command.reproduce;
  context.folding_release = command.folding_release;
  for (const std::string& binary : command.binaries) context.binaries[binary] = sha256_of(binary);
  std::ranges::copy(replay_flags_of(options), std::back_inserter(context.replay_flags));

  const BackendSetup setup{variants_of(command, options), Seconds(options.timeout), all_ops(),
                           chosen_profile(select), !select.profile.empty()};
  recorder.start_clock();
  if (!options.budget.empty()) {
    context.budget = keep_to_budget(cases, options, setup, context.gate);
    fmt::print("{}\n", context.budget);
    std::fflush(stdout);
  }
  TimeoutBudget budget(options.max_timeouts, context.gate);
  const auto on_start = [&](const Greeting& greeting, const Capabilities& capabilities) {
    const bool has_one_name = !greeting.name.empty() && setup.variants.size() == 1;
    context.backend_name = has_one_name ? greeting.name : options.backend;
    context.declared = capabilities.declared();
    if (context.suite == "exhaustive" && !greeting.sweeps && !greeting.batches)
      warn("the backend has no .digest (see assay/xxh3.h), so every operand is sent to it");
  };
  run_cases(*cases.source, setup, budget, options.jobs.value_or(command.is_slow ? usual_jobs() : 1),
            {on_start, [&](Verdict& verdict) { recorder.record(verdict); }});
  if (!budget.is_backend_lost) {
    find_stale_entries(recorder.known_failures(), setup, recorder.report());
    retry_examples_alone(recorder.report(), setup);
  }
  return recorder.finish();
}

}  // namespace assay::cli
