#include "reports/render/text_report.h"

#include <fmt/color.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <sstream>

#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "reports/render/group_text.h"
#include "reports/render/kernel_text.h"
#include "reports/render/proof_text.h"
#include "reports/render/replay_commands.h"

namespace assay {
namespace {

constexpr std::size_t kMostGroups = 12;
constexpr std::size_t kMostListed = 6;

constexpr std::size_t kMostTitles = 24;

// One message for two types of an op is one cause. Wrong values may have one for each.
bool is_alike(const Report::Group& one, const Report::Group& other) {
  GroupKey key = other.first;
  key.subject.type = one.first.subject.type;
  return key == one.first && key.kind == FailureKind::error;
}

bool is_of_an_undeclared_op(const Counts::value_type& why) {
  return why.first.ends_with(text(": ", kOpNotDeclared));
}

std::uint64_t unsupported_of_declared_types(const Report& report) {
  std::uint64_t cases = report.total.unsupported;
  for (const auto& why : report.why_unsupported) {
    if (is_of_an_undeclared_op(why) || why.first.ends_with(text(": ", kTypeNotDeclared)))
      cases -= why.second;
  }
  return cases;
}

class TextReport {
 public:
  TextReport(const Report& report, bool colour) : report_(report), colour_(colour) {}

  std::string render() && {
    heading();
    if (!report_.proofs.empty()) return std::move(*this).render_proofs();
    table();
    layers();
    costs();
    paragraph(function_table(report_));
    listing("Of the cases judged:", report_.notes);
    unsupported();
    apart();
    listing("Known failures:", report_.excuses);
    fixed();
    campaign();
    paragraph(coverage_lines(report_));
    failures();
    verdict();
    return std::move(text_);
  }

 private:
  std::string render_proofs() && {
    paragraph(proof_table(report_));
    paragraph(proof_claim(report_));
    paragraph(coverage_lines(report_));
    for (const FindingBlock& block : finding_blocks(report_)) {
      label(block.refutes ? "REFUTED" : "UNKNOWN",
            block.refutes ? fmt::terminal_color::red : fmt::terminal_color::yellow);
      line(" {}", block.title);
      for (const std::string& one : block.lines) line("  {}", one);
    }
    failures();
    proof_verdict();
    return std::move(text_);
  }

  void proof_verdict() {
    const Conclusion conclusion = report_.conclusion();
    if (conclusion == Conclusion::conforms) {
      label("PROVED", fmt::terminal_color::green);
    } else if (conclusion == Conclusion::fails) {
      label("REFUTED", fmt::terminal_color::red);
    } else {
      label(conclusion == Conclusion::nothing_checked ? "NOTHING CHECKED" : "UNKNOWN",
            fmt::terminal_color::yellow);
    }
    const std::string why = why_no_pass(report_);
    const Words unchecked = what_is_not_checked(report_);
    line(": {}{}{}{} ({:.1f} s)", why, why.empty() ? "" : "; ", proof_summary(report_),
         unchecked.empty() ? "" : fmt::format("; not checked: {}", fmt::join(unchecked, ", ")),
         report_.seconds);
  }

  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += printable(fmt::format(format, std::forward<Args>(args)...)) + '\n';
  }

  void label(std::string_view word, fmt::terminal_color colour) {
    text_ += '\n';
    text_ +=
        colour_ ? fmt::format(fg(colour) | fmt::emphasis::bold, "{}", word) : std::string(word);
  }

  void paragraph(const Words& lines) {
    if (!lines.empty()) line("");
    for (const std::string& one : lines) line("{}", one);
  }

  void heading() {
    const RunContext& context = report_.context;
    line("{} on {}, profile {}", context.backend_name, what_ran(context), context.profile);
  }

  void campaign() {
    if (!report_.context.campaign) return;
    const CampaignRecord& record = *report_.context.campaign;
    line("");
    if (!report_.context.model) {
      line("Reached {} of the reference's {} rules and branches.",
           record.branches - record.unreached.size(), record.branches);
    }
    if (record.guided)
      line("The kernel's own branches led to {}.", counted(*record.guided, "further case"));
    if (!record.corpus.empty())
      line("Corpus {}: {} replayed, {} added.", record.corpus, with_commas(record.replayed),
           with_commas(record.saved));
    if (const std::string repeat = repeat_command(report_.context); !repeat.empty())
      line("Repeat: {}", repeat);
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
    std::size_t width = 22;
    for (const auto& [op, row] : rows) width = std::max(width, op.size());
    line("  {:<{}}{:>9}{:>9}{:>13}  types judged", "op", width, "passed", "failed", "unsupported");
    for (const auto& [op, row] : rows) {
      std::string types = fmt::format("{}", fmt::join(row.types, " "));
      if (row.types.size() > kMostListed) types = counted(row.types.size(), "type");
      line("  {:<{}}{:>9}{:>9}{:>13}  {}", op, width, with_commas(row.tally.passed),
           with_commas(row.tally.failed), with_commas(row.tally.unsupported), types);
    }
  }

  void layers() {
    if (!report_.context.model) return;
    line("");
    std::size_t width = 23;
    for (const LayerRecord& layer : report_.layers) {
      if (layer.summary.op.starts_with("tfl.")) width = std::max(width, layer.summary.op.size());
    }
    line("  {:>5}  {:<{}} {:<22} {}", "layer", "op", width, "output", "cases");
    Counts idle;
    for (std::size_t number = 0; number < report_.layers.size(); ++number) {
      const LayerSummary& layer = report_.layers[number].summary;
      const LayerOutcome outcome = outcome_of(report_.layers[number]);
      if (outcome.kind == LayerOutcome::Kind::unselected) {
        ++idle[report_.layers[number].is_selected ? "of which no case was run" : "not selected"];
      } else {
        line("  {:>5}  {:<{}} {:<22} {}", number, printable(layer.op), width,
             printable(layer.output), outcome.words);
      }
    }
    for (const auto& [why, layers] : idle) line("  and {} {}", counted(layers, "layer"), why);
    paragraph(layer_remarks(report_));
  }

  // An op with many types, such as one that only copies, gets a line for each size of element.
  void costs() {
    if (report_.costs.empty()) return;
    line("");
    line("  {:<30}{:>24}{:>12}", "kernel", "instructions per element", "peak stack");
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

  void listing(std::string_view title, const Counts& counts) {
    constexpr std::size_t kMostLines = 12;
    if (counts.empty()) return;
    line("");
    line("{}", title);
    const Ranking sorted = commonest_first(counts);
    for (std::size_t i = 0; i < std::min(sorted.size(), kMostLines); ++i)
      line("  {:>7}  {}", with_commas(sorted[i].second), sorted[i].first);
    if (sorted.size() > kMostLines) line("  and {} more", sorted.size() - kMostLines);
  }

  void unsupported() {
    if (report_.why_unsupported.empty()) return;
    Counts of_declared_ops = report_.why_unsupported;
    const std::size_t others = std::erase_if(of_declared_ops, is_of_an_undeclared_op);
    listing("Unsupported, so not judged:", of_declared_ops);
    Words entries;
    for (const std::string& entry : report_.context.declared) {
      // An entry that names no op of ours is an error's text, and has no list of types.
      const std::string op = entry.substr(0, entry.find(" ("));
      const auto is_about_it = [&](const auto& why) { return why.first.starts_with(op + ":"); };
      if (op == entry || report_.total.judged() == 0 ||
          std::ranges::any_of(report_.why_unsupported, is_about_it))
        entries.push_back(entry);
    }
    // Those of a library or a runtime would bury the verdict. The report's files have them.
    if (entries.size() > 2 * kMostListed && report_.total.judged() > 0) entries.clear();
    for (const std::string& entry : entries) line("  declared: {}", entry);
    if (others == 0) return;
    line("");
    line("Left out: {} that the backend does not declare.", counted(others, "op"));
  }

  void fixed() {
    Counts causes;
    for (const FailureNote& note : report_.fixed) ++causes[note.cause];
    listing("Fixed since the baseline:", causes);
  }

  void patterns_at(Level level) {
    Counts patterns;
    for (const auto& [key, group] : report_.groups) {
      if (key.apart == level && !key.pattern.empty()) count(patterns, key.pattern, group.cases);
    }
    for (const auto& [pattern, cases] : patterns)
      line("    {} of pattern {}", counted(cases, "failure"), pattern);
  }

  void apart() {
    if (report_.apart.empty() && report_.unspecified == 0) return;
    line("");
    line("Not counted in the verdict (add --gate LEVEL to count a level):");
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
      patterns_at(level);
    }
    if (report_.unspecified > 0)
      line("  unspecified: {} not run", counted(report_.unspecified, "case"));
  }

  void failures() {
    std::vector<const Report::Group*> shown;
    std::vector<const Report::Group*> rest;
    for (const Report::Group* entry : report_.gating_groups()) {
      const auto repeats = [&](const Report::Group* one) { return is_alike(*one, *entry); };
      const bool is_news = shown.size() < kMostGroups && std::ranges::none_of(shown, repeats);
      (is_news ? shown : rest).push_back(entry);
    }
    for (const Report::Group* entry : shown) failure(*entry);
    if (!rest.empty()) {
      line("");
      line("{}; --report DIR shows each in full:", counted(rest.size(), "more group"));
    }
    for (std::size_t i = 0; i < std::min(rest.size(), kMostTitles); ++i)
      line("  {}", title_of(report_, *rest[i]));
    if (rest.size() > kMostTitles) line("  and {} more", rest.size() - kMostTitles);
    for (const std::string& complaint : other_complaints(report_)) {
      label("FAIL", fmt::terminal_color::red);
      line(" {}", complaint);
    }
    if (report_.conclusion() != Conclusion::fails || report_.idle_terms().empty()) return;
    line("");
    line("No case was judged for {}.", fmt::join(report_.idle, ", nor for "));
  }

  void failure(const Report::Group& entry) {
    label("FAIL", fmt::terminal_color::red);
    line(" {}", title_of(report_, entry));
    for (const std::string& one : lines_of(report_, entry)) line("  {}", one);
  }

  void verdict() {
    const Tally& total = report_.total;
    const bool is_partial = report_.conclusion() == Conclusion::partial;
    const std::size_t left_out = layers_left_out(report_);
    const std::uint64_t unsupported = unsupported_of_declared_types(report_);
    const Words unchecked = what_is_not_checked(report_);
    const std::string rest = fmt::format(
        "{}{}{}{}{} ({:.1f} s)",
        total.known > 0 ? "; " + counted(total.known, "known failure") : "",
        unsupported > 0 ? fmt::format("; {} unsupported", with_commas(unsupported)) : "",
        total.not_run > 0 ? fmt::format("; {} not run after timeouts", with_commas(total.not_run))
                          : "",
        left_out > 0 ? text("; ", left_out, " of ", counted(report_.layers.size(), "layer"),
                            is_partial ? " not taken" : " not judged")
                     : "",
        unchecked.empty() ? "" : fmt::format("; not checked: {}", fmt::join(unchecked, ", ")),
        report_.seconds);
    switch (report_.conclusion()) {
      case Conclusion::conforms:
        label("PASS", fmt::terminal_color::green);
        line(": {}{}{}{}", counted(total.passed, "case"),
             total.lanes > 0 ? " and " + values_in(total) : "",
             total.bounded > 0 ? "" : ", all exact", rest);
        break;
      case Conclusion::partial:
        label("PARTIAL", fmt::terminal_color::yellow);
        line(": {}; {} exact{}", why_no_pass(report_), counted(total.passed, "case"), rest);
        break;
      case Conclusion::fails:
        label("FAIL", fmt::terminal_color::red);
        line(": {} of {} failed{}{}{}{}", with_commas(total.failed),
             counted(total.judged(), "case"),
             report_.has_new_incidents() ? "; the backend failed while starting or shutting down"
                                         : "",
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
        line(": {}", why_no_pass(report_));
    }
  }

  const Report& report_;
  bool colour_;
  std::string text_;
};

}  // namespace

std::string to_text(const Report& report, bool colour) {
  return TextReport(report, colour).render();
}

std::string verdict_line(const Report& report, bool colour) {
  std::string whole = to_text(report, colour);
  whole.pop_back();
  return whole.substr(whole.rfind('\n') + 1);
}

}  // namespace assay
