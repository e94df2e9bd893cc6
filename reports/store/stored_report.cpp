#include "reports/store/stored_report.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "reference/core/error.h"
#include "reports/record/layers.h"
#include "reports/store/inventory.h"
#include "vectors/format/case_json.h"
#include "vectors/format/digest.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

fs::path report_file_at(const fs::path& path) {
  return fs::is_directory(path) ? path / kReportName : path;
}

std::uint64_t natural(Json json, std::string_view what) {
  return static_cast<std::uint64_t>(json.integer(what, 0, UINT64_MAX));
}

// Earlier releases wrote fewer keys, so one that is absent has its default.
std::uint64_t number_at(Json object, std::string_view key) {
  const auto value = object.find(key);
  return value ? natural(*value, key) : 0;
}

std::string text_at(Json object, std::string_view key) {
  const auto value = object.find(key);
  return value ? std::string(value->string(key)) : "";
}

bool flag_at(Json object, std::string_view key) {
  const auto value = object.find(key);
  return value && value->boolean(key);
}

void each_at(Json object, std::string_view key, const std::function<void(Json)>& visit) {
  if (const auto list = object.find(key)) list->for_each(key, std::cref(visit));
}

Words texts_at(Json object, std::string_view key) {
  Words texts;
  each_at(object, key, [&](Json item) { texts.emplace_back(item.string(key)); });
  return texts;
}

std::vector<std::uint64_t> numbers_at(Json object, std::string_view key) {
  std::vector<std::uint64_t> numbers;
  each_at(object, key, [&](Json item) { numbers.push_back(natural(item, key)); });
  return numbers;
}

Counts counts_at(Json object, std::string_view key) {
  Counts counts;
  if (const auto map = object.find(key))
    for (const auto& [name, value] : map->members())
      counts[std::string(name)] = natural(value, key);
  return counts;
}

std::map<std::string, std::string> dictionary_at(Json object, std::string_view key) {
  std::map<std::string, std::string> texts;
  if (const auto map = object.find(key))
    for (const auto& [name, value] : map->members()) texts[std::string(name)] = value.string(key);
  return texts;
}

template <typename Enum, typename Names>
Enum choice_at(Json object, std::string_view key, const Names& names) {
  return static_cast<Enum>(read_choice(object.at(key), key, {names.begin(), names.end()}));
}

Bits wide_number_at(Json object, std::string_view key) {
  const std::string digits = text_at(object, key);
  Bits value = 0;
  for (std::size_t start = 2; start + 16 <= digits.size(); start += 16) {
    std::uint64_t half = 0;
    std::from_chars(digits.data() + start, digits.data() + start + 16, half, 16);
    value = value << 64 | half;
  }
  if (hexadecimal(value, 128) != digits) object.fail_wanting(key, "0x and 32 digits");
  return value;
}

fs::path file_at(Json object, std::string_view key, const fs::path& folder) {
  const std::string name = text_at(object, key);
  if (name.empty()) return {};
  if (!stays_inside(name)) object.fail_wanting(key, "a file in the report's folder");
  return folder / name;
}

OpType subject_of(Json json) { return {text_at(json, "op"), text_at(json, "type")}; }

FailureNote note_of(Json json) {
  FailureNote note{text_at(json, "id"), text_at(json, "kind"), text_at(json, "cause")};
  if (const auto answer = json.find("answer")) note.signature = read_signature(*answer);
  return note;
}

// The first release stored a failure's case and answer, but not their signature.
std::optional<Signature> signature_from_case(Json failure, OpCatalog ops) {
  const std::optional<Json> json = failure.find("case");
  if (!json) return std::nullopt;
  const std::string cause = text_at(failure, "cause");
  Verdict::Evidence evidence{
      as_stored(read_case(*json, ops), kDefaultProfile),
      {choice_at<FailureKind>(failure, "kind", kFailureKindNames),
       cause.substr(0, cause.find("; pattern ")), text_at(failure, "detail")}};
  if (const auto observed = json->find("observed"))
    evidence.failure.observed = read_answer(*observed);
  return signature_of(evidence);
}

Tally tally_of(Json json) {
  return {.passed = natural(json.at("passed"), "passed"),
          .failed = natural(json.at("failed"), "failed"),
          .known = number_at(json, "known"),
          .unsupported = number_at(json, "unsupported"),
          .not_run = number_at(json, "not_run"),
          .lanes = number_at(json, "lanes"),
          .bounded = number_at(json, "bounded")};
}

CampaignRecord campaign_of(Json json) {
  return {.cases = number_at(json, "cases"),
          .is_timed = flag_at(json, "timed"),
          .replayed = number_at(json, "replayed"),
          .corpus = text_at(json, "corpus"),
          .saved = number_at(json, "saved"),
          .branches = number_at(json, "branches"),
          .unreached = texts_at(json, "unreached"),
          .shrink_milliseconds = numbers_at(json, "shrink_milliseconds"),
          .known = text_at(json, "known"),
          .had_a_corpus = flag_at(json, "had_a_corpus"),
          .guided = json.find("guided") ? std::optional(number_at(json, "guided")) : std::nullopt};
}

ModelSummary model_of(Json json) {
  return {text_at(json, "file"), text_at(json, "sha256"), texts_at(json, "inputs"),
          text_at(json, "inputs_sha256"), number_at(json, "further_subgraphs")};
}

// The first release listed a layer that it could not test whether or not that was selected.
bool lists_unselected_layers(Json report) {
  const auto plan = dictionary_at(report, "plan");
  return !report.find("idle") &&
         (plan.contains("--op") || plan.contains("--type") || plan.contains("--filter"));
}

LayerRecord layer_of(Json json, Json report) {
  const std::string outcome = text_at(json, "outcome");
  const bool is_selected =
      outcome != name_of(LayerOutcome::Kind::unselected) &&
      !(outcome == name_of(LayerOutcome::Kind::untested) && lists_unselected_layers(report));
  return {.summary = {text_at(json, "op"), text_at(json, "name"), text_at(json, "output"),
                      text_at(json, "why_untested"), text_at(json, "note"),
                      flag_at(json, "needs_the_whole_model")},
          .tally = tally_of(json),
          .apart = number_at(json, "apart"),
          .why_unsupported = text_at(json, "why_unsupported"),
          .is_selected = is_selected,
          .withheld = number_at(json, "withheld"),
          .differing = number_at(json, "differing"),
          .is_in_a_wrong_chain = flag_at(json, "in_a_wrong_chain")};
}

RunContext context_of(Json json) {
  const Json backend = json.at("backend");
  RunContext context{.backend = text_at(backend, "spec"),
                     .backend_name = text_at(backend, "name"),
                     .suite = text_at(json, "suite"),
                     .suite_version = static_cast<int>(number_at(json, "suite_version")),
                     .seed = number_at(json, "seed"),
                     .vectors = text_at(json, "vectors"),
                     .profile = text_at(json, "profile"),
                     .replay_flags = texts_at(backend, "flags"),
                     .declared = texts_at(backend, "declared"),
                     .binaries = dictionary_at(backend, "binaries"),
                     .reproduce = text_at(backend, "reproduce"),
                     .budget = text_at(json, "budget"),
                     .version = text_at(json, "assay"),
                     .plan = dictionary_at(json, "plan"),
                     .untestable = texts_at(json, "untestable"),
                     .unchecked = texts_at(json, "unchecked"),
                     .absent = texts_at(backend, "absent")};
  try {
    context.shard = Shard::parse(text_at(json, "shard"));
  } catch (const Error&) {
    json.at("shard").fail_wanting("\"shard\"", "I/N");
  }
  if (const auto campaign = json.find("campaign")) context.campaign = campaign_of(*campaign);
  if (const auto model = json.find("model")) context.model = model_of(*model);
  each_at(json, "required", [&](Json least) {
    context.required.push_back({subject_of(least), number_at(least, "cases")});
  });
  return context;
}

KernelCost cost_of(Json row) {
  std::vector<std::uint64_t> sums = numbers_at(row, "cost_sums");
  sums.resize(4);
  return {{sums[0], sums[1]}, {sums[2], sums[3]}, number_at(row, "peak_stack")};
}

void read_type_row(Json row, Report& report) {
  const OpType subject = subject_of(row);
  report.by_type[subject] = tally_of(row);
  if (row.find("sampled"))
    report.passing[subject] = {number_at(row, "sampled"), counts_at(row, "traits")};
  if (row.find("peak_stack")) report.costs[subject] = cost_of(row);
}

void read_covered_file(Json json, SourceCoverage& coverage) {
  FileCoverage& file = coverage[text_at(json, "file")];
  each_at(json, "lines", [&](Json line) {
    file[number_at(line, "line")] = {number_at(line, "runs"), numbers_at(line, "branches"),
                                     text_at(line, "source")};
  });
}

KernelProof proof_in(Json json) {
  KernelProof proof{subject_of(json), text_at(json, "function"), texts_at(json, "shapes"),
                    flag_at(json, "right_values")};
  each_at(json, "findings", [&](Json one) {
    proof.findings.push_back({choice_at<ProofFinding::Kind>(one, "kind", kFindingKindNames),
                              text_at(one, "place"), text_at(one, "what"), text_at(one, "shape"),
                              text_at(one, "replay"), text_at(one, "file")});
  });
  if (proof.shapes.empty() && proof.findings.empty())
    json.fail("a proof has neither shapes nor findings");
  return proof;
}

Example example_in(Json json, const fs::path& folder) {
  Example example{.id = text_at(json, "id"),
                  .size = number_at(json, "size"),
                  .operands = text_at(json, "operands"),
                  .detail = text_at(json, "detail"),
                  .backend_output = text_at(json, "stderr"),
                  .is_shrunk = flag_at(json, "shrunk"),
                  .files = {file_at(json, "file", folder), file_at(json, "reproducer", folder)}};
  each_at(json, "rows", [&](Json row) {
    example.rows.push_back({text_at(row, "at"), text_at(row, "operands"), text_at(row, "expected"),
                            text_at(row, "actual"), flag_at(row, "wrong")});
  });
  each_at(json, "pictures", [&](Json picture) {
    example.pictures.push_back({text_at(picture, "title"), texts_at(picture, "rows")});
  });
  return example;
}

void read_state(Json state, GroupKey& key, FailureGroup& group) {
  key.cause = text_at(state, "cause");
  key.pattern = text_at(state, "pattern");
  key.needs = text_at(state, "needs");
  group.when = choice_at<WrongWhen>(state, "when", kWhenNames);
  if (const auto errors = state.find("errors")) {
    group.errors = {wide_number_at(*errors, "least"), wide_number_at(*errors, "greatest"),
                    flag_at(*errors, "unmeasured")};
  }
  each_at(state, "models", [&](Json match) {
    group.matches.push_back(
        {text_at(match, "model"), text_at(match, "description"), flag_at(match, "partial")});
  });
  each_at(state, "clues", [&](Json trait) {
    group.traits[text_at(trait, "phrase")] = {
        choice_at<FailureTrait::Topic>(trait, "topic", kTopicNames), number_at(trait, "surprise")};
  });
  for (const std::uint64_t lanes : numbers_at(state, "wrong_pairs"))
    group.wrong_pairs.push_back(static_cast<std::uint32_t>(lanes));
  if (!group.wrong_pairs.empty() && group.wrong_pairs.size() != FailureGroup::kPairs)
    state.fail_wanting("\"wrong_pairs\"", "65,536 counts or none");
}

void read_group(Json json, const fs::path& folder, Report& report) {
  GroupKey key{std::nullopt, subject_of(json),
               choice_at<FailureKind>(json, "kind", kFailureKindNames), text_at(json, "cause"), ""};
  if (json.find("apart")) key.apart = choice_at<Level>(json, "apart", kLevelNames);
  FailureGroup group{.cases = number_at(json, "cases"),
                     .is_flaky = flag_at(json.at("smallest"), "passes_alone"),
                     .families = counts_at(json, "families"),
                     .types = counts_at(json, "types"),
                     .symptoms = counts_at(json, "symptoms"),
                     .functions = counts_at(json, "functions"),
                     .is_confirmed = flag_at(json, "confirmed"),
                     .ids = texts_at(json, "ids"),
                     .smallest = example_in(json.at("smallest"), folder)};
  if (const auto trigger = json.find("trigger")) {
    each_at(*trigger, "conditions", [&](Json one) {
      group.trigger.conditions.push_back(
          {text_at(one, "factor"), text_at(one, "needs"), text_at(one, "passes")});
    });
  }
  read_state(json.at("state"), key, group);
  report.groups[key].add(group);
}

FailureFiles files_of(Json failure, const fs::path& folder) {
  const fs::path file = file_at(failure, "file", folder);
  if (file.empty()) return {};
  for (const char* extension : kReproducerExtensions) {
    const fs::path reproducer = fs::path(file).replace_extension(extension);
    if (fs::exists(reproducer)) return {file, reproducer};
  }
  return {file, ""};
}

void check_sums(Json json, const Report& report) {
  Tally rows;
  for (const auto& [subject, tally] : report.by_type) rows.add(tally);
  std::uint64_t grouped = 0;
  for (const Report::Group* entry : report.gating_groups()) grouped += entry->second.cases;
  const std::uint64_t listed = report.context.campaign ? report.gating_groups().size() : grouped;
  if (rows.passed != report.total.passed || rows.failed != report.total.failed ||
      grouped != report.total.failed || json.at("failures").size("failures") != listed) {
    json.fail("the report is damaged: its types, groups and failures do not add up to its summary");
  }
}

Json only_object(JsonReader& reader, const fs::path& file) {
  const std::optional<Json> json = reader.next(kMaxReportBytes);
  if (!json) throw Error(file.string() + ": is empty");
  const auto version = json->at("report_version").integer("\"report_version\"", 1, INT32_MAX);
  if (version > kReportVersion)
    json->fail(text("this report is from a newer assay: its format version is ",
                    static_cast<int>(version)));
  if (json->find("reports")) json->fail("this only sets reports side by side; name their folders");
  return *json;
}

}  // namespace

StoredReport::StoredReport(const fs::path& path)
    : file_(report_file_at(path)),
      reader_(file_, kMaxReportBytes),
      json_(only_object(reader_, file_)) {}

Report StoredReport::read() const {
  Report report{.context = context_of(json_),
                .seconds = std::strtod(json_.at("seconds").number_text("seconds").c_str(), nullptr),
                .total = tally_of(json_.at("summary")),
                .why_unsupported = counts_at(json_, "why_unsupported"),
                .notes = counts_at(json_, "notes"),
                .disputed = counts_at(json_, "disputed"),
                .unspecified = number_at(json_, "unspecified"),
                .excuses = counts_at(json_, "excuses"),
                .stale = texts_at(json_, "stale")};
  report.suite_hash = read_digest(json_.at("suite_hash")).value;
  each_at(json_, "by_type", [&](Json row) { read_type_row(row, report); });
  each_at(json_, "by_function", [&](Json row) {
    report.by_function[text_at(row, "function")] = {tally_of(row), cost_of(row)};
  });
  each_at(json_, "coverage", [&](Json file) { read_covered_file(file, report.coverage); });
  report.context.proof_reading = text_at(json_, "proof_reading");
  each_at(json_, "proofs", [&](Json proof) { report.proofs.push_back(proof_in(proof)); });
  for (const Level level : {Level::disputed, Level::invalid}) {
    if (const auto tally = json_.at("apart").find(name_of(level)))
      report.apart[level] = tally_of(*tally);
  }
  each_at(json_, "layers", [&](Json layer) { report.layers.push_back(layer_of(layer, json_)); });
  each_at(json_, "known_failures", [&](Json note) { report.known.push_back(note_of(note)); });
  for (std::string& term : texts_at(json_, "idle")) report.idle.insert(std::move(term));
  report.incidents = incidents();
  each_at(json_, "fixed", [&](Json note) { report.fixed.push_back(note_of(note)); });
  each_at(json_, "groups", [&](Json group) { read_group(group, file_.parent_path(), report); });
  check_sums(json_, report);
  return report;
}

std::map<std::string, Incident> StoredReport::incidents() const {
  std::map<std::string, Incident> all;
  each_at(json_, "incidents", [&](Json one) {
    all[text_at(one, "cause")] = {text_at(one, "stderr"), text_at(one, "excuse")};
  });
  return all;
}

std::vector<FailureNote> StoredReport::notes(OpCatalog ops) const {
  std::vector<FailureNote> all;
  for (const char* list : {"failures", "known_failures"}) {
    json_.at(list).for_each(list, [&](Json failure) {
      FailureNote& note = all.emplace_back(note_of(failure));
      if (!note.signature) note.signature = signature_from_case(failure, ops);
    });
  }
  return all;
}

std::optional<std::string> StoredReport::known_list() const {
  const fs::path file = file_.parent_path() / kKnownListName;
  const auto files = json_.find("files");
  if (!files || !fs::is_regular_file(file) || text_at(*files, kKnownListName) != sha256_of(file))
    return std::nullopt;
  return read_file(file);
}

void StoredReport::for_each_failure(const std::function<void(const FailureEntry&)>& visit) const {
  json_.at("failures").for_each("\"failures\"", [&](Json failure) {
    FailureEntry entry = read_failure_files(files_of(failure, file_.parent_path()));
    entry.note = note_of(failure);
    entry.detail = text_at(failure, "detail");
    entry.backend_output = text_at(failure, "stderr");
    visit(entry);
  });
}

FailureEntry read_failure_files(const FailureFiles& files) {
  if (files.vectors.empty()) return {};
  // It goes into report.json as it is, so it must be one whole object.
  JsonReader reader(files.vectors);
  const bool has_one = reader.next().has_value();
  if (!has_one || reader.next()) throw Error(files.vectors + ": must hold one case");
  FailureEntry entry{.case_json = read_file(files.vectors)};
  entry.case_json.erase(entry.case_json.rfind('}') + 1).erase(0, entry.case_json.find('{'));
  if (files.reproducer.empty()) return entry;
  entry.extension = fs::path(files.reproducer).extension();
  entry.reproducer = read_file(files.reproducer);
  return entry;
}

}  // namespace assay
