#include "conformance/score/score.h"
#include "conformance/starter/c_arrays.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "tools/assay/budget.h"
#include "tools/assay/terminal.h"

namespace assay::cli {
namespace {

std::string share_of(std::size_t caught, std::size_t all, std::string_view noun = "fault") {
  // Rounded down, so that a miss never shows as 100%.
  return fmt::format("{} of {} ({}.{}%)", with_commas(caught), counted(all, noun),
                     100 * caught / all, 1000 * caught / all % 10);
}

void print_lines(const Score& score) {
  for (const Score::Entry& entry : score.entries()) {
    JsonWriter out;
    out.begin_object().member("fault", entry.fault->name).member("op", entry.fault->op->name);
    out.member("caught", entry.cases > 0).member("cases", entry.cases);
    if (entry.cases > 0) out.member("smallest", entry.smallest).member("size", entry.size);
    fmt::print("{}", out.end_object().line());
  }
}

void print_coverage(const Score& score) {
  if (score.coverage().empty()) return;
  fmt::print("\nCombinations of three factors that {} cases meet:\n", Crossing::kTimes);
  Coverage::Share total;
  for (const auto& [op, own] : score.coverage()) {
    const auto [met, all] = own.second.share(*own.first);
    fmt::print("  {:<22} {}\n", op, share_of(met, all, "combination"));
    total = {total.met + met, total.all + all};
  }
  fmt::print("\nCOVERAGE: {}", share_of(total.met, total.all, "combination"));
}

void print_table(const Score& score, std::size_t caught) {
  std::map<std::string_view, std::pair<std::size_t, std::size_t>> ops;
  std::string missed;
  for (const Score::Entry& entry : score.entries()) {
    auto& [own_caught, all] = ops[entry.fault->op->name];
    ++all;
    own_caught += entry.cases > 0 ? 1 : 0;
    if (entry.cases == 0)
      missed += fmt::format("  {:<43} {}\n", entry.fault->name, entry.fault->summary);
  }
  for (const auto& [op, counts] : ops)
    fmt::print("  {:<22} {}\n", op, share_of(counts.first, counts.second));
  if (!missed.empty()) fmt::print("\nMissed (each runs as --backend fault:NAME):\n{}", missed);
  print_coverage(score);
  fmt::print("\nSCORE: {} caught by {}\n", share_of(caught, score.entries().size()),
             counted(score.cases(), "case"));
}

}  // namespace

int score(const ScoreOptions& options, const SelectOptions& select) {
  SelectedCases cases = select_cases(select);
  cases.warn_of_untested_layers();
  Limits limits(options.limits);
  if (!options.budget.empty())
    keep_to_budget(cases, {.format = "c", .budget = options.budget}, *c_exporter(), limits);
  Score score({}, options.budget.empty());
  Progress progress;
  while (const std::optional<PendingCase> pending = cases.source->next()) {
    const Golden golden = pending->build();
    const auto scored = score.cases();
    if (limits.admit(golden.test)) score.add(golden);
    if (score.cases() > scored) cases.note_use(golden);
    progress.update(cases.source->share_done(), score.cases());
  }
  progress.clear();
  if (score.sweeps_left_out() > 0)
    warn(counted(score.sweeps_left_out(), "sweep") + " left out, as too long to score");
  if (score.entries().empty()) throw Error("no case that gates was selected");
  cases.refuse_idle_terms();
  const auto caught = static_cast<std::size_t>(std::ranges::count_if(
      score.entries(), [](const Score::Entry& entry) { return entry.cases > 0; }));
  if (options.json) {
    print_lines(score);
  } else {
    print_table(score, caught);
  }
  const auto all = static_cast<double>(score.entries().size());
  return 100 * static_cast<double>(caught) >= options.at_least * all ? 0 : 1;
}

}  // namespace assay::cli
