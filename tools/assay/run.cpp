#include "conformance/runner/run.h"
#include "conformance/runner/shutdown_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <variant>

#include "conformance/launch/serial.h"
#include "conformance/link/interrupt.h"
#include "conformance/score/budget.h"
#include "conformance/score/catching.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "tools/assay/backend.h"
#include "tools/assay/terminal.h"

namespace assay::cli {
namespace {

// Each copy of an emulator or a runtime takes much memory.
constexpr int kMostSlowJobs = 8;
constexpr int kMostEndingsTraced = 10;

std::string keep_to_budget(SelectedCases& cases, const RunOptions& options,
                           const BackendSetup& setup, Gate gate) {
  const std::uint64_t bytes = parse_bytes(options.budget);
  TimeoutBudget unused(1, gate);
  const VariantRunner variants(setup, unused);
  auto chosen =
      std::make_unique<BudgetedCases>(std::move(cases.source), bytes, [&](const Golden& golden) {
        throw_if_interrupted();
        return is_worth_its_bytes(golden, gate) ? variants.first().bytes_on_the_link(golden)
                                                : std::nullopt;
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

SelectOptions narrowed(SelectOptions select, const std::string& op_and_type) {
  if (op_and_type.empty()) return select;
  const std::size_t space = op_and_type.find(' ');
  if (space == std::string::npos)
    throw Error("--only takes an op and a type, such as 'tfl.sub i8'");
  select.ops = {op_and_type.substr(0, space)};
  select.types = {op_and_type.substr(space + 1)};
  return select;
}

// A budget is for a slow link, and would have to build them all to choose.
SelectOptions with_chains(SelectOptions select, const RunOptions& options) {
  select.offers_chains = options.budget.empty();
  return select;
}

bool has_an_idle_filter(const SelectedCases& cases) {
  return std::ranges::any_of(cases.selection.globs, [&](const std::string& glob) {
    return cases.idle.contains("--filter " + glob);
  });
}

// Few cases are built: those of a declared type, until one of them would be judged.
int list_ops_and_types(const RunOptions& options, const SelectOptions& select, JudgeOptions judge) {
  judge.report.clear();
  SelectedCases cases = select_cases(with_chains(select, options));
  cases.warn_of_untested_layers();
  ReportBuilder builder(cases.provenance, select, judge, cases.model.get());
  Backend backend(options, select, builder);
  const Gate gate = builder.context().gate;
  TimeoutBudget unused(1, gate);
  const VariantRunner variants(backend.setup(), unused);
  const Capabilities& capabilities = variants.first().capabilities();
  // Each line would pass by itself, though a run of them all is partial.
  if (const Words entries = backend.untestable_entries(capabilities); !entries.empty())
    throw Error("cannot test " + printable(entries.back()));
  std::set<OpType> judged;
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    throw_if_interrupted();
    const OpType subject{std::string(pending->op->name), pending->type};
    if ((judged.contains(subject) && !has_an_idle_filter(cases)) ||
        !capabilities.declares(*pending->op, pending->type))
      continue;
    const Golden golden = pending->build();
    if (gate.holds(golden.level) && !std::holds_alternative<Unspecified>(golden.expected) &&
        capabilities.admits(golden.test)) {
      judged.insert(subject);
      cases.note_use(golden);
    }
  }
  if (judged.empty()) throw Error(builder.context().backend + " takes none of the selected cases");
  cases.refuse_idle_terms();
  for (const auto& [op, type] : judged) fmt::print("{} {}\n", op, type);
  return 0;
}

int usual_jobs(const BackendCommand& command) {
  if (!command.is_ours) return 1;
  return command.is_slow ? std::min(usable_cores(), kMostSlowJobs) : usable_cores();
}

using Incidents = std::map<std::string, Incident>;

// The backend ended badly, though it ends well if it runs nothing. So some cases are to blame.
bool is_worth_tracing(Backend& backend, const Report& report, const SelectOptions& select) {
  return report.has_new_incidents() && select.can_be_read_again() && backend.idles_cleanly();
}

// With `to_trace`, the backend is shut down after each batch, to find the cases behind them. A run
// that should be repeated in that way gives its incidents, and no report.
std::variant<Report, Incidents> attempt(const RunOptions& options, const SelectOptions& select,
                                        const JudgeOptions& judge, const Incidents& to_trace) {
  const bool is_first = to_trace.empty();
  SelectedCases cases = is_first ? select_cases(select) : select_cases_again(select);
  ReportBuilder builder(cases.provenance, select, judge, cases.model.get());
  Backend backend(options, select, builder);
  const BackendSetup& setup = backend.setup();
  RunContext& context = builder.context();
  builder.start_clock();
  if (!options.budget.empty()) {
    context.budget = keep_to_budget(cases, options, setup, context.gate);
    if (is_first) fmt::print("{}\n", context.budget);
    std::fflush(stdout);
  }
  if (context.shard.count > 1) {
    context.plan["--budget"] = options.budget;
    context.plan["the vectors' SHA-256"] = sha256_of_vectors(select.vectors);
    cases.source = std::make_unique<ShardedCases>(std::move(cases.source), context.shard);
  }
  TimeoutBudget budget(options.max_timeouts, context.gate);
  const auto on_start = [&](const Greeting& greeting, const Capabilities& capabilities) {
    backend.note_greeting(greeting, capabilities);
    if (is_first && context.suite == "exhaustive" && !greeting.sweeps && !greeting.batches)
      warn("the backend has no .digest (see assay/xxh3.h), so every operand is sent to it");
  };
  const int jobs = usual_jobs(backend.command());
  setup.lives->endings_to_trace = is_first ? 0 : kMostEndingsTraced;
  std::set<std::string> broken;
  const auto has_failed_fast = [&] {
    return options.fail_fast && builder.report().total.failed > 0;
  };
  const auto on_verdict = [&](Verdict& verdict) {
    if (has_failed_fast()) return;
    if (verdict.outcome == Outcome::not_run ||
        (verdict.evidence && is_breakdown(verdict.evidence->failure.kind)))
      broken.insert(verdict.id);
    builder.record(verdict, cases.source->share_done());
  };
  run_cases(*cases.source, setup, budget, is_first ? options.jobs.value_or(jobs) : 1,
            {on_start, on_verdict, has_failed_fast});
  throw_if_interrupted();
  if (has_failed_fast()) builder.note_early_end();
  if (select.can_be_read_again() && options.budget.empty() && backend.take_lost_shutdown()) {
    ShardedCases again(select_cases_again(select).source, context.shard);
    repeat_for_the_shutdown(again, broken, setup, budget, options.jobs.value_or(jobs));
  }
  backend.note_incidents();
  backend.note_lost_shutdown();
  if (is_first && is_worth_tracing(backend, builder.report(), select))
    return builder.report().incidents;
  for (const auto& [cause, incident] : to_trace)
    builder.record_incident(cause, incident.last_words);
  if (!budget.is_backend_lost) backend.follow_up(options.jobs.value_or(jobs));
  throw_if_interrupted();
  return builder.finish();
}

}  // namespace

Report run_backend(const RunOptions& options, const SelectOptions& select,
                   const JudgeOptions& judge) {
  const SelectOptions all = with_chains(select, options);
  std::variant<Report, Incidents> outcome = attempt(options, all, judge, {});
  if (const auto* incidents = std::get_if<Incidents>(&outcome))
    return std::get<Report>(attempt(options, all, judge, *incidents));
  return std::get<Report>(std::move(outcome));
}

int run(const RunOptions& options, const SelectOptions& select, const JudgeOptions& judge) {
  if (options.only_list) return list_ops_and_types(options, select, judge);
  JudgeOptions own = judge;
  own.allows_idle_terms = !options.only.empty();  // --list has held the filters against all lines
  return announce(run_backend(options, narrowed(select, options.only), own));
}

}  // namespace assay::cli
