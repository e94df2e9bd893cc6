#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <list>
#include <utility>

#include "conformance/link/interrupt.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "reports/render/text_report.h"
#include "tools/assay/backend.h"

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

}  // namespace

int compare(const std::vector<std::string>& backends, const std::string& out,
            const SelectOptions& select, const JudgeOptions& judge) {
  if (select.vectors == "-")
    throw Error("compare reads the cases once for each backend, so give a file");
  if (!select.model.empty()) select_cases(select).warn_of_untested_layers();
  const std::filesystem::path folder(out);
  catch_interrupts();
  ReportFolder overview(folder);
  overview.protect(select.vectors);
  std::set<std::string> idle = selection_of(select).terms();
  std::vector<Report> reports;
  std::vector<std::string> folders;
  std::size_t number = 0;
  std::ptrdiff_t unsettled = 0;
  for (const std::string& backend : backends.empty() ? installed_backends() : backends) {
    const std::string name = folder_name(++number, backend);
    Report report =
        run_backend({.backend = backend}, select,
                    {.gate = judge.gate,
                     .report = folder / name,
                     .allows_idle_terms = backends.empty(),
                     .before_report = [&] { withdraw_earlier(overview, folder, name, select); }});
    // One that was not asked for by name may well have other ops.
    std::erase_if(idle, [&](const std::string& term) { return !report.idle.contains(term); });
    if (backends.empty() && report.total.judged() == 0 && !report.has_new_incidents()) {
      print_row(backend, "takes none of the cases");
      continue;
    }
    print_row(backend, verdict_line(report, stdout_takes_colour()));
    // The page leads with those that need a look.
    const std::ptrdiff_t place =
        report.conclusion() == Conclusion::conforms ? std::ssize(reports) : unsettled++;
    reports.insert(reports.begin() + place, std::move(report));
    folders.insert(folders.begin() + place, name);
  }
  if (reports.empty()) throw Error("no backend takes any of the selected cases");
  if (backends.empty() && !idle.empty() && worst_conclusion(reports) != Conclusion::fails)
    throw Error(
        printable(fmt::format("no backend takes a case for {}", fmt::join(idle, ", nor for "))));
  warn_of_each(overview.commit_overview(reports, folders));
  fmt::print("\nSide by side: {}\n", (folder / "index.html").string());
  return exit_status_of(worst_conclusion(reports));
}

}  // namespace assay::cli
