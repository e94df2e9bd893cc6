#include "reports/store/json_report.h"

#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "reports/render/group_text.h"
#include "reports/render/replay_commands.h"
#include "vectors/format/case_json.h"
#include "vectors/format/digest.h"

namespace assay {
namespace {

void write_members(JsonWriter& out, const Tally& tally) {
  out.member("passed", tally.passed).member("failed", tally.failed).member("known", tally.known);
  out.member("unsupported", tally.unsupported).member("not_run", tally.not_run);
  out.member("lanes", tally.lanes).member("bounded", tally.bounded);
}

template <typename Map>
void write_map(JsonWriter& out, const Map& counts) {
  out.begin_object();
  for (const auto& [name, count] : counts) out.member(name, count);
  out.end_object();
}

JsonWriter& write_members(JsonWriter& out, const FailureNote& note) {
  out.member("id", note.id).member("kind", note.kind).member("cause", note.cause);
  return note.signature ? out.member("answer", to_text(*note.signature)) : out;
}

void write_notes(JsonWriter& out, const std::vector<FailureNote>& notes) {
  out.begin_array();
  for (const FailureNote& note : notes) write_members(out.begin_object(), note).end_object();
  out.end_array();
}

void write_incidents(JsonWriter& out, const Report& report) {
  out.begin_array();
  for (const auto& [cause, incident] : report.incidents) {
    out.begin_object().member("cause", cause).member("stderr", incident.last_words);
    out.member("excuse", incident.excuse).end_object();
  }
  out.end_array();
}

void write_campaign(JsonWriter& out, const CampaignRecord& record) {
  out.begin_object().member("cases", record.cases).member("timed", record.is_timed);
  out.member("corpus", record.corpus).member("replayed", record.replayed);
  out.member("saved", record.saved).member("branches", record.branches);
  out.member("known", record.known)
      .member("had_a_corpus", record.had_a_corpus)
      .key("unreached")
      .list(record.unreached);
  if (record.guided) out.member("guided", *record.guided);
  out.key("shrink_milliseconds").list(record.shrink_milliseconds).end_object();
}

void write_context(JsonWriter& out, const RunContext& context) {
  out.key("backend").begin_object().member("spec", context.backend);
  out.member("name", context.backend_name).key("declared").list(context.declared);
  write_map(out.key("binaries"), context.binaries);
  if (!context.absent.empty()) out.key("absent").list(context.absent);
  out.key("flags").list(context.replay_flags).member("reproduce", context.reproduce).end_object();
  if (context.vectors.empty()) {
    out.member("suite", context.suite).member("suite_version", context.suite_version);
    out.member("seed", context.seed);
  } else {
    out.member("vectors", context.vectors);
  }
  out.member("profile", context.profile);
  if (!context.budget.empty()) out.member("budget", context.budget);
  out.member("shard", text(context.shard.index, "/", context.shard.count));
  write_map(out.key("plan"), context.plan);
  out.key("untestable").list(context.untestable).key("unchecked").list(context.unchecked);
  if (context.campaign) write_campaign(out.key("campaign"), *context.campaign);
  out.key("required").begin_array();
  for (const auto& [subject, cases] : context.required) {
    out.begin_object().member("op", subject.op).member("type", subject.type);
    out.member("cases", cases).end_object();
  }
  out.end_array();
}

void write_model(JsonWriter& out, const Report& report) {
  const ModelSummary& model = *report.context.model;
  out.key("model").begin_object().member("file", model.file).member("sha256", model.sha256);
  out.key("inputs").list(model.inputs).member("inputs_sha256", model.inputs_sha256);
  out.member("further_subgraphs", model.further_subgraphs).end_object();
  const std::optional<std::size_t> first = first_departure(report.layers);
  out.key("first_departure").raw(first ? text(*first) : "null").key("layers").begin_array();
  for (std::size_t number = 0; number < report.layers.size(); ++number) {
    const LayerRecord& layer = report.layers[number];
    const LayerSummary& summary = layer.summary;
    out.begin_object().member("layer", number).member("op", summary.op);
    out.member("name", summary.name).member("output", summary.output);
    write_members(out.member("outcome", name_of(outcome_of(layer).kind)), layer.tally);
    out.member("apart", layer.apart).member("withheld", layer.withheld);
    out.member("differing", layer.differing).member("why_untested", summary.why_untested);
    out.member("in_a_wrong_chain", layer.is_in_a_wrong_chain);
    out.member("needs_the_whole_model", summary.needs_the_whole_model);
    out.member("why_unsupported", layer.why_unsupported).member("note", summary.note).end_object();
  }
  out.end_array();
}

// Within the report's folder.
std::string last_two_parts(const std::filesystem::path& path) {
  return path.parent_path().filename() / path.filename();
}

void write_example(JsonWriter& out, const FailureGroup& group, const RunContext& context) {
  const Example& example = group.smallest;
  out.begin_object().member("id", example.id).member("operands", example.operands);
  out.member("detail", example.detail).member("passes_alone", group.is_flaky);
  out.member("replay", replay_command(context, example));
  out.member("explain", explain_command(context, group));
  out.member("shrunk", example.is_shrunk).member("size", example.size);
  out.member("file", last_two_parts(example.files.vectors));
  out.member("reproducer", last_two_parts(example.files.reproducer));
  out.member("stderr", example.backend_output).key("rows").begin_array();
  for (const Example::Row& row : example.rows) {
    out.begin_object().member("at", row.place).member("operands", row.operands);
    out.member("expected", row.expected).member("actual", row.actual);
    out.member("wrong", row.is_wrong).end_object();
  }
  out.end_array().key("pictures").begin_array();
  for (const Picture& picture : example.pictures)
    out.begin_object().member("title", picture.title).key("rows").list(picture.rows).end_object();
  out.end_array().end_object();
}

// What it takes to merge the group with another.
void write_state(JsonWriter& out, const GroupKey& key, const FailureGroup& group) {
  out.begin_object().member("cause", key.cause).member("pattern", key.pattern);
  out.member("needs", key.needs)
      .member("when", kWhenNames.at(static_cast<std::size_t>(group.when)));
  if (group.errors) {
    out.key("errors").begin_object().member("least", hexadecimal(group.errors->least, 128));
    out.member("greatest", hexadecimal(group.errors->greatest, 128));
    out.member("unmeasured", group.errors->unmeasured).end_object();
  }
  out.key("models").begin_array();
  for (const Match& match : group.matches) {
    out.begin_object().member("model", match.hypothesis).member("description", match.description);
    out.member("partial", match.is_partial).end_object();
  }
  out.end_array().key("clues").begin_array();
  for (const auto& [phrase, trait] : group.traits) {
    out.begin_object().member("phrase", phrase).member("surprise", trait.surprise);
    out.member("topic", kTopicNames.at(static_cast<std::size_t>(trait.topic))).end_object();
  }
  out.end_array().key("wrong_pairs").list(group.wrong_pairs).end_object();
}

void write_trigger(JsonWriter& out, const Trigger& trigger) {
  out.begin_object().member("text", trigger.in_words()).member("factors", trigger.factors());
  out.key("conditions").begin_array();
  for (const auto& [factor, needs, passes] : trigger.conditions)
    out.begin_object()
        .member("factor", factor)
        .member("needs", needs)
        .member("passes", passes)
        .end_object();
  out.end_array().end_object();
}

void write_group(JsonWriter& out, const Report& report, const Report::Group& entry) {
  const auto& [key, group] = entry;
  out.begin_object().member("op", key.subject.op).member("type", key.subject.type);
  out.member("kind", name_of(key.kind)).member("cause", headline(key, group));
  out.member("cases", group.cases).member("flaky", group.is_flaky).key("matches").begin_array();
  for (const Match& match : group.matches) out.value(match.description);
  out.end_array().key("shared").list(telling_traits(report, entry)).key("ids").list(group.ids);
  if (key.apart) out.member("apart", name_of(*key.apart));
  write_map(out.key("families"), group.families);
  write_map(out.key("types"), group.types);
  write_map(out.key("symptoms"), group.symptoms);
  if (!group.functions.empty()) write_map(out.key("functions"), group.functions);
  write_trigger(out.member("confirmed", group.is_confirmed).key("trigger"), group.trigger);
  write_example(out.key("smallest"), group, report.context);
  write_state(out.key("state"), key, group);
  out.end_object();
}

void write_members(JsonWriter& out, const KernelCost& cost) {
  if (const auto rate = cost.instructions_an_element())
    out.key("instructions_per_element").raw(fmt::format("{:.2f}", *rate));
  const auto& [all, long_rows, peak_stack] = cost;
  out.member("peak_stack", peak_stack).key("cost_sums");
  out.list(std::array{all.instructions, all.lanes, long_rows.instructions, long_rows.lanes});
}

void write_functions(JsonWriter& out, const Report& report) {
  out.begin_array();
  for (const auto& [name, function] : report.by_function) {
    write_members(out.begin_object().member("function", name), function.tally);
    if (function.cost.peak_stack > 0) write_members(out, function.cost);
    out.end_object();
  }
  out.end_array();
}

void write_source_coverage(JsonWriter& out, const SourceCoverage& coverage) {
  out.begin_array();
  for (const auto& [path, file] : coverage) {
    out.begin_object().member("file", path).key("lines").begin_array();
    for (const auto& [number, line] : file) {
      out.begin_object().member("line", number).member("runs", line.runs);
      if (!line.branches.empty()) out.key("branches").list(line.branches);
      if (!line.is_whole()) out.member("source", line.source);
      out.end_object();
    }
    out.end_array().end_object();
  }
  out.end_array();
}

void write_proofs(JsonWriter& out, const Report& report) {
  out.member("proof_reading", report.context.proof_reading).key("proofs").begin_array();
  for (const KernelProof& proof : report.proofs) {
    out.begin_object().member("op", proof.subject.op).member("type", proof.subject.type);
    out.member("function", proof.function).member("verdict", name_of(proof.verdict()));
    out.member("right_values", proof.has_right_values).key("shapes").list(proof.shapes);
    out.key("findings").begin_array();
    for (const ProofFinding& one : proof.findings) {
      out.begin_object()
          .member("kind", name_of(one.kind))
          .member("place", one.place)
          .member("what", one.what);
      out.member("shape", one.shape)
          .member("replay", one.replay)
          .member("file", one.vectors)
          .end_object();
    }
    out.end_array().end_object();
  }
  out.end_array();
}

void write_counts(JsonWriter& out, const Report& report) {
  out.key("by_type").begin_array();
  for (const auto& [subject, tally] : report.by_type) {
    write_members(out.begin_object().member("op", subject.op).member("type", subject.type), tally);
    if (const auto cost = report.costs.find(subject); cost != report.costs.end())
      write_members(out, cost->second);
    if (const auto census = report.passing.find(subject); census != report.passing.end())
      write_map(out.member("sampled", census->second.cases).key("traits"), census->second.having);
    out.end_object();
  }
  out.end_array().key("apart").begin_object();
  for (const auto& [level, tally] : report.apart) {
    write_members(out.key(name_of(level)).begin_object(), tally);
    out.end_object();
  }
  out.end_object().member("unspecified", report.unspecified);
  write_map(out.key("why_unsupported"), report.why_unsupported);
  write_map(out.key("notes"), report.notes);
  write_map(out.key("disputed"), report.disputed);
  write_map(out.key("excuses"), report.excuses);
  out.key("unmet").begin_array();
  for (const Requirement& least : report.unmet()) {
    out.begin_object().member("op", least.subject.op).member("type", least.subject.type);
    out.member("required", least.cases)
        .member("judged", report.covered(least.subject))
        .end_object();
  }
  out.end_array();
}

}  // namespace

FailureEntry entry_of(const Verdict::Evidence& evidence, std::string_view hypothesis) {
  const Failure& failure = evidence.failure;
  JsonWriter out;
  // The reference can give the answer again, and so can the backend.
  const bool is_large = size_of(evidence.golden) > kLargestWholeCase;
  if (is_large) {
    write_members(out.begin_object(), evidence.golden.test);
    if (!evidence.golden.profile.is_default()) out.member("profile", evidence.golden.profile.name);
  } else {
    write_members(out.begin_object(), evidence.golden);
  }
  out.member("failure",
             failure.detail.empty() ? failure.cause : failure.cause + ": " + failure.detail);
  if (failure.output > 0) out.member("failed_output", failure.output);
  if (failure.element) out.member("element", *failure.element);
  if (!hypothesis.empty()) out.member("model", hypothesis);
  if (failure.observed && !is_large) {
    write_members(out.key("observed").begin_object(), *failure.observed);
    out.end_object();
  }
  FailureEntry entry = entry_without_the_case(evidence);
  entry.case_json = out.end_object().text();
  return entry;
}

FailureEntry entry_without_the_case(const Verdict::Evidence& evidence) {
  const Failure& failure = evidence.failure;
  return {{evidence.golden.test.id, std::string(name_of(failure.kind)), full_cause(failure),
           signature_of(evidence)},
          failure.detail,
          failure.backend_output};
}

std::string failure_json(const FailureEntry& entry, std::string_view file) {
  JsonWriter out;
  write_members(out.begin_object(), entry.note).member("detail", entry.detail);
  if (!entry.case_json.empty()) out.member("file", file);
  if (!entry.backend_output.empty()) out.member("stderr", entry.backend_output);
  if (!entry.case_json.empty()) out.key("case").raw(entry.case_json);
  return out.end_object().text();
}

std::string report_json_head(const Report& report) {
  JsonWriter out;
  out.begin_object().member("report_version", kReportVersion);
  out.member("assay", report.context.version).member("verdict", name_of(report.conclusion()));
  write_members(out.key("summary").begin_object(), report.total);
  write_context(out.end_object(), report.context);
  out.member("suite_hash", to_text(Digest{report.suite_hash}));
  out.key("seconds").raw(fmt::format("{:.3f}", report.seconds));
  if (report.context.model) write_model(out, report);
  write_counts(out, report);
  if (!report.by_function.empty()) write_functions(out.key("by_function"), report);
  if (!report.coverage.empty()) write_source_coverage(out.key("coverage"), report.coverage);
  if (!report.proofs.empty()) write_proofs(out, report);
  write_notes(out.key("known_failures"), report.known);
  write_notes(out.key("fixed"), report.fixed);
  out.key("idle").list(report.context.allows_idle_terms ? std::set<std::string>() : report.idle);
  write_incidents(out.key("incidents"), report);
  out.key("stale").list(report.stale).key("groups").begin_array();
  for (const Report::Group& entry : report.groups) write_group(out, report, entry);
  return out.end_array().key("failures").begin_array().text();
}

std::string report_json_tail(const std::map<std::string, std::string>& files) {
  JsonWriter out;
  write_map(out, files);
  return text("],\"files\":", out.text(), "}\n");
}

std::string overview_json(std::span<const Report> reports,
                          const std::vector<std::string>& folders) {
  Tally total;
  for (const Report& report : reports) total.add(report.total);
  JsonWriter out;
  out.begin_object().member("report_version", kReportVersion).member("assay", ASSAY_VERSION);
  out.member("verdict", name_of(worst_conclusion(reports)));
  write_members(out.key("summary").begin_object(), total);
  return out.end_object().key("reports").list(folders).end_object().line();
}

}  // namespace assay
