#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "reports/render/group_text.h"
#include "reports/render/html/grid.h"
#include "reports/render/html/heat_map.h"
#include "reports/render/html/kernel_tables.h"
#include "reports/render/html/matrix.h"
#include "reports/render/html/style.h"
#include "reports/render/markup.h"
#include "reports/render/pages.h"
#include "reports/render/proof_text.h"
#include "reports/render/replay_commands.h"

namespace assay {
namespace {

constexpr std::size_t kOpenGroups = 3;
constexpr std::size_t kMostGroupsDrawn = 24;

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

std::string group_body(const Report& report, const Report::Group& entry, bool is_drawn) {
  std::string list;
  for (const LabelledLine& line : findings_of(report, entry)) {
    if (line.label == "trigger") continue;  // which the heading has
    list += fmt::format(line.is_command
                            ? fmt::runtime(R"(<dt>{}</dt><dd><code class="command">{}</code></dd>)")
                            : fmt::runtime("<dt>{}</dt><dd>{}</dd>"),
                        line.label.empty() ? "cause" : line.label, as_markup(line.text));
  }
  const FailureGroup& group = entry.second;
  if (!group.ids.empty()) {
    list += fmt::format(
        R"(<dt>cases</dt><dd class="faint"><details><summary>{}</summary><code>{}</code></details></dd>)",
        text(group.cases > group.ids.size() ? "The first " : "", counted(group.ids.size(), "id")),
        as_markup(fmt::format("{}", fmt::join(group.ids, ", "))));
  }
  std::string figures;
  for (const Picture& picture : is_drawn ? group.smallest.pictures : std::span<const Picture>())
    figures += grid_figure(picture);
  return fmt::format(R"(<dl>{}</dl><div class="evidence">{}{}{}</div>)", list, figures,
                     lanes_table(group.smallest), is_drawn ? heat_map(entry) : "");
}

std::string group_heading(const Report& report, const Report::Group& entry) {
  const std::string trigger = entry.second.trigger.in_words();
  return as_markup(title_of(report, entry)) +
         (trigger.empty()
              ? ""
              : fmt::format(R"( <span class="trigger">It {}.</span>)", as_markup(trigger)));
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

std::string totals_of(const Report& report) {
  if (!report.proofs.empty()) return as_markup(proof_summary(report)) + ".";
  return fmt::format("{}; {} judged in {:.1f} s.", counts_of(report.total), values_in(report.total),
                     report.seconds);
}

std::string findings(const Report& report, std::size_t column) {
  std::string page = fmt::format("<p>{}</p>\n", totals_of(report));
  if (const std::string why = why_no_pass(report); !why.empty())
    page += fmt::format("<p>{} {}</p>\n", badge(report.conclusion()), as_markup(why));
  for (const std::string& complaint : other_complaints(report))
    page += fmt::format("<p>{} {}</p>\n", badge(Conclusion::fails), as_markup(complaint));
  page += layers_table(report);
  std::size_t number = 0;
  for (const Report::Group* entry : report.gating_groups()) {
    page += fmt::format("<details id=\"r{}g{}\"{}><summary>{}</summary>{}</details>\n", column,
                        number, number < kOpenGroups ? " open" : "", group_heading(report, *entry),
                        group_body(report, *entry, number < kMostGroupsDrawn));
    ++number;
  }
  return page + kernel_tables(report);
}

std::string particulars(const Report& report) {
  std::string page = listing("Known failures", report.excuses) + listing("Notes", report.notes) +
                     listing("Unsupported, so not judged", report.why_unsupported) + "<dl>";
  for (const auto& [name, value] : facts_of(report))
    page += fmt::format("<dt>{}</dt><dd><code>{}</code></dd>", as_markup(name), as_markup(value));
  if (const std::string repeat = repeat_command(report.context); !repeat.empty())
    page += fmt::format(R"(<dt>repeat</dt><dd><code class="command">{}</code></dd>)",
                        as_markup(repeat));
  return page + "</dl>\n";
}

std::string page_of_one(const Report& report, const Words& titles) {
  return fmt::format("<h1 id=\"r0\">{} {}</h1>\n{}{}{}", badge(report.conclusion()),
                     as_markup(titles[0]), findings(report, 0), matrix({&report, 1}, titles),
                     particulars(report));
}

std::string page_of_several(std::span<const Report> reports, const Words& titles) {
  std::string verdicts;
  std::string sections;
  for (std::size_t column = 0; column < reports.size(); ++column) {
    const Report& report = reports[column];
    const std::string name = text(badge(report.conclusion()), " ", as_markup(titles[column]));
    verdicts += fmt::format(R"(<dt><a href="#r{}">{}</a></dt><dd>{}</dd>)", column, name,
                            totals_of(report));
    sections += fmt::format("<h2 id=\"r{}\">{}</h2>\n{}{}", column, name, findings(report, column),
                            particulars(report));
  }
  return fmt::format("<h1>{} {}</h1>\n<dl>{}</dl>\n{}{}", badge(worst_conclusion(reports)),
                     counted(reports.size(), "backend"), verdicts, matrix(reports, titles),
                     sections);
}

}  // namespace

std::string to_html(std::span<const Report> reports) {
  const Words titles = titles_of(reports);
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" "
      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<title>assay: {}</title><style>{}</style></head><body>\n{}</body></html>\n",
      name_of(worst_conclusion(reports)), kStyle,
      reports.size() == 1 ? page_of_one(reports[0], titles) : page_of_several(reports, titles));
}

}  // namespace assay
