#include <algorithm>
#include <charconv>
#include <random>

#include "conformance/launch/mlir_backends.h"
#include "conformance/link/interrupt.h"
#include "conformance/prove/mlir_file.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/triage.h"
#include "reference/core/spelling.h"
#include "reference/ir/execution.h"
#include "reference/ops/mlir/function/descriptor.h"
#include "reference/registry/registry.h"
#include "reports/record/wording.h"
#include "tools/assay/backend.h"
#include "tools/assay/terminal.h"
#include "vectors/functions/rewrites.h"
#include "vectors/suite/suite.h"

namespace assay::cli {
namespace {

Seconds parse_time(const std::string& time) {
  double number = 0;
  const char* end = time.data() + time.size();
  std::string_view unit(std::from_chars(time.data(), end, number).ptr, end);
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  for (const auto& [name, seconds] :
       {std::pair{"", 1.0}, {"ms", 0.001}, {"s", 1.0}, {"m", 60.0}, {"min", 60.0}, {"h", 3600.0}}) {
    if (same_letters(unit, name) && number > 0 && number * seconds <= 1e8)
      return Seconds(number * seconds);
  }
  throw Error("--time takes a time such as 30s, 10m or 2h, not \"" + time + "\"");
}

std::vector<const OpDescriptor*> ops_of(const SelectOptions& select) {
  std::vector<const OpDescriptor*> named;
  for (const std::string& name : select.ops) named.push_back(&find_op(all_ops(), name));
  std::vector<const OpDescriptor*> ops(all_ops().begin(), all_ops().end());
  std::erase_if(ops, [&](const OpDescriptor* op) {
    return !named.empty() && std::ranges::count(named, op) == 0;
  });
  return ops;
}

// Those that the reference models whole, to be run as they are and mutated.
std::vector<Corpus::Entry> functions_from(const std::string& path, const RunOptions& run) {
  const ir::MlirFile file(path, find_mlir_opt(run.mlir_build));
  if (!file.errors.empty()) throw Error(file.errors.substr(0, file.errors.size() - 1));
  std::vector<Corpus::Entry> entries;
  std::size_t all = 0;
  for (const ir::Split& split : file.splits) {
    for (const auto& [name, function, setting] : split.subjects) {
      ++all;
      if (!has_only_known_ops(function) || why_too_large(function, false)) continue;
      Golden golden = make_golden(mlir::function::case_of(tidied(function)), kDefaultProfile);
      golden.test.id = text(file.name, ":", function.location.line);
      if (std::holds_alternative<RefinedBy>(golden.expected))
        entries.push_back({std::move(golden), ""});
    }
  }
  if (entries.empty())
    throw Error(path + ": has no function made only of ops that the reference models");
  if (entries.size() < all)
    warn(text(path, ": ", all - entries.size(), " of ", counted(all, "function"),
              " are left out, since the reference does not model all of their ops"));
  return entries;
}

}  // namespace

int fuzz(const FuzzOptions& options, const RunOptions& run, const SelectOptions& select,
         const JudgeOptions& judge) {
  std::optional<Seconds> time;
  if (!options.time.empty() || !options.cases)
    time = parse_time(options.time.empty() ? "60s" : options.time);
  const std::vector<const OpDescriptor*> ops = ops_of(select);
  const Profile profile = chosen_profile(select).value_or(kDefaultProfile);
  const std::uint64_t seed =
      options.seed.value_or(judge.shard.empty() ? std::random_device()() : 0);
  const std::shared_ptr<const ModelLayers> model = chosen_model(select, seed);
  ReportBuilder builder({"fuzz", kSuiteVersion, profile.name}, select, judge, model.get());
  RunContext& context = builder.context();
  context.seed = seed;
  context.campaign =
      CampaignRecord{.is_timed = time.has_value(), .corpus = options.corpus, .known = judge.known};
  context.plan["--cases"] = options.cases ? text(*options.cases) : "";
  context.plan["--time"] = time ? text(time->count()) : "";
  Backend backend(run, select, builder);

  std::optional<Corpus> corpus;
  std::vector<Corpus::Entry> replays;
  if (!options.corpus.empty()) {
    builder.protect(options.corpus);
    if (std::error_code has_none;
        std::filesystem::equivalent(options.corpus, judge.report, has_none))
      throw Error(
          options.corpus +
          ": the report's files would be read as cases; give --corpus and --report a folder each");
    replays = corpus.emplace(options.corpus).read(completion_for(select), warn);
  }
  for (const std::string& path : options.from)
    std::ranges::move(functions_from(path, run), std::back_inserter(replays));
  std::erase_if(replays, [&](const Corpus::Entry& entry) {
    return std::ranges::count(ops, entry.golden.test.op) == 0;
  });

  context.campaign->had_a_corpus = !replays.empty();

  const std::optional<BackendSetup> tracer = model ? std::nullopt : backend.tracer();
  builder.start_clock();
  const Campaign campaign{
      .ops = ops,
      .cases = options.cases,
      .time = time,
      .jobs = run.jobs.value_or(backend.command().device.empty() ? usable_cores() : 1),
      .most_timeouts = run.max_timeouts,
      .known = builder.known_failures(),
      .ledger = builder.ledger(),
      .corpus = corpus ? &*corpus : nullptr,
      .replays = std::move(replays),
      .on_start = std::bind_front(&Backend::note_greeting, &backend),
      .on_progress = std::bind_front(&ReportBuilder::show_progress, &builder),
      .on_failure = std::bind_front(&ReportBuilder::list_as_known, &builder),
      .model = model.get(),
      .fails_fast = run.fail_fast,
      .tracer = tracer ? &*tracer : nullptr};
  try {
    const bool is_alive = run_campaign(campaign, backend.setup(), builder.report());
    backend.note_incidents();
    backend.note_lost_shutdown();
    if (is_alive) backend.follow_up(campaign.jobs);
  } catch (const Interrupted&) {
    // Ctrl-C is a usual end of a campaign, and what it found is still wanted. But a shard that was
    // cut short must not pass for a whole one.
    const bool reports = context.shard.count == 1 && builder.report().total.judged() > 0;
    backend.note_incidents();
    if (reports) announce(builder.finish());
    std::fflush(stdout);
    warn(reports ? "interrupted; this is the campaign so far" : "interrupted; there is no report");
    throw;
  }
  if (corpus) save_examples(builder.report(), *corpus);
  return announce(builder.finish());
}

}  // namespace assay::cli
