#include "reports/render/group_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "reports/record/wording.h"
#include "reports/render/replay_commands.h"

namespace assay {
namespace {

std::string commonest(const Counts& counts) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> parts;
  for (const auto& [name, cases] : commonest_first(counts))
    parts.push_back(text(name, " (", with_commas(cases), ")"));
  if (parts.size() > kMostNamed) {
    parts[kMostNamed] = text(parts.size() - kMostNamed, " more");
    parts.resize(kMostNamed + 1);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string title_of(const Report& report, const Report::Group& entry) {
  const auto& [key, group] = entry;
  std::uint64_t judged = group.types.size() > 1 ? 0 : report.judged(key.subject);
  for (const auto& [one, cases] : group.types.size() > 1 ? group.types : Counts{})
    judged += report.judged({key.subject.op, one});
  const std::string type = group.types.size() > 1 ? "" : " " + key.subject.type;
  const std::string share = report.context.campaign
                                ? counted(group.cases, "case")
                                : text(with_commas(group.cases), " of ", counted(judged, "case"));
  return text(key.subject.op, type, ": ", share, ", ", headline(key, group));
}

std::vector<std::string> telling_traits(const Report& report, const Report::Group& entry) {
  const auto census = report.passing.find(entry.first.subject);
  return telling_traits(entry.second.traits, entry.second.cases,
                        census == report.passing.end() ? TraitCensus{} : census->second);
}

std::vector<LabelledLine> findings_of(const Report& report, const Report::Group& entry) {
  const RunContext& context = report.context;
  const FailureGroup& group = entry.second;
  const Example& example = group.smallest;
  std::vector<LabelledLine> lines{{"function", commonest(group.functions)},
                                  {"trigger", group.trigger.in_words()}};
  std::istringstream operands(example.operands);
  std::string label = "smallest";
  for (std::string one; std::getline(operands, one); label = " ") lines.push_back({label, one});
  lines.push_back({" ", example.detail});
  std::istringstream printed(example.backend_output);
  for (std::string one; std::getline(printed, one);) lines.push_back({"stderr", one});
  if (group.is_flaky)
    lines.push_back(
        {"note",
         "it sometimes passes alone, so the failure is random or needs many earlier cases"});
  if (const Words shared = telling_traits(report, entry); !shared.empty()) {
    lines.push_back({"shared", fmt::format("{}{}", fmt::join(shared, "; "),
                                           group.is_confirmed ? "" : " (not confirmed)")});
  }
  for (const Match& match : group.matches) {
    lines.push_back({"", text("the same wrong output comes from ", match.description,
                              match.is_partial ? ", though other elements do not follow it" : "")});
  }
  if (group.symptoms.size() > 1) lines.push_back({"symptoms", commonest(group.symptoms)});
  if (!context.campaign) lines.push_back({"families", commonest(group.families)});
  if (group.types.size() > 1) lines.push_back({"types", commonest(group.types)});
  lines.push_back({"factors", group.trigger.factors()});
  const std::string replay = replay_command(context, example);
  lines.push_back({"replay", replay, true});
  if (replay.empty() && !context.proof_reading.empty())
    lines.push_back({"note", "it is too large to print; repeat with --report to keep it"});
  if (replay.empty() && context.campaign)
    lines.push_back(
        {"note", "it is too large to print; repeat with --corpus or --report to keep it"});
  const std::string& alone = example.files.reproducer;
  if (alone.ends_with(".mlir") && !context.reproduce.empty())
    lines.push_back({"alone", text(context.reproduce, " ", shell_quoted(alone)), true});
  if (!alone.ends_with(".mlir")) lines.push_back({"model", alone});
  lines.push_back({"explain", explain_command(context, group), true});
  std::erase_if(lines, [](const LabelledLine& line) { return line.text.empty(); });
  return lines;
}

std::vector<std::string> lines_of(const Report& report, const Report::Group& entry) {
  std::vector<std::string> lines;
  for (const LabelledLine& line : findings_of(report, entry)) {
    const std::string label = line.label == " " ? "" : line.label + ":";
    lines.push_back(line.label.empty() ? line.text : fmt::format("{:<10}{}", label, line.text));
  }
  return lines;
}

}  // namespace assay
