#include "reports/render/replay_commands.h"

#include <fmt/format.h>

#include <sstream>

#include "reports/record/wording.h"
#include "vectors/format/case_source.h"

namespace assay {
namespace {

std::string seed_flag(const RunContext& context) {
  return context.seed == 0 ? "" : fmt::format(" --seed {}", context.seed);
}

std::string model_flags(const RunContext& context) {
  if (!context.model) return "";
  std::string flags = " --model " + shell_quoted(context.model->file);
  for (const std::string& input : context.model->inputs) flags += " --input " + shell_quoted(input);
  return flags;
}

std::string suite_flag(const RunContext& context) {
  return context.suite == "exhaustive" ? " --suite exhaustive" : "";
}

std::string profile_flag(const RunContext& context) {
  const bool is_usual =
      context.profile == kDefaultProfile.name && !context.plan.contains(kProfileWasChosen);
  return is_usual ? "" : " --profile " + shell_quoted(context.profile);
}

std::string backend_flag(const RunContext& context) {
  return context.backend.starts_with(kCompiledKernel)
             ? ""
             : " --backend " + shell_quoted(context.backend);
}

std::string replay_flags(const RunContext& context) {
  std::string flags;
  for (const std::string& flag : context.replay_flags) flags += " " + shell_quoted(flag);
  return flags + profile_flag(context);
}

std::string piped(const Example& example) {
  return example.line.empty() ? "" : text("printf %s ", shell_quoted(example.line), " | ");
}

std::string file_of(const Example& example) {
  if (!example.line.empty()) return "-";
  return example.files.vectors.empty() ? "" : shell_quoted(example.files.vectors);
}

}  // namespace

std::string replay_command(const RunContext& context, const Example& example) {
  if (context.backend.empty() || (context.makes_its_own_cases() && file_of(example).empty()))
    return "";
  std::string command = text(piped(example), "assay run", backend_flag(context));
  if (const std::string file = file_of(example); !file.empty()) {
    command += " --vectors " + file;
  } else {
    command += context.vectors.empty()
                   ? suite_flag(context) + model_flags(context) + seed_flag(context)
                   : " --vectors " + shell_quoted(context.vectors);
    command += " --filter " + shell_quoted(glob_for(example.id));
  }
  return command + replay_flags(context);
}

std::string explain_command(const RunContext& context, const FailureGroup& group) {
  const Example& example = group.smallest;
  std::string subject = file_of(example);
  if (subject.empty() && context.makes_its_own_cases()) return "";
  if (subject.empty()) {
    subject = context.vectors.empty()
                  ? shell_quoted(example.id) + model_flags(context) + seed_flag(context)
                  : text(shell_quoted(context.vectors), " --id ", shell_quoted(example.id));
    if (example.output > 0) subject += text(" --output ", example.output);
    if (example.element) subject += text(" --element ", *example.element);
  }
  if (!example.file_names_hypothesis && !group.matches.empty() &&
      !group.matches[0].hypothesis.empty())
    subject += " --against " + shell_quoted(group.matches[0].hypothesis);
  return text(piped(example), "assay explain ", subject, profile_flag(context));
}

std::string repeat_command(const RunContext& context) {
  if (!context.campaign || context.campaign->cases == 0) return "";
  std::string command = text("assay fuzz", backend_flag(context), " --seed ", context.seed,
                             " --cases ", context.campaign->cases, model_flags(context));
  std::istringstream ops(context.plan.contains("--op") ? context.plan.at("--op") : "");
  for (std::string op; ops >> op;) command += " --op " + shell_quoted(op);
  if (const auto [index, count] = context.shard; count > 1)
    command += text(" --shard ", index, "/", count);
  const CampaignRecord& record = *context.campaign;
  if (!record.known.empty()) command += " --known " + shell_quoted(record.known);
  command += replay_flags(context);
  if (record.had_a_corpus) command += " --corpus " + shell_quoted(record.corpus);
  if (record.had_a_corpus && record.saved > 0) command += "  # without the files just added";
  return command;
}

}  // namespace assay
