#include "tools/assay/report_builder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "conformance/diagnose/diagnosis.h"
#include "conformance/link/interrupt.h"
#include "reference/model/whole_model.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "reports/record/extended_groups.h"
#include "reports/record/wording.h"
#include "reports/render/text_report.h"
#include "reports/store/requirements.h"
#include "vectors/cases/generators.h"
#include "vectors/suite/model_cases.h"

namespace assay::cli {

namespace {

// A shell takes no longer word, with room to spare.
constexpr std::size_t kLongestInlineCase = 4000;

std::map<std::string, std::string> plan_of(const SelectOptions& select, const JudgeOptions& judge) {
  std::map<std::string, std::string> plan;
  const auto add = [&](const char* name, const std::set<std::string>& values) {
    if (!values.empty()) plan[name] = fmt::format("{}", fmt::join(values, " "));
  };
  add("--op", {select.ops.begin(), select.ops.end()});
  add("--type", {select.types.begin(), select.types.end()});
  add("--filter", {select.filters.begin(), select.filters.end()});
  add("--gate", {judge.gate.begin(), judge.gate.end()});
  for (const auto& [name, path] :
       {std::pair{"--known", judge.known}, {"--require", judge.require}}) {
    if (std::filesystem::is_regular_file(path)) plan[name] = sha256_of(path);
  }
  if (!select.profile.empty()) plan[kProfileWasChosen] = "yes";
  if (select.own_answers) plan["--own-answers"] = "given";
  if (!judge.baseline.empty()) plan["--baseline"] = "given";
  return plan;
}

// Counts from another version of the suite still hold the run, since they may be met.
std::vector<Requirement> requirements_in(const std::string& path, int suite_version) {
  Requirements own = read_requirements(path, all_ops());
  if (own.suite_version < suite_version) {
    warn(text(path, " counts the cases of version ", own.suite_version,
              " of the suite, and version ", suite_version,
              " has other counts. To upgrade, run once with --report DIR and without --require, "
              "and take DIR/require.jsonl in its place"));
  }
  return std::move(own.lines);
}

}  // namespace

ReportBuilder::ReportBuilder(const Provenance& provenance, const SelectOptions& select,
                             const JudgeOptions& judge, const ModelLayers* model)
    : selection_(selection_of(select)) {
  report_.idle = selection_.terms();
  report_.context.allows_idle_terms = judge.allows_idle_terms;
  RunContext& run = context();
  run.vectors = select.vectors;
  run.suite = provenance.suite;
  run.suite_version = provenance.suite_version;
  run.seed = select.seed;
  run.profile = provenance.profile;
  if (model) {
    describe_layers(*model);
  } else {
    run.untestable = provenance.untested;
  }
  run.gate = {std::ranges::count(judge.gate, "disputed") > 0,
              std::ranges::count(judge.gate, "invalid") > 0};
  if (!judge.gate.empty())
    run.replay_flags = {"--gate", fmt::format("{}", fmt::join(judge.gate, ","))};
  if (select.own_answers && !select.vectors.empty()) run.replay_flags.emplace_back("--own-answers");
  if (!judge.shard.empty()) run.shard = Shard::parse(judge.shard);
  if (!judge.require.empty())
    run.required = requirements_in(judge.require, provenance.suite_version);
  read_earlier(select, judge);
  run.plan = plan_of(select, judge);  // it hashes those files, so they are checked first
  catch_interrupts();
  if (judge.report.empty()) return;
  folder_.emplace(judge.report);
  before_report_ = judge.before_report;
  for (const std::string& input : {select.vectors, judge.require, judge.baseline})
    folder_->protect(input);
  folder_->protect_known_list(judge.known);
}

void ReportBuilder::describe_layers(const ModelLayers& model) {
  context().model = model.summary;
  for (std::size_t position = 0; position < model.layers.size(); ++position) {
    report_.layers.push_back({.summary = model.layers[position].summary,
                              .is_selected = selects(selection_, model, position)});
  }
  context().untestable = untested_subgraphs(model, selection_);
}

void ReportBuilder::read_earlier(const SelectOptions& select, const JudgeOptions& judge) {
  if (!judge.baseline.empty()) baseline_ = Baseline(judge.baseline, context(), all_ops());
  if (const std::size_t lacking = baseline_.without_answers(); lacking > 0) {
    warn(text(judge.baseline, " has ", counted(lacking, "known failure"),
              " without the wrong answer, which cannot be excused; write a new baseline"));
  }
  if (judge.known.empty()) return;
  const std::optional<Profile> chosen = chosen_profile(select);
  const Profile of_the_run = find_profile(context().profile);
  const auto complete = [&](StoredCase witness) {
    const Profile profile = chosen.value_or(witness.profile.value_or(of_the_run));
    return (select.own_answers ? as_stored : reevaluate)(std::move(witness), profile);
  };
  known_ = read_known_failures(JsonReader(judge.known, kMaxListFileBytes), all_ops(), complete);
}

void ReportBuilder::hold_against_earlier(Verdict& verdict) {
  const FailureNote* earlier = baseline_.failure_of(verdict.id);
  if (earlier && verdict.outcome == Outcome::passed) report_.fixed.push_back(*earlier);
  if (!verdict.evidence) return;
  excuse(verdict, known_.entries);
  list_as_known(verdict);
  if (verdict.outcome != Outcome::failed || !baseline_.excuses(*verdict.evidence)) return;
  verdict.outcome = Outcome::known;
  verdict.excuse = "in the baseline: " + full_cause(verdict.evidence->failure);
}

FailureEntry ReportBuilder::entry_for(const Verdict::Evidence& evidence,
                                      std::string_view hypothesis) {
  FailureEntry entry = entry_of(evidence, hypothesis);
  const auto make = generators_of(*evidence.golden.test.op).reproducer;
  const auto reproducer =
      make ? make(evidence.golden.test, context().folding_release) : std::nullopt;
  if (!reproducer) return entry;
  entry.extension = reproducer->extension;
  if (!reproducer->is_text) {
    entry.reproducer = reproducer->text;
    return entry;
  }
  entry.reproducer = text("// ", printable(text(entry.note.cause, ". ", entry.detail)), "\n");
  if (!context().reproduce.empty())
    entry.reproducer += text("// RUN: ", printable(context().reproduce), " %s\n");
  entry.reproducer += reproducer->text;
  return entry;
}

// A run with one bug may fail thousands of large cases, and their ids replay them.
FailureFiles ReportBuilder::store(const Verdict::Evidence& evidence) {
  constexpr std::size_t kAlwaysStored = 1024;
  constexpr std::size_t kMostStored = 1 << 20;
  const std::size_t size = size_of(evidence.golden);
  if (size > kAlwaysStored && (size > kLargestWholeCase || stored_ + size > kMostStored))
    return folder_->add(entry_without_the_case(evidence));
  stored_ += size > kAlwaysStored ? size : 0;
  return folder_->add(entry_for(evidence, {}));
}

FailureFiles ReportBuilder::store_example(const Verdict::Evidence& evidence) {
  return folder_ ? folder_->add_example(entry_for(evidence, {})) : FailureFiles{};
}

// A chain can only show what goes wrong between layers if each of them is right by itself.
void ReportBuilder::blame_layers_first(Verdict& verdict) {
  if (!verdict.evidence || !context().model) return;
  if (const auto layer = layer_in_id(verdict.id); layer && is_of_a_pass(verdict.id))
    wrong_layers_.insert(static_cast<std::int64_t>(*layer));
  const Golden& golden = verdict.evidence->golden;
  const auto is_wrong = [&](std::int64_t layer) { return wrong_layers_.contains(layer); };
  if (!verdict.op->parts || std::ranges::none_of(whole_model::layers_of(golden.test), is_wrong))
    return;
  verdict = Verdict::of(golden, Outcome::unsupported, "one of its layers differs by itself");
  verdict.is_declared = true;
}

void ReportBuilder::note_an_open_chain(const Verdict& verdict) {
  constexpr std::string_view kOpen =
      "models and chains in which a float layer may round in several ways";
  Words& unchecked = context().unchecked;
  if (context().model && verdict.op->parts && verdict.outcome == Outcome::unspecified &&
      std::ranges::count(unchecked, kOpen) == 0)
    unchecked.emplace_back(kOpen);
}

void ReportBuilder::mark_the_layers_of(const Example& smallest) {
  if (!smallest.evidence || !smallest.evidence->golden.test.op->parts) return;
  for (const std::int64_t layer : whole_model::layers_of(smallest.evidence->golden.test)) {
    if (layer < std::ssize(report_.layers)) report_.layers[layer].is_in_a_wrong_chain = true;
  }
}

void ReportBuilder::record(Verdict& verdict, double share_done) {
  throw_if_interrupted();
  blame_layers_first(verdict);
  note_an_open_chain(verdict);
  context().gate.narrow(verdict);
  const bool gates = context().gate.holds(verdict);
  if (gates) hold_against_earlier(verdict);
  report_.add(verdict);
  if (gates && (verdict.evidence || verdict.outcome == Outcome::passed))
    selection_.cross_off(report_.idle, verdict.op->name, verdict.type, verdict.id);
  if (verdict.outcome == Outcome::failed) {
    const GroupKey key = key_by_level(report_, verdict);
    FailureGroup& group = report_.group(key);
    const bool is_deferred = gates && will_regroup_;
    if (!is_deferred) diagnose(*verdict.evidence, group);
    const FailureFiles files = gates && folder_ ? store(*verdict.evidence) : FailureFiles{};
    group.add(*verdict.evidence, files);
    if (is_deferred) ledger_.add(key, *verdict.evidence, files);
  }
  show_progress(share_done);
}

void ReportBuilder::list_as_known(const Verdict& failed) {
  if (folder_) known_list_.add(*failed.evidence, failed.excuse);
}

void ReportBuilder::record_incident(const std::string& cause, const std::string& last_words) {
  Incident& incident = report_.incidents.try_emplace(cause, last_words).first->second;
  if (!incident.excuse.empty()) return;
  if (baseline_.excuses_incident(cause)) incident.excuse = "in the baseline: " + cause;
  if (const auto listed = known_.incidents.find(cause); listed != known_.incidents.end())
    incident.excuse = listed->second;
  if (!incident.excuse.empty()) count(report_.excuses, incident.excuse);
}

// The next campaign draws other cases, so a list of answers alone would not serve it.
void ReportBuilder::list_cause_as_known(const Report::Group& entry) {
  const auto& [key, group] = entry;
  const Verdict::Evidence& witness = *group.smallest.evidence;
  if (group.is_flaky) return;
  if (!group.matches.empty() && !group.matches[0].is_partial) {
    const std::string_view hypothesis = group.matches[0].hypothesis;
    const std::size_t colon = hypothesis.find(':');
    known_list_.add_cause(witness, hypothesis.substr(0, colon), hypothesis.substr(colon + 1));
  }
  for (const Predicate& predicate : generators_of(*witness.golden.test.op).predicates) {
    if (predicate.predicts_the_answer() && key.pattern.starts_with(text(predicate.name, ":")) &&
        fits(predicate, witness))
      known_list_.add_cause(witness, "predicate", predicate.name);
  }
}

void ReportBuilder::note_early_end() {
  context().unchecked.emplace_back("the cases after the first failure");
  context().required.clear();
  report_.idle.clear();
}

void ReportBuilder::show_progress(double share_done) {
  const Tally& total = report_.total;
  progress_.update(share_done, total.judged() + total.unsupported, total.failed);
}

// A campaign lists only its examples as failures, and their ids are in no suite.
void ReportBuilder::give_replay(FailureGroup& group) {
  Example& example = group.smallest;
  if (folder_) {
    const FailureEntry entry =
        entry_for(*example.evidence, group.matches.empty() ? "" : group.matches[0].hypothesis);
    example.files = context().campaign ? folder_->add(entry) : folder_->add_example(entry);
    example.file_names_hypothesis = true;
  } else if ((context().makes_its_own_cases() && example.files.vectors.empty()) ||
             (example.is_shrunk && !example.evidence->golden.test.earlier.empty())) {
    JsonWriter out;
    write_members(out.begin_object(), example.evidence->golden.test);
    if (out.end_object().text().size() <= kLongestInlineCase) example.line = out.text();
  }
}

Report ReportBuilder::finish() {
  progress_.clear();
  report_.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  for (auto& [key, group] : report_.groups) {
    if (!group.are_matches_tested) group.matches.clear();
  }
  rejoin_levels(report_);
  for (const Report::Group* entry : report_.gating_groups()) {
    give_replay(report_.groups.at(entry->first));
    mark_the_layers_of(entry->second.smallest);
    if (!folder_) continue;
    if (context().campaign) {
      list_cause_as_known(*entry);
    } else if (entry->second.smallest.is_shrunk) {
      known_list_.add(*entry->second.smallest.evidence);
    }
  }
  for (const auto& [subject, tally] : report_.by_type) {
    if (context().campaign && tally.judged() > 0)
      selection_.cross_off(report_.idle, subject.op, subject.type, "");
  }
  for (const KnownFailure& entry : known_.entries) {
    if (*entry.has_excused && entry.is_only_a_shape())
      context().unchecked.push_back(text("the wrong answers that ", entry.place, " excuses"));
  }
  if (known_list_.is_cut_short())
    warn(text(kKnownListName, " has only the first ", with_commas(KnownList::kMostAnswers),
              " failures"));
  if (before_report_) before_report_();
  if (folder_) warn_of_each(folder_->commit(report_, known_list_.lines(report_)));
  return std::move(report_);
}

int announce(const Report& report) {
  fmt::print("{}", to_text(report, stdout_takes_colour()));
  return exit_status_of(report.conclusion());
}

std::string folder_name(std::size_t number, const std::string& backend) {
  constexpr std::size_t kLongestName = 40;
  std::string name = backend.substr(0, kLongestName);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return text(number, "-", name);
}

}  // namespace assay::cli
