#include "reports/render/kernel_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/record/wording.h"

namespace assay {

Words function_table(const Report& report) {
  constexpr std::size_t kLineWidth = 100;
  const bool has_costs = std::ranges::any_of(
      report.by_function, [](const auto& one) { return one.second.cost.peak_stack > 0; });
  Words lines;
  const auto add_row = [&](auto name, auto passed, auto failed, auto rate, auto stack) {
    lines.push_back(fmt::format("  {:<40}{:>9}{:>9}", name, passed, failed) +
                    (has_costs ? fmt::format("{:>26}{:>12}", rate, stack) : ""));
  };
  if (!report.by_function.empty())
    add_row("function", "passed", "failed", "instructions per element", "peak stack");
  for (const auto& [name, function] : report.by_function) {
    const auto& [tally, cost] = function;
    const std::optional<double> rate = cost.instructions_an_element();
    add_row(name, with_commas(tally.passed), with_commas(tally.failed + tally.known),
            rate ? fmt::format("{:.1f}", *rate) : "-",
            cost.peak_stack > 0 ? with_commas(cost.peak_stack) + " B" : "-");
  }
  const Words& absent = report.context.absent;
  if (absent.empty()) return lines;
  lines.insert(lines.end(),
               {"", text("The library lacks ", counted(absent.size(), "function"), ":"), " "});
  for (const std::string& name : absent) {
    if (lines.back().size() + name.size() >= kLineWidth) lines.emplace_back(" ");
    lines.back() += " " + name;
  }
  return lines;
}

Words coverage_lines(const Report& report) {
  constexpr std::size_t kMostShown = 30;
  constexpr std::size_t kLongestSource = 70;
  if (report.coverage.empty()) return {};
  Words lines{text(report.proofs.empty() ? "The cases" : "The shapes", " reached ",
                   sum_of(report.coverage).in_words(), " of the kernel.")};
  Words missed;
  for (const auto& [path, file] : report.coverage) {
    const auto is_unreached = [](const auto& line) { return line.second.runs == 0; };
    if (std::ranges::all_of(file, is_unreached)) {
      missed.push_back(text("  ", path, ": never runs"));
      continue;
    }
    for (const auto& [number, line] : file) {
      if (line.is_whole()) continue;
      missed.push_back(text("  ", path, ":", number, ": ", what_is_missed(line), ": ",
                            line.source.substr(0, kLongestSource)));
    }
  }
  if (missed.size() > kMostShown) {
    missed[kMostShown] = text("  and ", with_commas(missed.size() - kMostShown),
                              " more, which the page of --report DIR shows");
    missed.resize(kMostShown + 1);
  }
  lines.insert(lines.end(), missed.begin(), missed.end());
  return lines;
}

}  // namespace assay
