#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "reports/render/group_text.h"
#include "reports/render/html/heat_map.h"
#include "reports/render/html/kernel_tables.h"
#include "reports/render/html/style.h"
#include "reports/render/pages.h"

namespace assay {
namespace {

constexpr std::size_t kOpenGroups = 3;
constexpr std::size_t kMostHeatMaps = 24;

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

// An op with many types gets one row for all those on which nothing failed.
std::vector<std::vector<std::string>> rows_of(std::span<const Report> reports,
                                              const std::string& op,
                                              const std::set<std::string>& types) {
  constexpr std::size_t kMostRows = 8;
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> uneventful;
  for (const std::string& type : types) {
    const bool has_failures = std::ranges::any_of(reports, [&](const Report& report) {
      const auto found = report.by_type.find({op, type});
      return found != report.by_type.end() && found->second.failed + found->second.known > 0;
    });
    (has_failures || types.size() <= kMostRows ? rows.emplace_back() : uneventful).push_back(type);
  }
  if (!uneventful.empty()) rows.push_back(uneventful);
  return rows;
}

// A type that no backend judged would only be a row of blanks.
std::string matrix(std::span<const Report> reports, const Words& titles) {
  std::map<std::string, std::set<std::string>> types;
  std::string table = R"(<div class="scroll"><table class="matrix"><tr><th>Op</th><th>Type</th>)";
  for (std::size_t column = 0; column < reports.size(); ++column) {
    table += fmt::format(R"(<th><a href="#r{}">{}</a> {}</th>)", column, as_markup(titles[column]),
                         badge(reports[column].conclusion()));
    for (const auto& [subject, tally] : reports[column].by_type) {
      if (tally.judged() > 0) types[subject.op].insert(subject.type);
    }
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

std::string lanes_table(const Example& example) {
  if (example.rows.empty()) return "";
  std::string table = R"(<div class="scroll"><table class="lanes"><tr><th>At</th><th>From</th>)"
                      "<th>Expected</th><th>Actual</th></tr>";
  for (const Example::Row& row : example.rows) {
    table += fmt::format(R"(<tr><td>{}</td><td>{}</td><td>{}</td><td class="{}">{}</td></tr>)",
                         as_markup(row.place), as_markup(row.operands), as_markup(row.expected),
                         row.is_wrong ? "fail" : "", as_markup(row.actual));
  }
  return table + "</table></div>";
}

std::string group_body(const Report& report, const Report::Group& entry, bool with_heat_map) {
  std::string list;
  for (const LabelledLine& line : findings_of(report, entry)) {
    list += fmt::format(line.is_command
                            ? fmt::runtime(R"(<dt>{}</dt><dd><code class="command">{}</code></dd>)")
                            : fmt::runtime("<dt>{}</dt><dd>{}</dd>"),
                        line.label.empty() ? "cause" : line.label, as_markup(line.text));
  }
  const FailureGroup& group = entry.second;
  if (!group.ids.empty()) {
    list += fmt::format(R"(<dt>cases</dt><dd class="faint"><code>{}{}</code></dd>)",
                        as_markup(fmt::format("{}", fmt::join(group.ids, ", "))),
                        group.cases > group.ids.size() ? ", ..." : "");
  }
  return fmt::format(R"(<dl>{}</dl><div class="evidence">{}{}</div>)", list,
                     lanes_table(group.smallest), with_heat_map ? heat_map(entry) : "");
}

std::string listing(std::string_view title, const Counts& counts) {
  if (counts.empty()) return "";
  std::string list;
  for (const auto& [what, cases] : commonest_first(counts))
    list += fmt::format("<dt>{}</dt><dd>{}</dd>", with_commas(cases), as_markup(what));
  return fmt::format("<details><summary>{}</summary><dl>{}</dl></details>\n", title, list);
}

std::string_view look_of(LayerOutcome::Kind kind) {
  switch (kind) {
    case LayerOutcome::Kind::passed: return "pass";
    case LayerOutcome::Kind::failed: return "fail";
    case LayerOutcome::Kind::known: return "known";
    default: return "faint";
  }
}

// A tile for each layer, in the order in which they run.
std::string layers_picture(const Report& report) {
  constexpr std::size_t kInARow = 8;
  constexpr std::size_t kLongestLabel = 20;
  constexpr int kWidth = 148;
  constexpr int kHeight = 44;
  std::string tiles;
  for (std::size_t number = 0; number < report.layers.size(); ++number) {
    const LayerSummary& layer = report.layers[number].summary;
    const LayerOutcome outcome = outcome_of(report.layers[number]);
    std::string op = layer.op.substr(layer.op.starts_with("tfl.") ? 4 : 0);
    if (op.size() > kLongestLabel)
      op = text(std::string_view(op).substr(0, kLongestLabel - 1), "…");
    const bool is_chained =
        report.layers[number].is_in_a_wrong_chain && outcome.kind == LayerOutcome::Kind::passed;
    tiles += fmt::format(
        R"svg(<g class="{}" transform="translate({} {})"><title>{}: {}</title>)svg"
        R"(<rect x="1" y="1" width="{}" height="{}" rx="5"/><text x="6" y="16">Layer {}: {}</text>)"
        R"(<text x="6" y="32">{}</text></g>)",
        is_chained ? "fail" : look_of(outcome.kind), number % kInARow * kWidth,
        number / kInARow * kHeight, as_markup(layer_title(number, layer)), as_markup(outcome.words),
        kWidth - 5, kHeight - 5, number, is_chained ? "chain failed" : name_of(outcome.kind),
        as_markup(op));
  }
  return fmt::format(
      R"(<div class="scroll"><svg class="tiles" viewBox="0 0 {} {}" role="img">)"
      "<title>The layers of the model, coloured by their verdicts</title>{}</svg></div>\n",
      kInARow * kWidth, (report.layers.size() + kInARow - 1) / kInARow * kHeight, tiles);
}

std::string layers_table(const Report& report) {
  if (!report.context.model) return "";
  std::string table;
  for (const std::string& remark : layer_remarks(report))
    table += fmt::format("<p><strong>{}</strong></p>\n", as_markup(remark));
  table += layers_picture(report);
  table +=
      R"(<div class="scroll"><table class="layers"><tr><th>Layer</th><th>Op</th><th>Output</th>)"
      "<th>Cases</th><th>Name</th></tr>\n";
  for (std::size_t number = 0; number < report.layers.size(); ++number) {
    const LayerSummary& layer = report.layers[number].summary;
    const LayerOutcome outcome = outcome_of(report.layers[number]);
    table += fmt::format(
        "<tr><td>{}</td><td>{}</td><td>{}</td><td class=\"{}\">{}</td>"
        "<td class=\"faint\">{}</td></tr>\n",
        number, as_markup(layer.op), as_markup(layer.output), look_of(outcome.kind),
        as_markup(outcome.words), as_markup(layer.name));
  }
  return table + "</table></div>\n";
}

std::string section(const Report& report, std::size_t column, const std::string& title) {
  std::string page = fmt::format("<h2 id=\"r{}\">{} {}</h2>\n<p>{}; {} judged in {:.1f} s.</p>\n",
                                 column, as_markup(title), badge(report.conclusion()),
                                 counts_of(report.total), values_in(report.total), report.seconds);
  if (const std::string why = why_no_pass(report); !why.empty())
    page += fmt::format("<p>{} {}</p>\n", badge(report.conclusion()), as_markup(why));
  for (const std::string& complaint : other_complaints(report))
    page += fmt::format("<p>{} {}</p>\n", badge(Conclusion::fails), as_markup(complaint));
  page += layers_table(report);
  std::size_t number = 0;
  for (const Report::Group* entry : report.gating_groups()) {
    page +=
        fmt::format("<details id=\"r{}g{}\"{}><summary>{}</summary>{}</details>\n", column, number,
                    number < kOpenGroups ? " open" : "", as_markup(title_of(report, *entry)),
                    group_body(report, *entry, number < kMostHeatMaps));
    ++number;
  }
  page += kernel_tables(report) + listing("Known failures", report.excuses) +
          listing("Notes", report.notes) +
          listing("Unsupported, so not judged", report.why_unsupported) + "<dl>";
  for (const auto& [name, value] : facts_of(report))
    page += fmt::format("<dt>{}</dt><dd><code>{}</code></dd>", as_markup(name), as_markup(value));
  if (const std::string repeat = repeat_command(report.context); !repeat.empty())
    page += fmt::format(R"(<dt>repeat</dt><dd><code class="command">{}</code></dd>)",
                        as_markup(repeat));
  return page + "</dl>\n";
}

}  // namespace

std::string to_html(std::span<const Report> reports) {
  const Conclusion conclusion = worst_conclusion(reports);
  const Words titles = titles_of(reports);
  std::string page = fmt::format(
      "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" "
      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<title>assay: {}</title><style>{}</style></head><body>\n<h1>assay {}</h1>\n{}",
      name_of(conclusion), kStyle, badge(conclusion), matrix(reports, titles));
  for (std::size_t column = 0; column < reports.size(); ++column)
    page += section(reports[column], column, titles[column]);
  return page + "</body></html>\n";
}

}  // namespace assay
