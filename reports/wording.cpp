#include "reports/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "vectors/format/case_source.h"

namespace assay {
namespace {

struct AttributeText {
  std::string operator()(std::monostate /*left out*/) const { return "not given"; }
  std::string operator()(const Integers& list) const { return text(list); }
  std::string operator()(const Words& list) const {
    return fmt::format("[{}]", fmt::join(list, ", "));
  }
  std::string operator()(const auto& scalar) const { return fmt::format("{}", scalar); }
};

std::string seed_flag(const RunContext& context) {
  return context.seed == 0 ? "" : fmt::format(" --seed {}", context.seed);
}

std::string suite_flag(const RunContext& context) {
  return context.suite == "exhaustive" ? " --suite exhaustive" : "";
}

std::string profile_flag(const RunContext& context) {
  return context.profile == kDefaultProfile.name ? ""
                                                 : " --profile " + shell_quoted(context.profile);
}

std::string describe(const ErrorSpan& errors, bool in_floats) {
  const std::string_view unit = in_floats ? " ulp" : "";
  if (errors.unmeasured) return "wrong values";
  if (errors.least == errors.greatest) return fmt::format("always off by {}{}", errors.least, unit);
  return fmt::format("off by up to {}{}", errors.greatest, unit);
}

}  // namespace

std::string with_commas(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", text);
  std::string shown;
  // The library also escapes the quote and the backslash, which read better as they are.
  for (std::size_t i = 1; i + 1 < escaped.size(); ++i) {
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) ++i;
    shown += escaped[i];
  }
  return shown;
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-./:=,+@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

std::string attribute_text(const AttributeValue& value) {
  return std::visit(AttributeText{}, value);
}

std::string full_cause(const Failure& failure) {
  return failure.pattern.empty() ? failure.cause : failure.cause + "; pattern " + failure.pattern;
}

std::string headline(const FailureGroup& group) {
  const std::optional<ElementType> type = ElementType::named(group.subject.type);
  std::string line = group.errors ? describe(*group.errors, type && type->is_float()) : group.cause;
  if (group.when == WrongWhen::aligned) line += ", only when buffers are aligned";
  if (group.when == WrongWhen::misaligned) line += ", only when buffers are misaligned";
  return group.pattern.empty() ? line : line + "; pattern " + group.pattern;
}

std::string replay_command(const RunContext& context, const FailureGroup::Example& example) {
  if (context.backend.empty()) return "";
  std::string command = "assay run --backend " + shell_quoted(context.backend);
  if (!example.file.empty()) {
    command += " --vectors " + shell_quoted(example.file);
  } else {
    command += context.vectors.empty() ? suite_flag(context) + seed_flag(context)
                                       : " --vectors " + shell_quoted(context.vectors);
    command += " --filter " + shell_quoted(glob_for(example.id));
  }
  for (const std::string& flag : context.replay_flags) command += " " + shell_quoted(flag);
  return command + profile_flag(context);
}

std::string explain_command(const RunContext& context, const FailureGroup::Example& example) {
  if (!example.file.empty())
    return "assay explain " + shell_quoted(example.file) + profile_flag(context);
  const std::string subject =
      context.vectors.empty()
          ? shell_quoted(example.id) + seed_flag(context)
          : fmt::format("{} --id {}", shell_quoted(context.vectors), shell_quoted(example.id));
  const std::string lane = example.element ? fmt::format(" --element {}", *example.element) : "";
  return "assay explain " + subject + lane + profile_flag(context);
}

}  // namespace assay
