#include "conformance/diagnose/cause.h"

#include <algorithm>
#include <utility>

#include "conformance/diagnose/failure_traits.h"
#include "conformance/diagnose/hypotheses.h"
#include "reports/record/extended_groups.h"
#include "vectors/cases/generators.h"
#include "vectors/factors/variants.h"

namespace assay {
namespace {

bool is_a_slip(FailureKind kind) {
  using enum FailureKind;
  return kind == mismatch || kind == memory || kind == crash || kind == sanitizer;
}

bool is_subtle(const Failure& failure) { return failure.errors && !is_gross(failure); }

bool crashes(const Cause& one) { return one.example->failure.kind == FailureKind::crash; }

// Arithmetic is written anew for each type, but loops and addressing are mostly shared.
GroupKey whatever_the_type(GroupKey key, const OpDescriptor& op) {
  if (!op.is_elementwise || key.kind != FailureKind::mismatch) key.subject.type.clear();
  key.pattern.clear();
  // Factors tell causes apart better than a campaign could as it ran.
  if (generators_of(op).factors) key.needs.clear();
  return whatever_the_level(std::move(key));
}

// A case may show another bug besides. One with a large error then goes to that other.
bool accounts_for(const Match& match, const Verdict::Evidence& evidence) {
  const auto& [golden, failure] = evidence;
  const Hypothesis hypothesis = find_hypothesis(*golden.test.op, match.hypothesis);
  const Tensor* got = comparable_output(evidence);
  if (!got || !failure.element || is_gross(failure)) return hypothesis.match(evidence).has_value();
  const std::optional<ExpectedOutputs> predicted = hypothesis.predict(golden.test);
  if (!predicted || failure.output >= predicted->size()) return false;
  const ExpectedTensor& own = (*predicted)[failure.output];
  return own.tensor().size() == got->size() &&
         own.allows(*failure.element, got->bits(*failure.element));
}

std::vector<Match> shared_by(std::vector<Match> ours, const std::vector<Match>& theirs) {
  std::erase_if(ours, [&](const Match& match) {
    return std::ranges::count(theirs, match.hypothesis, &Match::hypothesis) == 0;
  });
  return ours;
}

// Whether no shape could meet both.
bool contradict(const Cause& a, const Cause& b, const Factors& factors) {
  return std::ranges::any_of(a.conditions, [&](const Constraint& ours) {
    return ours.relation == Constraint::equal && factors.all[ours.factor].topic == "geometry" &&
           std::ranges::any_of(b.conditions, [&](const Constraint& theirs) {
             return theirs.factor == ours.factor && theirs.relation == Constraint::equal &&
                    theirs.bound != ours.bound;
           });
  });
}

std::size_t count_broken(const std::vector<Constraint>& conditions, const Integers& values) {
  return std::ranges::count_if(
      conditions, [&](const Constraint& one) { return !one.allows(values[one.factor]); });
}

bool lie_on_opposite_sides(const Cause& a, const Cause& b) {
  const auto is_opposite = [](const Constraint& ours, const Constraint& theirs) {
    return ours.factor == theirs.factor && ours.relation != theirs.relation;
  };
  return std::ranges::find_first_of(a.sides, b.sides, is_opposite) != a.sides.end();
}

// What its conditions are about, whatever the axis.
std::set<std::string_view> subjects_of(const Cause& cause, const Factors& factors) {
  std::set<std::string_view> subjects;
  for (const Constraint& one : cause.conditions) {
    const Factor& factor = factors.all[one.factor];
    subjects.insert(factor.topic == "geometry" ? factor.name.substr(0, factor.name.find('_'))
                                               : factor.topic);
  }
  return subjects;
}

// Some bound holds on any two sets of failures, such as that on a padding which is hardly ever
// less.
bool says_little(const std::vector<Constraint>& common, const Observations& seen) {
  const auto is_explained = [&](const Observations::Pass& pass) {
    return !all_allow(common, pass.values);
  };
  return 10 * std::ranges::count_if(seen.passes, is_explained) < std::ssize(seen.passes);
}

// One bug may have an edge that no factor describes. But then the passes that a common trigger
// leaves unexplained are about the same things on both sides.
bool have_one_trigger(const Cause& a, const Cause& b, const Factors& factors) {
  if (lie_on_opposite_sides(a, b)) return false;
  Observations both = a.findings.seen;
  both.add(b.findings.seen);
  const std::vector<Constraint> common = conditions_of(both, factors);
  const auto ours = unexplained_topics(a.findings.seen, factors, common);
  const auto theirs = unexplained_topics(b.findings.seen, factors, common);
  if (ours.empty() || theirs.empty()) return true;
  if (contradict(a, b, factors)) return false;
  if (says_little(common, a.findings.seen) || says_little(common, b.findings.seen))
    return subjects_of(a, factors) == subjects_of(b, factors);
  // In one fast path, either of two things may bring a slip to light.
  // A bound on a product of sizes is too little to show that a crash lies in that path too.
  const std::size_t marks = std::ranges::count_if(common, [&](const Constraint& one) {
    return crashes(a) == crashes(b) || factors.all[one.factor].can_be_set();
  });
  const bool is_in_one_path = ours.size() + theirs.size() <= std::min<std::size_t>(marks, 3);
  return is_in_one_path || std::ranges::includes(ours, theirs) ||
         std::ranges::includes(theirs, ours);
}

// A match that the backend follows only in part does not show that the rest is another bug, unless
// that has suspects of its own.
bool stands_apart(const Cause& one, const Cause& rest) {
  return !one.matches.empty() &&
         (!one.matches[0].is_partial || !rest.matches.empty() ||
          (!rest.suspects.empty() && shared_by(one.suspects, rest.suspects).empty()));
}

}  // namespace

Words marks_of(const Verdict::Evidence& evidence) {
  Words marks;
  for (const auto& [phrase, trait] : traits_of_failure(evidence)) {
    if (trait.topic == FailureTrait::Topic::value) marks.push_back(phrase);
  }
  return marks;
}

bool may_have_one_cause(const Failure& a, const Failure& b) {
  if (a.spares_the_values || b.spares_the_values)
    return a.spares_the_values == b.spares_the_values && a.cause == b.cause;
  if (!share_a_function(a, b)) return false;
  return (is_a_slip(a.kind) && is_a_slip(b.kind)) || (a.kind == b.kind && a.cause == b.cause);
}

bool Cause::explains(const Ledger::Entry& entry) const {
  const Failure& own = example->failure;
  const Case& test = example->golden.test;
  if (!may_have_one_cause(own, entry.brief)) return false;
  if (!pattern.empty()) return entry.brief.pattern == pattern;
  if (!matches.empty() && entry.evidence && accounts_for(matches[0], *entry.evidence)) return true;
  const bool is_alike = std::ranges::count(keys, whatever_the_type(entry.key, *test.op)) > 0;
  if (needs_earlier_cases())
    return entry.evidence ? !entry.evidence->golden.test.earlier.empty() : is_alike;
  // A failure that seems flaky may need a case from long before. One of a sequence brings its own.
  constexpr std::size_t kMostFlakySeeds = 4;
  if (is_flaky && keys.size() < kMostFlakySeeds && entry.evidence &&
      !entry.evidence->golden.test.earlier.empty())
    return false;
  if (is_flaky || findings.seen.failures.empty() || entry.values.empty())
    return is_alike && matches.empty();
  if (!all_allow(conditions, entry.values) || !all_allow(sides, entry.values)) return false;
  if (!findings.is_ever_gross && !is_subtle(entry.brief)) return false;
  if (findings.is_robust && !conditions.empty()) return true;
  if (!matches.empty()) return false;
  if (!findings.is_ever_gross && entry.evidence &&
      !std::ranges::all_of(suspects,
                           [&](const Match& one) { return accounts_for(one, *entry.evidence); }))
    return false;
  // An overflow has no trigger, but must not take every other large error for its own.
  if (is_an_overflow() &&
      (!entry.evidence || !std::ranges::includes(marks_of(*entry.evidence), marks)))
    return false;
  return is_alike || (findings.is_robust && entry.subject.type == test.type_name());
}

bool Cause::explains(const Verdict& failed) const {
  const auto& [golden, failure] = *failed.evidence;
  const Factors* factors = factors_of(golden.test);
  // Without factors, a smaller case of the same kind is no other bug.
  if (!factors && matches.empty() && pattern.empty()) return false;
  return explains(
      Ledger::Entry{.key = GroupKey::of(failed),
                    .subject = {std::string(failed.op->name), failed.type},
                    .level = failed.level,
                    .brief = brief_of(failure),
                    .values = factors ? factors->measure(golden.test).numbers : Integers{},
                    .evidence = {std::shared_ptr<void>(), failed.evidence.get()}});
}

bool Cause::nearly_explains(const Verdict& failed) const {
  const Case& test = failed.evidence->golden.test;
  const Factors* factors = factors_of(test);
  if (!factors || !findings.is_robust || conditions.size() < 2 ||
      !may_have_one_cause(example->failure, failed.evidence->failure))
    return false;
  const Integers values = factors->measure(test).numbers;
  return all_allow(sides, values) && count_broken(conditions, values) == 1;
}

bool Cause::is_one_with(const Cause& other) const {
  if (!may_have_one_cause(example->failure, other.example->failure)) return false;
  if (needs_earlier_cases() || other.needs_earlier_cases())
    return (needs_earlier_cases() || is_flaky) && (other.needs_earlier_cases() || other.is_flaky);
  if (!pattern.empty() || !other.pattern.empty()) return pattern == other.pattern;
  if (!shared_by(matches, other.matches).empty()) return true;
  const bool has_a_match = stands_apart(*this, other) || stands_apart(other, *this);
  const bool is_alike = std::ranges::count(keys, other.keys[0]) > 0;
  const Factors* factors = factors_of(example->golden.test);
  if (!factors || findings.seen.failures.empty() || other.findings.seen.failures.empty())
    return is_alike && !has_a_match && is_flaky == other.is_flaky;
  if (findings.is_robust && other.findings.is_robust && !conditions.empty() &&
      !other.conditions.empty())
    return have_one_trigger(*this, other, *factors);
  // Only a trigger can show that a crash and a wrong answer have one cause.
  if (has_a_match ||
      (crashes(*this) != crashes(other) && !(findings.is_robust && other.findings.is_robust)))
    return false;
  // A failure that few values show has no trigger to go by, but for the other's.
  const Cause& robust = findings.is_robust ? *this : other;
  const Cause& delicate = findings.is_robust ? other : *this;
  const bool is_of_one_type =
      example->golden.test.type_name() == other.example->golden.test.type_name();
  if (!robust.findings.is_robust)
    return (is_alike || is_of_one_type) && findings.is_ever_gross == other.findings.is_ever_gross;
  const std::size_t broken =
      count_broken(robust.conditions, delicate.findings.seen.failures.front());
  // An overflow is no slip of rounding, and is another bug unless it meets the whole trigger.
  if (delicate.is_an_overflow() && (broken > 0 || !robust.findings.is_ever_gross)) return false;
  return is_of_one_type &&
         (delicate.findings.is_ever_gross || !robust.findings.is_ever_gross || broken == 0);
}

double Cause::misfit_with(const Cause& other) const {
  const Factors* factors = factors_of(example->golden.test);
  Observations both = findings.seen;
  both.add(other.findings.seen);
  if (!factors || both.passes.empty()) return 0;
  const std::vector<Constraint> common = conditions_of(both, *factors);
  const auto unexplained = std::ranges::count_if(
      both.passes, [&](const Observations::Pass& pass) { return all_allow(common, pass.values); });
  return static_cast<double>(unexplained) / static_cast<double>(both.passes.size());
}

void Cause::absorb(Cause other) {
  if ((is_flaky && !other.is_flaky) || (other.findings.is_robust && !findings.is_robust))
    std::swap(*this, other);
  findings.add(std::move(other.findings));
  matches = shared_by(matches, other.matches);
  suspects = shared_by(suspects, other.suspects);
  std::erase_if(marks, [&](const auto& one) { return std::ranges::count(other.marks, one) == 0; });
  members.insert(members.end(), other.members.begin(), other.members.end());
  keys.insert(keys.end(), other.keys.begin(), other.keys.end());
}

std::size_t Cause::distance_to(const Ledger::Entry& entry) const {
  if (!may_have_one_cause(example->failure, entry.brief)) return SIZE_MAX;
  const bool is_alike =
      std::ranges::count(keys, whatever_the_type(entry.key, *example->golden.test.op)) > 0;
  if (entry.values.empty()) return is_alike ? 0 : SIZE_MAX;
  if (entry.evidence && !all_allow(sides, entry.values)) return SIZE_MAX;
  const std::size_t broken = count_broken(conditions, entry.values);
  // An overflow has no conditions to break, but few failures are its own.
  return 2 * broken + (is_alike ? 0 : 1) + (is_an_overflow() ? 5 : 0) +
         (findings.is_ever_gross || is_subtle(entry.brief) ? 0 : 4);
}

Cause cause_from(const Ledger::Entry& seed) {
  return {.seed = &seed,
          .example = seed.evidence,
          .members = {&seed},
          .keys = {whatever_the_type(seed.key, *seed.evidence->golden.test.op)}};
}

}  // namespace assay
