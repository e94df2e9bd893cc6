// Keeps to what both Ant's schema and Jenkins's accept.
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <map>
#include <utility>

#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "reports/render/group_text.h"
#include "reports/render/markup.h"
#include "reports/render/pages.h"
#include "reports/render/proof_text.h"

namespace assay {
namespace {

class TestSuite {
 public:
  TestSuite(const Report& report, std::string title) : report_(report), title_(std::move(title)) {
    std::map<OpType, std::vector<const Report::Group*>> subjects;
    for (const auto& [subject, tally] : report.by_type) subjects[subject];
    for (const Report::Group* entry : report.gating_groups())
      subjects[entry->first.subject].push_back(entry);
    for (const auto& [subject, groups] : subjects) add(subject, outcome(subject, groups));
    add_proofs();
    add_layers_left_out();
    add({"assay", "whole run"}, outcome_of_the_whole());
  }

  std::string render(std::size_t id) const {
    std::string properties;
    for (const auto& [name, value] : facts_of(report_))
      properties += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", as_markup(name),
                                as_markup(value));
    return fmt::format(
        "  <testsuite name=\"{}\" package=\"assay\" id=\"{}\" timestamp=\"{:%Y-%m-%dT%H:%M:%S}\" "
        "hostname=\"localhost\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
        "time=\"{:.3f}\">\n    <properties>\n{}    </properties>\n{}    <system-out/>\n"
        "    <system-err/>\n  </testsuite>\n",
        as_markup(text(title_, " on ", what_ran(report_.context))), id,
        fmt::gmtime(std::time(nullptr)), tests_, failures_, errors_, skipped_, report_.seconds,
        properties, cases_);
  }

 private:
  void add(const OpType& name, const std::string& content) {
    ++tests_;
    // Some servers tell tests apart by these two names alone.
    const bool has_a_namesake = title_ != report_.context.backend_name;
    cases_ += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"0\">{}</testcase>\n",
                          as_markup(has_a_namesake ? text(title_, ".", name.op) : name.op),
                          as_markup(name.type), content);
  }

  void add_proofs() {
    for (const KernelProof& proof : report_.proofs) {
      Words lines;
      for (const ProofFinding& finding : proof.findings)
        std::ranges::copy(lines_of(finding), std::back_inserter(lines));
      std::string content;
      if (proof.verdict() == Proof::refuted) content = failure("refuted", lines);
      if (proof.verdict() == Proof::unknown) {
        ++errors_;
        content = fmt::format(R"(<error type="unknown" message="{}"/>)", as_markup(lines.at(0)));
      }
      add({"proof", proof.title()}, content);
    }
  }

  // The others are counted under their ops.
  void add_layers_left_out() {
    for (std::size_t number = 0; number < report_.layers.size(); ++number) {
      const LayerRecord& layer = report_.layers[number];
      const auto [kind, words] = outcome_of(layer);
      if (kind == LayerOutcome::Kind::unselected ||
          (layer.tally.judged() > 0 && !is_beyond_assay(layer)))
        continue;
      ++skipped_;
      add({"model", layer_title(number, layer.summary)},
          fmt::format("<skipped>{}</skipped>", as_markup(words)));
    }
  }

  std::string failure(std::string_view type, const std::vector<std::string>& lines) {
    ++failures_;
    std::string body;
    for (const std::string& line : lines) body += as_markup(line) + '\n';
    return fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", type, as_markup(lines[0]),
                       body);
  }

  std::string outcome(const OpType& subject, const std::vector<const Report::Group*>& groups) {
    std::vector<std::string> lines;
    for (const Report::Group* entry : groups) {
      lines.push_back(title_of(report_, *entry));
      for (const std::string& line : lines_of(report_, *entry)) lines.push_back("  " + line);
    }
    if (!groups.empty()) return failure(name_of(groups[0]->first.kind), lines);
    const Tally& tally = report_.by_type.at(subject);
    if (tally.failed > 0)
      return failure("mismatch", {counted(tally.failed, "case") + " failed, in another's group"});
    if (tally.judged() > 0) return "";
    ++skipped_;
    return "<skipped/>";
  }

  std::string outcome_of_the_whole() {
    if (const std::string why = why_no_pass(report_); !why.empty()) {
      ++errors_;
      const bool is_partial = report_.conclusion() == Conclusion::partial;
      return fmt::format(
          R"(<error type="{}" message="{}">{}</error>)", is_partial ? "partial" : "empty",
          is_partial ? "the check is partial" : "nothing was checked", as_markup(why));
    }
    const std::vector<std::string> complaints = other_complaints(report_);
    return complaints.empty() ? "" : failure("incomplete", complaints);
  }

  const Report& report_;
  std::string title_;
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int errors_ = 0;
  int skipped_ = 0;
};

}  // namespace

std::string to_junit(std::span<const Report> reports) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  const std::vector<std::string> titles = titles_of(reports);
  for (std::size_t id = 0; id < reports.size(); ++id)
    xml += TestSuite(reports[id], titles[id]).render(id);
  return xml + "</testsuites>\n";
}

}  // namespace assay
