#include "reports/render/html/kernel_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/record/wording.h"
#include "reports/render/markup.h"
#include "reports/render/proof_text.h"

namespace assay {
namespace {

std::string_view look_of(const Tally& tally) {
  if (tally.failed > 0) return "fail";
  if (tally.known > 0) return "known";
  return tally.passed > 0 ? "pass" : "faint";
}

std::string_view look_of(Proof verdict) {
  if (verdict == Proof::proved) return "pass";
  return verdict == Proof::refuted ? "fail" : "known";
}

std::string functions_of(const Report& report) {
  if (report.by_function.empty()) return "";
  std::string rows;
  for (const auto& [name, function] : report.by_function) {
    const Tally& tally = function.tally;
    rows += fmt::format(R"(<tr><td class="{}">{}</td><td>{}</td><td>{}</td><td>{}</td></tr>)",
                        look_of(tally), as_markup(name), with_commas(tally.passed),
                        with_commas(tally.failed), with_commas(tally.known));
  }
  for (const std::string& name : report.context.absent) {
    rows += fmt::format(R"(<tr class="faint"><td>{}</td><td colspan="3">{}</td></tr>)",
                        as_markup(name), "not in the library");
  }
  return fmt::format(
      R"(<details><summary>Functions</summary><div class="scroll"><table><tr><th>Function</th>)"
      "<th>Passed</th><th>Failed</th><th>Known</th></tr>{}</table></div></details>\n",
      rows);
}

std::string proofs_of(const Report& report) {
  if (report.proofs.empty()) return "";
  std::string page = fmt::format("<h3>Proofs</h3><p>{}</p>\n",
                                 as_markup(fmt::format("{}", fmt::join(proof_claim(report), " "))));
  for (const KernelProof& proof : report.proofs) {
    page += fmt::format(R"(<details{}><summary><span class="{}">{}</span> {}, {}</summary>)",
                        proof.verdict() == Proof::refuted ? " open" : "", look_of(proof.verdict()),
                        name_of(proof.verdict()), as_markup(proof.title()),
                        counted(proof.shapes.size(), "shape"));
    for (const ProofFinding& finding : proof.findings) {
      page += "<pre>";
      for (const std::string& line : lines_of(finding)) page += as_markup(line) + "\n";
      page += "</pre>";
    }
    if (!proof.shapes.empty())
      page += "<details><summary>Shapes at which the values are proved</summary><ul>";
    for (const std::string& shape : proof.shapes)
      page += fmt::format("<li>{}</li>", as_markup(shape));
    page += proof.shapes.empty() ? "</details>\n" : "</ul></details></details>\n";
  }
  return page;
}

std::string missed_lines(const std::string& path, const FileCoverage& file) {
  std::string rows;
  for (const auto& [number, line] : file) {
    if (line.is_whole()) continue;
    rows += fmt::format(R"(<tr><td>{}</td><td class="{}">{}</td><td><code>{}</code></td></tr>)",
                        number, line.runs == 0 ? "fail" : "known", what_is_missed(line),
                        as_markup(line.source));
  }
  if (rows.empty()) return "";
  CoverageSum sum;
  sum.add(file);
  return fmt::format(
      R"(<details><summary>{}: {}</summary><div class="scroll"><table class="layers"><tr>)"
      "<th>Line</th><th>What is missed</th><th>Source</th></tr>{}</table></div></details>\n",
      as_markup(path), sum.in_words(), rows);
}

}  // namespace

std::string kernel_tables(const Report& report) {
  std::string page = proofs_of(report) + functions_of(report);
  if (report.coverage.empty()) return page;
  page +=
      fmt::format("<h3>Coverage</h3><p>The {} reached {} of the kernel.</p>\n",
                  report.proofs.empty() ? "cases" : "shapes", sum_of(report.coverage).in_words());
  for (const auto& [path, file] : report.coverage) page += missed_lines(path, file);
  return page;
}

}  // namespace assay
