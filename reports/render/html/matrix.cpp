#include "reports/render/html/matrix.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/record/wording.h"
#include "reports/render/markup.h"

namespace assay {
namespace {

constexpr std::size_t kMostOpsUnfolded = 8;

using TypesByOp = std::map<std::string, std::set<std::string>>;

std::string cell(const Report& report, std::size_t column, const std::string& op,
                 const std::vector<std::string>& types) {
  Tally tally;
  for (const std::string& type : types) {
    if (const auto found = report.by_type.find({op, type}); found != report.by_type.end())
      tally.add(found->second);
  }
  if (tally.judged() + tally.unsupported + tally.not_run == 0) return "<td></td>";
  const OpType subject{op, types[0]};
  if (tally.judged() == 0)
    return fmt::format(R"(<td class="faint">{}</td>)",
                       tally.not_run > 0 ? "not run" : "unsupported");
  std::string words = with_commas(tally.passed) + " passed";
  std::string_view look = "pass";
  if (tally.known > 0) {
    words = text(with_commas(tally.known), " of ", with_commas(tally.judged()), " known");
    look = "known";
  }
  if (tally.failed > 0) {
    const std::vector<const Report::Group*> groups = report.gating_groups();
    const auto first = std::ranges::find_if(
        groups, [&](const Report::Group* entry) { return entry->first.subject == subject; });
    words = fmt::format(R"(<a href="#r{}{}">{} of {} failed</a>)", column,
                        first == groups.end() ? "" : text("g", first - groups.begin()),
                        with_commas(tally.failed), with_commas(tally.judged()));
    look = "fail";
  }
  return fmt::format(R"(<td class="{}" title="{}">{}</td>)", look, counts_of(tally), words);
}

bool has_failures(std::span<const Report> reports, const OpType& subject) {
  return std::ranges::any_of(reports, [&](const Report& report) {
    const auto found = report.by_type.find(subject);
    return found != report.by_type.end() && found->second.failed + found->second.known > 0;
  });
}

// An op with many types gets one row for all those on which nothing failed.
std::vector<std::vector<std::string>> rows_of(std::span<const Report> reports,
                                              const std::string& op,
                                              const std::set<std::string>& types) {
  constexpr std::size_t kMostRows = 8;
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> uneventful;
  for (const std::string& type : types) {
    (has_failures(reports, {op, type}) || types.size() <= kMostRows ? rows.emplace_back()
                                                                    : uneventful)
        .push_back(type);
  }
  if (!uneventful.empty()) rows.push_back(uneventful);
  return rows;
}

std::string table_of(std::span<const Report> reports, const Words& titles, const TypesByOp& types) {
  if (types.empty()) return "";
  std::string table = R"(<div class="scroll"><table class="matrix"><tr><th>Op</th><th>Type</th>)";
  for (std::size_t column = 0; column < reports.size(); ++column) {
    table += fmt::format(R"(<th><a href="#r{}">{}</a> {}</th>)", column, as_markup(titles[column]),
                         badge(reports[column].conclusion()));
  }
  table += "</tr>\n";
  for (const auto& [op, own] : types) {
    const std::vector<std::vector<std::string>> rows = rows_of(reports, op, own);
    for (const std::vector<std::string>& row : rows) {
      table += "<tr>";
      if (&row == rows.data())
        table += fmt::format(R"(<th rowspan="{}">{}</th>)", rows.size(), as_markup(op));
      table += fmt::format(R"(<th title="{}">{}</th>)",
                           as_markup(fmt::format("{}", fmt::join(row, " "))),
                           row.size() == 1 ? as_markup(row[0]) : counted(row.size(), "type"));
      for (std::size_t column = 0; column < reports.size(); ++column)
        table += cell(reports[column], column, op, row);
      table += "</tr>\n";
    }
  }
  return table + "</table></div>\n";
}

}  // namespace

std::string badge(Conclusion conclusion) {
  std::string_view look = conclusion == Conclusion::conforms ? "pass" : "known";
  if (conclusion == Conclusion::fails) look = "fail";
  return fmt::format(R"(<span class="badge {}">{}</span>)", look, name_of(conclusion));
}

std::string counts_of(const Tally& total) {
  std::string line =
      text(with_commas(total.passed), " passed, ", with_commas(total.failed), " failed");
  if (total.known > 0) line += text(", ", with_commas(total.known), " known");
  if (total.unsupported > 0) line += text(", ", with_commas(total.unsupported), " unsupported");
  return line;
}

// A type that no backend judged would only be a row of blanks.
std::string matrix(std::span<const Report> reports, const Words& titles) {
  TypesByOp shown;
  for (const Report& report : reports) {
    for (const auto& [subject, tally] : report.by_type) {
      if (tally.judged() > 0) shown[subject.op].insert(subject.type);
    }
  }
  if (shown.size() <= kMostOpsUnfolded) return table_of(reports, titles, shown);
  TypesByOp folded;
  for (const auto& [op, types] : TypesByOp(shown)) {
    const auto fails = [&, &name = op](const std::string& type) {
      return has_failures(reports, {name, type});
    };
    if (std::ranges::none_of(types, fails)) folded.insert(shown.extract(op));
  }
  if (folded.empty()) return table_of(reports, titles, shown);
  return fmt::format("{}<details><summary>{} on which no case failed</summary>{}</details>\n",
                     table_of(reports, titles, shown), counted(folded.size(), "op"),
                     table_of(reports, titles, folded));
}

}  // namespace assay
