#include "conformance/diagnose/inquiry.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include "conformance/diagnose/confirmed_traits.h"
#include "conformance/diagnose/diagnosis.h"
#include "conformance/diagnose/hypothesis_check.h"
#include "vectors/factors/variants.h"

namespace assay {
namespace {

using Entry = Ledger::Entry;

// After that many, a failure goes to the nearest cause, if there is one of its kind. Each type has
// kernels of its own, so the bugs of one must not use up the seeds of another.
constexpr std::size_t kMostSeedsOfAType = 16;
constexpr int kMostChallenges = 6;

bool is_taken_by(const std::vector<Cause>& causes, const Cause& but, const Verdict& failed) {
  return std::ranges::any_of(
      causes, [&](const Cause& one) { return &one != &but && one.explains(failed); });
}

void fit_conditions(Cause& cause, const std::vector<const Entry*>& rest) {
  std::vector<const Integers*> likely;
  for (const Entry* entry : rest) {
    if (!entry->values.empty()) likely.push_back(&entry->values);
  }
  const Factors* factors = factors_of(cause.example->golden.test);
  if (!factors) return;
  Observations& seen = cause.findings.seen;
  cause.sides = {};
  cause.conditions = conditions_of(seen, *factors, likely);
  std::vector<Constraint> sides = sides_of_padding(seen, *factors);
  std::erase_if(sides, [&](const Constraint& side) {
    const auto lies_between = [&](const Entry* entry) {
      return !entry->values.empty() && entry->values[side.factor] == 0 && cause.explains(*entry);
    };
    // A failure whose case was not kept goes to the nearest cause, and the trigger must cover it.
    const auto lies_beyond = [&](const Entry* member) {
      return !member->values.empty() && !side.allows(member->values[side.factor]);
    };
    return std::ranges::any_of(rest, lies_between) ||
           std::ranges::any_of(cause.members, lies_beyond);
  });
  cause.sides = std::move(sides);
  const auto is_beyond = [&](const Integers& values) { return !all_allow(cause.sides, values); };
  if (std::erase_if(seen.failures, is_beyond) > 0)
    cause.conditions = conditions_of(seen, *factors, likely);
}

// Of those that it is one with.
std::vector<Cause>::iterator closest_to(const Cause& cause, std::vector<Cause>& others) {
  auto closest = others.end();
  for (auto other = others.begin(); other != others.end(); ++other) {
    if (other->is_one_with(cause) &&
        (closest == others.end() || other->misfit_with(cause) < closest->misfit_with(cause)))
      closest = other;
  }
  return closest;
}

// The first cause that fitted took the failure, but one that was found later may fit as well, and
// have its very symptom.
void go_by_symptoms(std::vector<Cause>& causes) {
  for (Cause& cause : causes) {
    std::erase_if(cause.members, [&](const Entry* member) {
      const auto has_its_symptom = [&](const Cause& one) {
        return one.example->failure.kind == member->brief.kind;
      };
      if (member == cause.seed || has_its_symptom(cause)) return false;
      const auto better = std::ranges::find_if(causes, [&](const Cause& other) {
        return has_its_symptom(other) && !other.conditions.empty() && other.explains(*member);
      });
      return better != causes.end() && better->members.emplace_back(member);
    });
  }
}

// A map of operands is for one type.
std::vector<std::uint32_t> wrong_pairs_of(const Cause& cause, const std::string& type) {
  FailureGroup own;
  for (const Entry* member : cause.members) {
    if (!member->is_shrunk && member->evidence && member->subject.type == type)
      own.add(*member->evidence, {});
  }
  return own.wrong_pairs;
}

Trigger::Condition earlier_call(const Case& test) {
  const Case& earlier = test.earlier.back();
  std::string needs = test.earlier.size() == 1 ? "an earlier call" : "earlier calls";
  Words differing;
  for (std::size_t i = 0; earlier.op == test.op && i < test.inputs.size(); ++i) {
    const Tensor* ours = test.input(i);
    const Tensor* theirs = earlier.input(i);
    if (!ours || !theirs || ours->shape() != theirs->shape()) continue;
    if (!std::ranges::equal(ours->bytes(), theirs->bytes()))
      differing.push_back("the elements of " + test.op->input_name(i));
    if (ours->quantization != theirs->quantization)
      differing.push_back("the scale or zero point of " + test.op->input_name(i));
  }
  if (test.earlier.size() == 1 && differing.size() == 1)
    needs += text(" (here one that differs in ", differing[0], ")");
  return {"", needs, "alone"};
}

void name_trigger(Retester& retester, const Cause& cause, FailureGroup& group) {
  const Case& test = cause.example->golden.test;
  if (cause.needs_earlier_cases()) {
    group.trigger.conditions = {earlier_call(test)};
    group.when = WrongWhen::always;  // only the first run follows the earlier call
  } else if (const Factors* factors = factors_of(test)) {
    group.trigger = trigger_of(cause.findings.seen, *factors, cause.conditions);
    if (cause.is_an_overflow())
      std::ranges::move(needed_values(retester, cause, group),
                        std::back_inserter(group.trigger.conditions));
  }
}

}  // namespace

bool Inquiry::is_dear(const Cause& cause) const {
  const auto& [golden, failure] = *cause.example;
  return is_slow && (is_breakdown(failure.kind) || golden.lanes() > kLargeCase);
}

Experiment Inquiry::experiment_on(const Cause& cause, const std::vector<Cause>& others) {
  const auto is_alike = [this, &cause, &others](Verdict& failed) {
    const auto is_as_near = [&](const Cause& one) {
      return &one != &cause && one.nearly_explains(failed);
    };
    if (!cause.conditions.empty() && std::ranges::any_of(others, is_as_near)) return false;
    return may_have_one_cause(cause.example->failure, failed.evidence->failure) &&
           !excuse(failed, known) && !is_taken_by(others, cause, failed);
  };
  return {retester, *cause.example, is_alike, is_dear(cause)};
}

Cause Inquiry::investigate(const Entry& seed, const std::vector<Cause>& earlier) {
  Cause cause = cause_from(seed);
  if (investigations_left-- <= 0 || retester.is_backend_lost()) return cause;
  const FailureKind kind = seed.brief.kind;
  retester.expect(kind);
  retester.focus_on(seed.evidence->failure);
  if (!seed.is_shrunk) {
    std::optional<Verdict> shrunk = retester.shrink(*seed.evidence, [&](Verdict& smaller) {
      return smaller.evidence->failure.pattern == seed.brief.pattern && !excuse(smaller, known) &&
             !is_taken_by(earlier, cause, smaller);
    });
    cause.is_flaky = !shrunk;
    if (!shrunk) return cause;
    cause.example = std::move(shrunk->evidence);
  }
  cause.is_shrunk = true;
  if (cause.needs_earlier_cases() || kind == FailureKind::timeout || kind == FailureKind::shutdown)
    return cause;

  Verdict::Evidence example = *cause.example;
  if (!example.failure.pattern.empty() && pattern_holds_up(retester, example))
    cause.pattern = example.failure.pattern;
  example.failure.pattern = cause.pattern;
  FailureGroup trial;
  diagnose(example, trial);
  trial.add(example, {});
  cause.suspects = trial.matches;
  std::ranges::set_intersection(marks_of(example), marks_of(*seed.evidence),
                                std::back_inserter(cause.marks));
  const GroupKey key{.subject = {seed.subject.op, example.golden.test.type_name()}, .kind = kind};
  cause.matches = HypothesisCheck(key, trial)
                      .best_followed(retester, retester.profile_behind(example.golden),
                                     std::min(example.golden.level, Level::extended));
  cause.findings.is_ever_gross = !example.failure.errors || is_gross(example.failure);
  if (factors_of(example.golden.test))
    cause.findings = experiment_on(cause, earlier).vary_each_factor(seed.evidence->golden.test);
  return cause;
}

std::vector<Cause> Inquiry::causes_of(const std::vector<Entry>& entries) {
  std::vector<const Entry*> rest;
  rest.reserve(entries.size());
  for (const Entry& entry : entries) rest.push_back(&entry);
  std::ranges::stable_sort(rest, {}, [](const Entry* one) {
    return std::tuple(!one->evidence, !one->is_shrunk, one->level, one->size);
  });
  std::vector<Cause> causes;
  const auto nearest_to = [&](const Entry* entry) -> Cause* {
    const auto found = std::ranges::min_element(
        causes, {}, [&](const Cause& one) { return one.distance_to(*entry); });
    return found == causes.end() || found->distance_to(*entry) == SIZE_MAX ? nullptr : &*found;
  };
  std::ranges::reverse(rest);
  for (std::map<std::string, std::size_t> seeds; !rest.empty();) {
    const Entry* seed = rest.back();
    rest.pop_back();
    const bool is_spent =
        (seeds[seed->subject.type] >= kMostSeedsOfAType || investigations_left <= 0) &&
        !seed->values.empty();
    if (Cause* nearest = is_spent || !seed->evidence ? nearest_to(seed) : nullptr;
        nearest || !seed->evidence) {
      (nearest ? *nearest : causes.front()).members.push_back(seed);
      continue;
    }
    ++seeds[seed->subject.type];
    Cause cause = investigate(*seed, causes);
    fit_conditions(cause, rest);
    // What it joins may then reach further, and so join others.
    for (auto other = closest_to(cause, causes); other != causes.end();
         other = closest_to(cause, causes)) {
      other->absorb(std::move(cause));
      cause = std::move(*other);
      fit_conditions(cause, rest);
      causes.erase(other);
    }
    std::erase_if(rest, [&](const Entry* entry) {
      return cause.explains(*entry) && cause.members.emplace_back(entry);
    });
    causes.push_back(std::move(cause));
  }
  go_by_symptoms(causes);
  return causes;
}

// A condition may be a coincidence of the cases so far. So the backend gets others that break it.
void Inquiry::challenge(Cause& cause, const std::vector<Cause>& all) {
  constexpr std::size_t kMostStarts = 24;
  if (cause.findings.seen.failures.empty()) return;
  const std::size_t largest = 4 * cause.example->golden.lanes() + 20'000;
  std::vector<const Case*> starts(3, &cause.example->golden.test);
  const std::size_t step = cause.members.size() / kMostStarts + 1;
  for (std::size_t i = 0; i < cause.members.size(); ++i) {
    const Entry& member = *cause.members[i];
    if (member.values.empty()) continue;
    cause.findings.seen.failures.push_back(member.values);
    if (i % step == 0 && member.evidence && member.size <= largest &&
        member.evidence->golden.test.earlier.empty())
      starts.push_back(&member.evidence->golden.test);
  }
  retester.expect(cause.example->failure.kind);
  retester.focus_on(cause.seed->evidence->failure);
  for (int round = 0;; ++round) {
    fit_conditions(cause, {});
    if (round == (is_dear(cause) ? 1 : kMostChallenges)) return;
    // The latest failures lie furthest from the example.
    std::vector<const Case*> all_starts = starts;
    for (const Verdict::Evidence& one : cause.findings.failed | std::views::reverse |
                                            std::views::take(round == 0 ? 0 : kMostStarts / 2))
      all_starts.push_back(&one.golden.test);
    Findings more = experiment_on(cause, all).challenge(cause.conditions, all_starts, round);
    if (more.seen.failures.empty()) return;
    cause.findings.add(std::move(more));
  }
}

std::pair<GroupKey, FailureGroup> Inquiry::group_of(Cause& cause, bool is_alone) {
  Verdict::Evidence example = *cause.example;
  const Case& test = example.golden.test;
  if (cause.is_shrunk) example.failure.pattern = cause.pattern;
  retester.focus_on(cause.seed->evidence->failure);
  FailureGroup group;
  // The example is not counted, but what it lacks need not be looked for in the others.
  FailureGroup shared;
  diagnose(example, shared);
  shared.add(example, {});
  std::ranges::sort(cause.members);
  for (const Entry* member : cause.members) {
    if (member->is_shrunk || !member->evidence) continue;
    Verdict::Evidence evidence = *member->evidence;
    evidence.failure.pattern = example.failure.pattern;
    diagnose(evidence, group.cases == 0 ? shared : group);
    group.add(evidence, member->files);
  }
  if (group.cases == 0)
    std::tie(group.matches, group.traits, group.smallest) =
        std::tie(shared.matches, shared.traits, shared.smallest);
  for (const Entry* member : cause.members) {
    if (!member->is_shrunk && !member->evidence)
      group.add_count(member->id, member->subject, member->brief);
  }
  if (group.types.size() > 1) group.wrong_pairs = wrong_pairs_of(cause, test.type_name());
  group.is_flaky = cause.is_flaky;
  if (cause.is_shrunk) {
    group.offer_shrunk(example);
    const Failure& found = cause.seed->evidence->failure;
    if (cause.seed->is_shrunk) group.smallest.files = cause.seed->files;
    // The id still stands for the case as it was.
    group.smallest.output = found.output;
    group.smallest.element =
        found.element ? std::optional(found.first_lane + *found.element) : std::nullopt;
    confirm_traits(retester, cause, group);
  }
  if (!example.failure.errors) group.errors.reset();
  name_trigger(retester, cause, group);
  GroupKey key{std::nullopt,
               {cause.seed->subject.op, test.type_name()},
               example.failure.kind,
               example.failure.cause,
               example.failure.pattern,
               group.trigger.factors()};
  if (key.needs.empty()) key.needs = cause.keys[0].needs;
  if (group.types.size() == 1) key.subject.type = group.types.begin()->first;
  if (!is_alone && !cause.matches.empty()) {
    group.matches = {cause.matches[0]};
    group.are_matches_tested = true;
  } else if (cause.is_shrunk) {
    retester.expect(key.kind);
    HypothesisCheck check(key, group);
    check.run_with(retester, retester.profile_behind(example.golden),
                   is_alone ? Level::extended : Level::core);
    check.conclude();
  }
  if (!is_alone && !group.matches.empty() && key.needs.empty())
    key.needs = group.matches[0].hypothesis;
  return {std::move(key), std::move(group)};
}

Explanation Inquiry::explain(const std::vector<Entry>& entries) {
  Explanation found{causes_of(entries), {}};
  for (Cause& cause : found.causes) challenge(cause, found.causes);
  for (Cause& cause : found.causes)
    found.groups.push_back(group_of(cause, found.causes.size() == 1));
  for (Cause& cause : found.causes) cause.findings = {};  // they hold whole cases
  return found;
}

}  // namespace assay
