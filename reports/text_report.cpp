#include "reports/text_report.h"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <sstream>

#include "reports/wording.h"

namespace assay {
namespace {

constexpr std::size_t kMostGroups = 12;
constexpr std::size_t kMostListed = 6;

using Counts = std::vector<std::pair<std::string, std::uint64_t>>;

Counts commonest_first(const std::map<std::string, std::uint64_t>& counts) {
  Counts sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater{}, &Counts::value_type::second);
  return sorted;
}

class TextReport {
 public:
  TextReport(const Report& report, bool colour) : report_(report), colour_(colour) {}

  std::string render() && {
    heading();
    table();
    costs();
    listing("Of the cases judged:", report_.notes);
    unsupported();
    apart();
    listing("Known failures:", report_.excuses);
    fixed();
    failures();
    verdict();
    return std::move(text_);
  }

 private:
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += printable(fmt::format(format, std::forward<Args>(args)...)) + '\n';
  }

  void label(std::string_view word, fmt::terminal_color colour) {
    text_ += '\n';
    text_ +=
        colour_ ? fmt::format(fg(colour) | fmt::emphasis::bold, "{}", word) : std::string(word);
  }

  void heading() {
    const RunContext& context = report_.context;
    line("{} on {}, profile {}", context.backend_name,
         context.vectors.empty() ? "suite " + context.suite : context.vectors, context.profile);
  }

  void table() {
    struct Row {
      Tally tally;
      std::vector<std::string> types;
    };
    std::map<std::string, Row> rows;
    for (const auto& [subject, tally] : report_.by_type) {
      Row& row = rows[subject.op];
      row.tally.passed += tally.passed;
      row.tally.failed += tally.failed + tally.known;
      row.tally.unsupported += tally.unsupported;
      if (tally.judged() > 0) row.types.push_back(subject.type);
    }
    std::erase_if(rows, [](const auto& entry) { return entry.second.types.empty(); });
    if (rows.empty()) return;
    line("");
    line("  {:<22}{:>9}{:>9}{:>13}  types judged", "op", "passed", "failed", "unsupported");
    for (const auto& [op, row] : rows) {
      std::string types = fmt::format("{}", fmt::join(row.types, " "));
      if (row.types.size() > kMostListed) types = counted(row.types.size(), "type");
      line("  {:<22}{:>9}{:>9}{:>13}  {}", op, with_commas(row.tally.passed),
           with_commas(row.tally.failed), with_commas(row.tally.unsupported), types);
    }
  }

  // An op with many types, such as one that only copies, gets a line for each size of element.
  void costs() {
    if (report_.costs.empty()) return;
    line("");
    line("  {:<30}{:>24}{:>12}", "kernel", "instructions an element", "peak stack");
    for (const auto& [subject, cost] : report_.costs) {
      const auto is_same_op = [&, &op = subject.op](const auto& entry) {
        return entry.first.op == op;
      };
      const bool is_crowded =
          std::ranges::count_if(report_.costs, is_same_op) > std::ptrdiff_t{kMostListed};
      if (is_crowded && subject.type != "i8" && subject.type != "i16" && subject.type != "i32")
        continue;
      const std::optional<double> rate = cost.instructions_an_element();
      line("  {:<30}{:>24}{:>12}", subject.op + " " + subject.type,
           rate ? fmt::format("{:.1f}", *rate) : "-",
           cost.peak_stack > 0 ? with_commas(cost.peak_stack) + " B" : "-");
    }
  }

  void listing(std::string_view title, const std::map<std::string, std::uint64_t>& counts) {
    constexpr std::size_t kMostLines = 12;
    if (counts.empty()) return;
    line("");
    line("{}", title);
    const Counts sorted = commonest_first(counts);
    for (std::size_t i = 0; i < std::min(sorted.size(), kMostLines); ++i)
      line("  {:>7}  {}", with_commas(sorted[i].second), sorted[i].first);
    if (sorted.size() > kMostLines) line("  and {} more", sorted.size() - kMostLines);
  }

  void unsupported() {
    if (report_.why_unsupported.empty()) return;
    listing("Unsupported, so not judged:", report_.why_unsupported);
    for (const std::string& entry : report_.context.declared) line("  declared: {}", entry);
  }

  void fixed() {
    std::map<std::string, std::uint64_t> causes;
    for (const FailureNote& note : report_.fixed) ++causes[note.cause];
    listing("Fixed since the baseline:", causes);
  }

  void apart() {
    if (report_.apart.empty() && report_.unspecified == 0) return;
    line("");
    line("Reported apart (--gate LEVEL makes a level count):");
    for (const auto& [level, tally] : report_.apart) {
      std::vector<std::string> parts;
      if (tally.judged() > 0) {
        parts.push_back(fmt::format("{} of {} {}", with_commas(tally.passed),
                                    counted(tally.judged(), "case"),
                                    level == Level::invalid ? "rejected" : "as expected"));
      }
      if (const auto left = tally.unsupported + tally.not_run; left > 0)
        parts.push_back(counted(left, "case") + " not run");
      line("  {}: {}", name_of(level), fmt::join(parts, "; "));
    }
    if (report_.unspecified > 0)
      line("  unspecified: {} not run", counted(report_.unspecified, "case"));
  }

  void failures() {
    std::vector<const FailureGroup*> gating;
    for (const auto& [key, group] : report_.groups) {
      if (!group.apart) gating.push_back(&group);
    }
    std::ranges::stable_sort(gating, std::greater{}, &FailureGroup::cases);
    for (std::size_t i = 0; i < std::min(gating.size(), kMostGroups); ++i) failure(*gating[i]);
    if (gating.size() > kMostGroups) {
      line("");
      line("{} not shown; --report DIR lists them all.",
           counted(gating.size() - kMostGroups, "smaller group"));
    }
    for (const std::string& entry : report_.stale) {
      label("FAIL", fmt::terminal_color::red);
      line(" stale known failure {}", entry);
    }
    for (const Requirement& least : report_.unmet()) {
      label("FAIL", fmt::terminal_color::red);
      line(" {} {}: {} judged, but {} required", least.subject.op, least.subject.type,
           counted(report_.judged(least.subject), "case"), with_commas(least.cases));
    }
  }

  void failure(const FailureGroup& group) {
    const FailureGroup::Example& example = group.smallest;
    label("FAIL", fmt::terminal_color::red);
    line(" {} {}: {} of {}, {}", group.subject.op, group.subject.type, with_commas(group.cases),
         counted(report_.judged(group.subject), "case"), headline(group));
    line("  smallest: {}", example.operands);
    if (!example.detail.empty()) line("            {}", example.detail);
    std::istringstream printed(example.backend_output);
    for (std::string one; std::getline(printed, one);) line("  stderr:   {}", one);
    if (example.passes_alone)
      line("  note:     it passes alone, so an earlier case left something behind");
    for (const std::string& match : group.matches) line("  every wrong lane matches {}", match);
    families(group);
    if (const std::string replay = replay_command(report_.context, example); !replay.empty()) {
      line("  replay:   {}", replay);
    }
    if (!example.reproducer.empty() && !report_.context.reproduce.empty()) {
      line("  alone:    {} {}", report_.context.reproduce, shell_quoted(example.reproducer));
    }
    line("  explain:  {}", explain_command(report_.context, example));
  }

  void families(const FailureGroup& group) {
    constexpr std::size_t kMostFamilies = 4;
    std::vector<std::string> parts;
    for (const auto& [family, cases] : commonest_first(group.families)) {
      parts.push_back(fmt::format("{} ({})", family, with_commas(cases)));
    }
    if (parts.size() > kMostFamilies) {
      parts[kMostFamilies] = fmt::format("{} more", parts.size() - kMostFamilies);
      parts.resize(kMostFamilies + 1);
    }
    if (!parts.empty()) line("  families: {}", fmt::join(parts, ", "));
  }

  void verdict() {
    const Tally& total = report_.total;
    const std::string rest = fmt::format(
        "{}{}{} ({:.1f} s)", total.known > 0 ? "; " + counted(total.known, "known failure") : "",
        total.unsupported > 0 ? fmt::format("; {} unsupported", with_commas(total.unsupported))
                              : "",
        total.not_run > 0 ? fmt::format("; {} not run after timeouts", with_commas(total.not_run))
                          : "",
        report_.seconds);
    switch (report_.conclusion()) {
      case Conclusion::conforms:
        label("PASS", fmt::terminal_color::green);
        line(": {}{}, all exact{}", counted(total.passed, "case"),
             total.lanes > 0 ? " and " + counted(total.lanes, "value") : "", rest);
        break;
      case Conclusion::fails:
        label("FAIL", fmt::terminal_color::red);
        line(": {} of {} failed{}{}{}", with_commas(total.failed), counted(total.judged(), "case"),
             report_.stale.empty() ? "" : "; a known failure is stale",
             report_.unmet().empty() ? "" : "; fewer were judged than --require asks", rest);
        break;
      case Conclusion::unknown:
        label("UNKNOWN", fmt::terminal_color::yellow);
        line(": {} of {} neither proved nor refuted{}", with_commas(total.failed),
             counted(total.judged(), "case"), rest);
        break;
      case Conclusion::nothing_checked:
        label("NOTHING CHECKED", fmt::terminal_color::yellow);
        line(": {}", why_nothing_was_checked());
    }
  }

  std::string_view why_nothing_was_checked() const {
    if (report_.total.unsupported > 0) return "every gating case is unsupported";
    if (!report_.apart.empty()) return "the cases are disputed or invalid; see --gate";
    return report_.unspecified > 0 ? "the cases are unspecified" : "no case was selected";
  }

  const Report& report_;
  bool colour_;
  std::string text_;
};

}  // namespace

std::string to_text(const Report& report, bool colour) {
  return TextReport(report, colour).render();
}

}  // namespace assay
