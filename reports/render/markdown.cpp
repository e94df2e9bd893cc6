#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "reports/render/group_text.h"
#include "reports/render/markup.h"
#include "reports/render/pages.h"
#include "reports/render/proof_text.h"

namespace assay {
namespace {

// GitHub drops a summary of over 1 MiB.
constexpr std::size_t kMostGroupsInSummary = 12;
constexpr std::size_t kLongestLine = 1000;

// Nothing in a code span is markup, a link or a mention, except a table's bar.
std::string code(std::string_view words, bool in_table = false) {
  std::string span;
  std::size_t fence = 1;
  std::size_t ticks = 0;
  for (const char c : printable(words.substr(0, kLongestLine))) {
    ticks = c == '`' ? ticks + 1 : 0;
    fence = std::max(fence, ticks + 1);
    span += c == '|' && in_table ? "\\|" : std::string(1, c);
  }
  return fmt::format("{0} {1} {0}", std::string(fence, '`'), span);
}

std::string table_of(const Report& report) {
  std::map<std::string, Tally> ops;
  for (const auto& [subject, tally] : report.by_type) ops[subject.op].add(tally);
  std::string table = "| Op | Passed | Failed | Known | Unsupported |\n|---|--:|--:|--:|--:|\n";
  for (const auto& [op, tally] : ops) {
    table += fmt::format("| {} | {} | {} | {} | {} |\n", code(op, true), with_commas(tally.passed),
                         with_commas(tally.failed), with_commas(tally.known),
                         with_commas(tally.unsupported));
  }
  return table;
}

std::string proofs_in(const Report& report) {
  std::string table = "| Kernel | Shapes | Verdict | Found |\n|---|--:|---|---|\n";
  for (const KernelProof& proof : report.proofs) {
    table += fmt::format("| {} | {} | {} |", code(proof.title(), true), proof.shapes.size(),
                         name_of(proof.verdict()));
    for (const ProofFinding& finding : proof.findings)
      table += " " + code(finding.in_words(), true);
    table += " |\n";
  }
  table += '\n';
  for (const std::string& line : proof_claim(report)) table += as_markup(line) + '\n';
  return table;
}

// Only those that need a look.
std::string layers_of(const Report& report) {
  constexpr std::size_t kMostLayers = 50;
  std::string list;
  for (const std::string& remark : layer_remarks(report))
    list += fmt::format("- {}\n", code(remark));
  std::size_t listed = 0;
  for (std::size_t number = 0; number < report.layers.size(); ++number) {
    const auto [kind, words] = outcome_of(report.layers[number]);
    if (kind == LayerOutcome::Kind::passed || kind == LayerOutcome::Kind::unselected) continue;
    if (++listed > kMostLayers) continue;
    list += fmt::format(
        "- {}\n", code(text(layer_title(number, report.layers[number].summary), ": ", words)));
  }
  if (listed > kMostLayers)
    list += fmt::format("- index.html has {}.\n", counted(listed - kMostLayers, "more layer"));
  return list.empty() ? "" : text("Layers:\n\n", list, "\n");
}

std::string section_of(const Report& report, const std::string& title) {
  std::string page = fmt::format("## {}: {}\n\n{}\n", code(title), name_of(report.conclusion()),
                                 report.proofs.empty() ? table_of(report) : proofs_in(report));
  if (const std::string why = why_no_pass(report); !why.empty())
    page += fmt::format("**No pass:** {}\n\n", code(why));
  for (const std::string& complaint : other_complaints(report))
    page += fmt::format("**FAIL** {}\n\n", code(complaint));
  const std::vector<const Report::Group*> groups = report.gating_groups();
  for (std::size_t i = 0; i < std::min(groups.size(), kMostGroupsInSummary); ++i) {
    page += fmt::format("**FAIL** {}\n\n", code(title_of(report, *groups[i])));
    for (const std::string& line : lines_of(report, *groups[i]))
      page += fmt::format("    {}\n", printable(line.substr(0, kLongestLine)));
    page += '\n';
  }
  if (groups.size() > kMostGroupsInSummary)
    page += fmt::format("index.html has {}.\n\n",
                        counted(groups.size() - kMostGroupsInSummary, "more group"));
  for (const auto& [name, value] : facts_of(report))
    page += fmt::format("- {}\n", code(text(name, ": ", value)));
  for (const auto& [note, cases] : report.notes)
    page += fmt::format("- {}\n", code(text(counted(cases, "case"), ": ", note)));
  return page + '\n' + layers_of(report);
}

}  // namespace

std::string to_markdown(std::span<const Report> reports) {
  std::string page = fmt::format("# assay: {}\n\n", name_of(worst_conclusion(reports)));
  const std::vector<std::string> titles = titles_of(reports);
  for (std::size_t i = 0; i < reports.size(); ++i) page += section_of(reports[i], titles[i]);
  return page;
}

}  // namespace assay
