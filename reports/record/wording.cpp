#include "reports/record/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "reports/record/layers.h"
#include "vectors/format/digest.h"

namespace assay {
namespace {

// A type name such as i8xi4 is no element type.
std::string describe(const ErrorSpan& errors, std::optional<ElementType> type) {
  const std::string_view unit = type && type->is_float() ? " ulp" : "";
  if (errors.unmeasured || type == kI1) return "wrong values";
  if (errors.least == errors.greatest) return fmt::format("always off by {}{}", errors.least, unit);
  return fmt::format("off by up to {}{}", errors.greatest, unit);
}

std::string why_nothing_was_checked(const Report& report) {
  const Tally& total = report.total;
  if (total.passed > 0 || total.failed > 0)
    return fmt::format("no case was judged for {}", fmt::join(report.idle, ", nor for "));
  if (total.known > 0) return text("no case passed; ", counted(total.known, "known failure"));
  const auto has_cases = [](const LayerRecord& one) { return one.summary.why_untested.empty(); };
  if (report.context.model && std::ranges::none_of(report.layers, has_cases))
    return "no layer of the model can be tested";
  if (total.unsupported > 0) return "the backend supports none of the cases that count";
  if (!report.apart.empty()) return "the cases are disputed or invalid; see --gate";
  if (std::ranges::any_of(report.layers, is_beyond_assay)) return "no selected layer can be tested";
  if (report.unspecified > 0 && report.context.model)
    return "the selected cases have no right answer under this profile";
  if (report.unspecified > 0) return "the cases are unspecified; `assay eval FILE` says why";
  return fmt::format("no case was selected{}{}", report.idle.empty() ? "" : " by ",
                     fmt::join(report.idle, " "));
}

std::string what_is_beyond_assay(const Report& report) {
  Words parts = report.context.untestable;
  if (const auto layers = std::ranges::count_if(report.layers, is_beyond_assay); layers > 0)
    parts.insert(parts.begin(), text(layers, " of ", counted(report.layers.size(), "layer")));
  return fmt::format("assay cannot test {}", fmt::join(parts, ", nor "));
}

}  // namespace

std::string with_commas(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

Ranking commonest_first(const Counts& counts) {
  Ranking sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater{}, &Ranking::value_type::second);
  return sorted;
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

std::string new_state_name(const OpDescriptor& op, std::size_t output) {
  const auto state = std::ranges::find(op.states, output, &State::output);
  return state == op.states.end() ? "" : "the new " + op.input_name(state->input);
}

std::string full_cause(const Failure& failure) {
  return failure.pattern.empty() ? failure.cause : failure.cause + "; pattern " + failure.pattern;
}

std::string headline(const GroupKey& key, const FailureGroup& group) {
  const std::optional<ElementType> type = ElementType::named(key.subject.type);
  std::string line = group.errors ? describe(*group.errors, type) : key.cause;
  if (const std::size_t place = key.cause.find(", in place");
      group.errors && place != std::string::npos)
    line += key.cause.substr(place);
  if (group.when == WrongWhen::aligned) line += ", only when buffers are aligned";
  if (group.when == WrongWhen::misaligned) line += ", only when buffers are misaligned";
  if (group.is_flaky) line += ", flaky";
  return key.pattern.empty() ? line : line + "; pattern " + key.pattern;
}

std::string what_ran(const RunContext& context) {
  std::string whole = context.vectors.empty() ? "suite " + context.suite : context.vectors;
  if (context.model) whole = "model " + context.model->file;
  if (context.campaign)
    whole = text("a campaign with seed ", context.seed, context.model ? " on " + whole : "");
  const auto [index, count] = context.shard;
  return count == 1 ? whole : text("shard ", index, "/", count, " of ", whole);
}

Words what_is_not_checked(const Report& report) {
  Words all = report.context.unchecked;
  if (const std::size_t absent = report.context.absent.size(); absent > 0)
    all.push_back(counted(absent, "function") + " that the library lacks");
  const auto is_idle = [](const auto& one) { return one.second.tally.judged() == 0; };
  if (const auto idle = std::ranges::count_if(report.by_function, is_idle); idle > 0)
    all.push_back(counted(idle, "function") + " that took no case");
  return all;
}

std::vector<std::pair<std::string, std::string>> facts_of(const Report& report) {
  const RunContext& context = report.context;
  std::vector<std::pair<std::string, std::string>> facts{
      {"assay", context.version},
      {"backend", context.backend.empty() ? context.backend_name : context.backend},
      {"backend name", context.backend_name},
      {"cases", what_ran(context)}};
  if (!context.campaign && context.vectors.empty()) {
    facts.emplace_back("suite version", text(context.suite_version));
    facts.emplace_back("seed", text(context.seed));
  }
  if (context.model) facts.emplace_back("SHA-256 of the model", context.model->sha256);
  if (report.suite_hash != 0) facts.emplace_back("suite hash", to_text(Digest{report.suite_hash}));
  facts.emplace_back("profile", context.profile);
  if (!context.proof_reading.empty())
    facts.emplace_back("source as read by", context.proof_reading);
  if (const Words unchecked = what_is_not_checked(report); !unchecked.empty())
    facts.emplace_back("not checked", fmt::format("{}", fmt::join(unchecked, ", ")));
  if (!report.coverage.empty()) facts.emplace_back("coverage", sum_of(report.coverage).in_words());
  for (const auto& [path, sha256] : context.binaries)
    facts.emplace_back("SHA-256 of " + path, sha256);
  return facts;
}

std::vector<std::string> other_complaints(const Report& report) {
  std::vector<std::string> complaints;
  for (const auto& [cause, incident] : report.incidents) {
    if (!incident.excuse.empty()) continue;
    complaints.push_back(
        text("outside any case: ", cause,
             incident.last_words.empty() ? "" : "; stderr: ", incident.last_words));
  }
  for (const std::string& entry : report.stale)
    complaints.push_back("stale known failure " + entry);
  for (const auto& [subject, cases] : report.unmet()) {
    complaints.push_back(text(subject.op, " ", subject.type, ": ",
                              counted(report.covered(subject), "case"), " judged, but ",
                              with_commas(cases), " required"));
  }
  if (report.total.not_run > 0)
    complaints.push_back(counted(report.total.not_run, "case") + " not run after timeouts");
  return complaints;
}

std::string why_no_pass(const Report& report) {
  switch (report.conclusion()) {
    case Conclusion::nothing_checked: return why_nothing_was_checked(report);
    case Conclusion::partial: return what_is_beyond_assay(report);
    default: return "";
  }
}

std::vector<std::string> titles_of(std::span<const Report> reports) {
  std::map<std::string, int> uses;
  for (const Report& report : reports) ++uses[report.context.backend_name];
  std::vector<std::string> titles;
  for (const Report& report : reports) {
    const RunContext& context = report.context;
    std::string title = context.backend_name;
    if (uses[title] > 1) {
      const bool spec_tells = !context.backend.empty() && context.backend != title;
      const std::string stem = spec_tells ? text(title, " (", context.backend, ")") : title;
      title = stem;
      for (int number = spec_tells ? 2 : 1; uses.contains(title); ++number)
        title = text(stem, " #", number);
    }
    uses.try_emplace(title, 1);
    titles.push_back(std::move(title));
  }
  return titles;
}

std::string values_in(const Tally& tally) {
  if (tally.bounded == 0) return counted(tally.lanes, "value");
  return text(counted(tally.lanes, "value"), " (", with_commas(tally.lanes - tally.bounded),
              " exact, ", with_commas(tally.bounded), " bounded)");
}

}  // namespace assay
