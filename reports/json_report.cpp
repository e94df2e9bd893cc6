#include "reports/json_report.h"

#include "reports/wording.h"
#include "vectors/format/case_json.h"

namespace assay {
namespace {

void write_members(JsonWriter& out, const Tally& tally) {
  out.member("passed", tally.passed).member("failed", tally.failed).member("known", tally.known);
  out.member("unsupported", tally.unsupported).member("not_run", tally.not_run);
  out.member("lanes", tally.lanes);
}

void write_counts(JsonWriter& out, const std::map<std::string, std::uint64_t>& counts) {
  out.begin_object();
  for (const auto& [name, count] : counts) out.member(name, count);
  out.end_object();
}

void write_notes(JsonWriter& out, const std::vector<FailureNote>& notes) {
  out.begin_array();
  for (const FailureNote& note : notes)
    out.begin_object()
        .member("id", note.id)
        .member("kind", note.kind)
        .member("cause", note.cause)
        .end_object();
  out.end_array();
}

void write_context(JsonWriter& out, const RunContext& context) {
  out.key("backend").begin_object().member("spec", context.backend);
  out.member("name", context.backend_name)
      .key("declared")
      .list(context.declared)
      .key("binaries")
      .begin_object();
  for (const auto& [path, sha256] : context.binaries) out.member(path, sha256);
  out.end_object().end_object();
  if (context.vectors.empty()) {
    out.member("suite", context.suite).member("suite_version", context.suite_version);
    out.member("seed", context.seed);
  } else {
    out.member("vectors", context.vectors);
  }
  out.member("profile", context.profile);
  if (!context.budget.empty()) out.member("budget", context.budget);
}

void write_group(JsonWriter& out, const FailureGroup& group, const RunContext& context) {
  out.begin_object().member("op", group.subject.op).member("type", group.subject.type);
  out.member("kind", name_of(group.kind)).member("cause", headline(group));
  out.member("cases", group.cases).key("matches").list(group.matches);
  if (group.apart) out.member("apart", name_of(*group.apart));
  write_counts(out.key("families"), group.families);
  out.key("smallest").begin_object().member("id", group.smallest.id);
  out.member("operands", group.smallest.operands).member("detail", group.smallest.detail);
  out.member("passes_alone", group.smallest.passes_alone);
  out.member("replay", replay_command(context, group.smallest));
  out.member("explain", explain_command(context, group.smallest)).end_object().end_object();
}

void write_coverage(JsonWriter& out, const Report& report) {
  out.key("by_type").begin_array();
  for (const auto& [subject, tally] : report.by_type) {
    write_members(out.begin_object().member("op", subject.op).member("type", subject.type), tally);
    if (const auto cost = report.costs.find(subject); cost != report.costs.end()) {
      if (const auto rate = cost->second.instructions_an_element())
        out.key("instructions_per_element").raw(fmt::format("{:.2f}", *rate));
      out.member("peak_stack", cost->second.peak_stack);
    }
    out.end_object();
  }
  out.end_array().key("apart").begin_object();
  for (const auto& [level, tally] : report.apart) {
    write_members(out.key(name_of(level)).begin_object(), tally);
    out.end_object();
  }
  out.end_object().member("unspecified", report.unspecified);
  write_counts(out.key("why_unsupported"), report.why_unsupported);
  write_counts(out.key("notes"), report.notes);
  out.key("unmet").begin_array();
  for (const Requirement& least : report.unmet()) {
    out.begin_object().member("op", least.subject.op).member("type", least.subject.type);
    out.member("required", least.cases).member("judged", report.judged(least.subject)).end_object();
  }
  out.end_array();
}

}  // namespace

std::string failure_case_json(const Verdict::Evidence& evidence) {
  const Failure& failure = evidence.failure;
  JsonWriter out;
  write_members(out.begin_object(), evidence.golden);
  out.member("failure",
             failure.detail.empty() ? failure.cause : failure.cause + ": " + failure.detail);
  if (failure.element) out.member("element", *failure.element);
  if (failure.observed) {
    write_members(out.key("observed").begin_object(), *failure.observed);
    out.end_object();
  }
  return out.end_object().text();
}

std::string failure_json(const Verdict::Evidence& evidence, std::string_view file,
                         std::string_view case_json) {
  const Failure& failure = evidence.failure;
  JsonWriter out;
  out.begin_object().member("id", evidence.golden.test.id).member("kind", name_of(failure.kind));
  out.member("cause", full_cause(failure)).member("detail", failure.detail).member("file", file);
  if (!failure.backend_output.empty()) out.member("stderr", failure.backend_output);
  return out.key("case").raw(case_json).end_object().text();
}

std::string report_json_head(const Report& report) {
  constexpr std::array<std::string_view, 4> kVerdicts{"pass", "fail", "nothing checked", "unknown"};
  JsonWriter out;
  out.begin_object().member("report_version", kReportVersion).member("assay", ASSAY_VERSION);
  out.member("verdict", kVerdicts.at(static_cast<std::size_t>(report.conclusion())));
  write_members(out.key("summary").begin_object(), report.total);
  write_context(out.end_object(), report.context);
  out.key("seconds").raw(fmt::format("{:.3f}", report.seconds));
  write_coverage(out, report);
  write_notes(out.key("known_failures"), report.known);
  write_notes(out.key("fixed"), report.fixed);
  out.key("stale").list(report.stale).key("groups").begin_array();
  for (const auto& [key, group] : report.groups) write_group(out, group, report.context);
  return out.end_array().key("failures").begin_array().text();
}

}  // namespace assay
