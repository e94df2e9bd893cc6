#include "conformance/diagnose/known_failures.h"

#include <algorithm>

#include "conformance/diagnose/diagnosis.h"
#include "reference/core/spelling.h"
#include "vectors/cases/generators.h"
#include "vectors/factors/variants.h"
#include "vectors/format/digest.h"
#include "vectors/format/tensor_json.h"

namespace assay {
namespace {

void read_matcher(Json json, KnownFailure& entry) {
  const OpDescriptor& op = *entry.witness.test.op;
  const auto predicate = json.find("predicate");
  const auto features = json.find("features");
  const std::string name(predicate ? predicate->string("\"predicate\"") : "");
  const std::string limits(features ? features->string("\"features\"") : "");
  const auto factors = json.find("factors");
  const std::string constraints(factors ? factors->string("\"factors\"") : "");
  const auto fault = json.find("fault");
  const auto profile = json.find("profile");
  if (fault && profile) json.fail(R"(an entry has a "fault" or a "profile", not both)");
  const std::string hypothesis =
      text(fault ? "fault:" : "profile:", fault ? fault->string("\"fault\"") : "",
           profile ? profile->string("\"profile\"") : "");
  try {
    if (fault || profile) entry.hypothesis = find_hypothesis(op, hypothesis);
    if (predicate) entry.predicate = &find_named("predicate", generators_of(op).predicates, name);
    if (features) entry.features.emplace(limits, op);
    if (factors) entry.factors = parse_constraints(constraints, op);
  } catch (const Error& error) {
    json.fail(error.what());
  }
  if (const auto answers = json.find("answers")) {
    entry.answers = read_list(*answers, "\"answers\"", read_signature);
    std::ranges::sort(entry.answers);
  }
  if (const auto cause = json.find("cause")) entry.cause = cause->string("\"cause\"");
  // All wrong answers have the same cause.
  const bool has_a_telling_cause = !entry.cause.empty() && !entry.is_only_a_shape();
  if (entry.answers.empty() && !predicate && !entry.hypothesis && entry.factors.empty() &&
      (!features || entry.features->empty()) && !has_a_telling_cause) {
    json.fail(
        R"(an entry needs a "predicate", "factors" or "features", a "fault" or a "profile", or "answers", )"
        R"(or a "cause" other than wrong values, )"
        "or it would hide every failure; --report writes a ready known.jsonl");
  }
}

std::vector<FailureKind> read_kinds(Json json) {
  const auto read_kind = [](Json one) {
    const std::vector<std::string_view> names(kFailureKindNames.begin(), kFailureKindNames.end());
    return static_cast<FailureKind>(read_choice(one, "kind", names));
  };
  return json.is(JsonKind::array) ? read_list(json, "\"kind\"", read_kind)
                                  : std::vector{read_kind(json)};
}

bool has_an_answer_for(const std::vector<Signature>& answers, const Case& test) {
  return std::ranges::binary_search(answers, fingerprint_of(test), {}, &Signature::test);
}

KnownFailure read_entry(Json json, OpCatalog ops, HeldCases& held) {
  json.allow_only("key",
                  {"reason", "op", "kind", "witness", "predicate", "factors", "features", "fault",
                   "profile", "answers", "functions", "cause", "depends_on_machine", "comment"});
  KnownFailure entry{json.place(), std::string(json.at("reason").string("\"reason\"")),
                     read_kinds(json.at("kind")),
                     held.complete(read_case(json.at("witness"), ops))};
  if (&read_op(json.at("op"), ops) != entry.witness.test.op)
    json.fail("the witness is a case of another op");
  if (const auto observed = json.at("witness").find("observed"))
    entry.observed = read_answer(*observed);
  read_matcher(json, entry);
  if (const auto functions = json.find("functions")) {
    entry.functions = read_list(*functions, "\"functions\"",
                                [](Json name) { return std::string(name.string("a function")); });
  }
  if (const auto depends = json.find("depends_on_machine"))
    entry.depends_on_machine = depends->boolean("\"depends_on_machine\"");
  if (entry.depends_on_machine && entry.is_only_a_shape())
    json.fail(R"(an entry with "depends_on_machine" must predict the wrong answer)");
  if (!entry.covers(entry.witness.test)) json.fail("the entry does not match its own witness");
  return entry;
}

}  // namespace

bool KnownFailure::covers(const Case& test) const {
  if (test.op != witness.test.op) return false;
  if (!answers.empty()) {
    if (!has_an_answer_for(answers, test)) return false;
    if (!features && !predicate && factors.empty()) return true;  // the case may be invalid
  }
  if (!has_answer_under(test, witness.profile)) return false;
  if (features && (test.type_name() != witness.test.type_name() || features->first_broken_by(test)))
    return false;
  if (!factors.empty()) {
    const Factors* own = factors_of(test);
    if (!own || test.type_name() != witness.test.type_name() ||
        !all_allow(factors, own->measure(test).numbers))
      return false;
  }
  return !predicate || predicate->holds(test);
}

bool KnownFailure::matches(const Verdict::Evidence& evidence, const Failure& part) const {
  const Golden& golden = evidence.golden;
  const auto has_its_kind = [&](const Failure& one) {
    return std::ranges::count(kinds, one.kind) > 0;
  };
  if (!functions.empty() && std::ranges::count(functions, part.function) == 0) return false;
  if (!cause.empty() && part.cause != cause) return false;
  // A crash in an earlier call fails the case that was to follow it.
  if (part.kind == FailureKind::crash && has_its_kind(part) && answers.empty() && !hypothesis &&
      std::ranges::any_of(golden.test.earlier, [&](const Case& one) { return covers(one); }))
    return true;
  if (!covers(golden.test)) return false;
  if (answers.empty() ? !has_its_kind(part)
                      : !std::ranges::binary_search(answers, signature_of(evidence)) ||
                            std::ranges::none_of(parts_of(evidence.failure), has_its_kind))
    return false;
  const auto predicts = [&](const Failure& failure) {
    if (!predicate && !hypothesis) return true;
    const Verdict::Evidence one{golden, failure};
    return (!predicate || fits(*predicate, one)) && (!hypothesis || hypothesis->match(one));
  };
  return predicts(part) && std::ranges::all_of(part.other_runs, predicts);
}

bool KnownFailure::matches(const Verdict& verdict) const {
  if (!verdict.evidence) return false;
  const Verdict::Evidence& evidence = *verdict.evidence;
  return matches(evidence, evidence.failure) ||
         std::ranges::any_of(evidence.failure.besides,
                             [&](const Failure& part) { return matches(evidence, part); });
}

bool KnownFailure::is_only_a_shape() const {
  return std::ranges::count(kinds, FailureKind::mismatch) > 0 && answers.empty() && !hypothesis &&
         (!predicate || !predicate->predicts_the_answer());
}

std::string KnownFailure::why_stale(const Verdict& verdict) const {
  // This build may lack its functions, or the memory for its witness.
  const auto has_judged_it = [&](const FunctionVerdict& one) {
    return std::ranges::count(functions, one.name) > 0 && one.outcome != Outcome::unsupported;
  };
  if (!functions.empty() && !verdict.functions.empty() &&
      std::ranges::none_of(verdict.functions, has_judged_it))
    return "";
  if (verdict.outcome == Outcome::passed)
    return depends_on_machine ? "" : text(place, ": its witness passes: ", reason);
  // The runtime still refuses it, though on this case that counts as declining.
  if (verdict.outcome == Outcome::unsupported && verdict.level == Level::disputed &&
      std::ranges::count(kinds, FailureKind::error) > 0)
    return "";
  if (!matches(verdict)) return text(place, ": its witness does not fail in this way: ", reason);
  if (!is_only_a_shape() || !observed || verdict.evidence->failure.kind != FailureKind::mismatch)
    return "";
  Verdict::Evidence listed{verdict.evidence->golden, verdict.evidence->failure};
  listed.failure.observed = observed;
  if (signature_of(listed) == signature_of(*verdict.evidence)) return "";
  return text(place, ": its witness now has another wrong answer: ", reason);
}

const KnownFailure* excuse(Verdict& verdict, const std::vector<KnownFailure>& entries) {
  if (!verdict.evidence) return nullptr;
  Failure& failure = verdict.evidence->failure;
  const auto entry_for = [&](const Failure& part) {
    return std::ranges::find_if(
        entries, [&](const KnownFailure& one) { return one.matches(*verdict.evidence, part); });
  };
  const auto entry = entry_for(failure);
  if (entry == entries.end()) return nullptr;
  const auto is_new = [&](const Failure& part) {
    return &part != &failure && entry_for(part) == entries.end();
  };
  if (lead_with(failure, is_new)) return nullptr;
  verdict.outcome = Outcome::known;
  verdict.excuse = entry->reason;
  *entry->has_excused = true;
  return &*entry;
}

KnownFailures read_known_failures(JsonReader reader, OpCatalog ops, const Completion& complete) {
  KnownFailures known;
  HeldCases held("the list of known failures", complete);
  while (const std::optional<Json> json = reader.next()) {
    if (const auto incident = json->find("incident")) {
      json->allow_only("key", {"reason", "incident", "comment"});
      const std::string reason(json->at("reason").string("\"reason\""));
      known.incidents[std::string(incident->string("\"incident\""))] =
          reason.empty() ? "known" : reason;
    } else {
      known.entries.push_back(read_entry(*json, ops, held));
    }
  }
  return known;
}

}  // namespace assay
