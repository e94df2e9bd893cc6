#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <list>
#include <utility>

#include "conformance/launch/cached_build.h"
#include "conformance/link/interrupt.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "reports/render/text_report.h"
#include "tools/assay/backend.h"
#include "tools/assay/terminal.h"

namespace assay::cli {
namespace {

void print_row(const std::string& backend, const std::string& outcome) {
  fmt::print("{:<18} {}\n", printable(backend), outcome);
  std::fflush(stdout);
}

std::vector<std::string> installed_backends() {
  std::vector<std::string> names;
  for (const BackendListing& backend : list_backends()) {
    if (backend.needs_a_pass) continue;
    if (backend.missing.empty()) {
      names.push_back(backend.name);
    } else {
      print_row(backend.name, "missing: " + backend.missing);
    }
  }
  return names;
}

// The earlier comparison goes before the first report of this one comes, so that an interrupted
// one leaves no verdicts of two runs.
void withdraw_earlier(ReportFolder& overview, const std::filesystem::path& folder,
                      const std::string& in_use, const SelectOptions& select) {
  std::list<ReportFolder> earlier;
  for (const std::string& name : folders_under_overview(folder)) {
    if (name != in_use) earlier.emplace_back(folder / name).protect(select.vectors);
  }
  overview.withdraw();
  std::ranges::for_each(earlier, &ReportFolder::withdraw);
}

void announce_builds(Words backends) {
  std::erase_if(backends, std::not_fn(is_built_on_demand));
  if (backends.empty()) return;
  fmt::print("assay compiles these when it first runs them, and keeps them in {}: {}\n",
             printable(cache_folder().string()),
             printable(fmt::format("{}", fmt::join(backends, ", "))));
  std::fflush(stdout);
}

// Its verdict is that nothing was checked, so a page that lacks a backend never shows a pass.
Report report_of_no_run(const std::string& backend, const std::string& folder,
                        const SelectOptions& select) {
  ReportBuilder builder(select_cases_again(select).provenance, select,
                        {.report = folder, .allows_idle_terms = true}, nullptr);
  builder.context().backend = builder.context().backend_name = backend;
  builder.report().idle.clear();
  builder.context().unchecked.emplace_back("anything, since the comparison was interrupted");
  return builder.finish();
}

// The page leads with the backends that need a look.
class Columns {
 public:
  void add(Report report, const std::string& folder) {
    const std::ptrdiff_t place =
        report.conclusion() == Conclusion::conforms ? std::ssize(reports) : unsettled_++;
    reports.insert(reports.begin() + place, std::move(report));
    folders_.insert(folders_.begin() + place, folder);
  }

  void publish(ReportFolder& overview, const std::filesystem::path& folder) const {
    warn_of_each(overview.commit_overview(reports, folders_));
    fmt::print("\nSide by side: {}\n", (folder / "index.html").string());
    std::fflush(stdout);
  }

  std::vector<Report> reports;

 private:
  Words folders_;
  std::ptrdiff_t unsettled_ = 0;
};

}  // namespace

int compare(const std::vector<std::string>& backends, const std::string& out,
            std::optional<int> jobs, const SelectOptions& select, const JudgeOptions& judge) {
  if (select.vectors == "-")
    throw Error("compare reads the cases once for each backend, so give a file");
  if (!select.model.empty()) select_cases(select).warn_of_untested_layers();
  const std::filesystem::path folder(out);
  catch_interrupts();
  ReportFolder overview(folder);
  overview.protect(select.vectors);
  const Words all = backends.empty() ? installed_backends() : backends;
  announce_builds(all);
  std::set<std::string> idle = selection_of(select).terms();
  Columns columns;
  const auto name_at = [&](std::size_t i) { return folder_name(i + 1, all[i]); };
  std::size_t next = 0;
  try {
    for (; next < all.size(); ++next) {
      const std::string name = name_at(next);
      Report report =
          run_backend({.backend = all[next], .jobs = jobs}, select,
                      {.gate = judge.gate,
                       .report = folder / name,
                       .allows_idle_terms = backends.empty(),
                       .before_report = [&] { withdraw_earlier(overview, folder, name, select); }});
      // One that was not asked for by name may well have other ops.
      std::erase_if(idle, [&](const std::string& term) { return !report.idle.contains(term); });
      if (backends.empty() && report.total.judged() == 0 && !report.has_new_incidents()) {
        print_row(all[next], "takes none of the cases");
        continue;
      }
      print_row(all[next], verdict_line(report, stdout_takes_colour()));
      columns.add(std::move(report), name);
    }
  } catch (const Interrupted&) {
    if (columns.reports.empty()) throw;
    for (; next < all.size(); ++next)
      columns.add(report_of_no_run(all[next], folder / name_at(next), select), name_at(next));
    columns.publish(overview, folder);
    throw;
  }
  if (columns.reports.empty()) throw Error("no backend takes any of the selected cases");
  const Conclusion worst = worst_conclusion(columns.reports);
  if (backends.empty() && !idle.empty() && worst != Conclusion::fails)
    throw Error(
        printable(fmt::format("no backend takes a case for {}", fmt::join(idle, ", nor for "))));
  columns.publish(overview, folder);
  return exit_status_of(worst);
}

}  // namespace assay::cli
