#include "conformance/diagnose/confirmed_traits.h"

#include <algorithm>

#include "conformance/diagnose/diagnosis.h"
#include "conformance/diagnose/failure_traits.h"
#include "reference/core/concatenate.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/generators.h"
#include "vectors/factors/variants.h"
#include "vectors/shrink/reductions.h"

namespace assay {
namespace {

constexpr std::size_t kLargestChanged = 1 << 18;  // lanes

void keep_what_is_shared_with(Verdict::Evidence evidence, FailureGroup& group) {
  if (evidence.failure.when != group.when) group.when = WrongWhen::always;
  // A variant that crashes has no wrong elements to compare.
  if (!evidence.failure.element && group.errors) return;
  const FailureGroup without_matches{.cases = 1, .traits = group.traits};
  diagnose(evidence, without_matches);
  evidence.failure.matches = group.matches;
  group.keep_what_it_shares(evidence.failure);
}

// The smallest case ends where its first wrong element is, so that looks like a tail.
std::vector<Case> grown(const Case& valid) {
  std::vector<Case> cases;
  for (std::size_t axis = 0; valid.data() && axis < valid.data()->rank(); ++axis) {
    Case test = valid;
    const Shape& shape = valid.data()->shape();
    for (std::optional<Tensor>& input : test.inputs) {
      if (input && input->shape() == shape) input = window(*input, axis, 0, 2 * shape[axis] + 67);
    }
    cases.push_back(std::move(test));
  }
  return cases;
}

std::vector<Case> neighbours_of(const Case& valid) {
  const auto own = generators_of(*valid.op).reductions;
  return concatenate(with_simpler_attributes(valid), with_simpler_scales(valid),
                     with_smaller_shapes(valid, std::nullopt),
                     own ? own(valid) : std::vector<Case>(), with_simpler_values(valid));
}

// As far as that failure goes. A stray access that spares the values is a bug of its own.
bool all_pass(Retester& retester, std::vector<Golden> cases, const Failure& failure) {
  const auto is_right = [&](const Verdict& one) {
    return one.evidence ? one.evidence->failure.spares_the_values && !failure.spares_the_values
                        : one.outcome == Outcome::passed;
  };
  const auto is_wrong = [&](const Verdict& one) { return one.evidence && !is_right(one); };
  const std::vector<Verdict> verdicts = retester.examine(std::move(cases), 1);
  return std::ranges::any_of(verdicts, is_right) && std::ranges::none_of(verdicts, is_wrong);
}

// Of the neighbours without the trait, those that keep most of the others must all pass.
bool passes_without(Retester& retester, const Verdict::Evidence& example,
                    const std::vector<Case>& neighbours, const std::string& phrase) {
  constexpr std::size_t kMostAsked = 4;
  const std::vector<std::string_view> own = trait_phrases(example.golden.test);
  std::multimap<std::ptrdiff_t, const Case*> by_loss;
  for (const Case& test : neighbours) {
    if (!test.op->has_answer(test)) continue;
    const std::vector<std::string_view> theirs = trait_phrases(test);
    const auto is_lost = [&](std::string_view one) { return std::ranges::count(theirs, one) == 0; };
    if (is_lost(phrase)) by_loss.emplace(std::ranges::count_if(own, is_lost), &test);
  }
  std::vector<Golden> cases;
  for (const auto& [loss, test] : by_loss) {
    if (loss == by_loss.begin()->first && cases.size() < kMostAsked)
      cases.push_back(make_golden(*test, retester.profile_behind(example.golden)));
  }
  return all_pass(retester, std::move(cases), example.failure);
}

// Those of the marks that no element of the case has.
Words lacking_in(const Case& valid, Words marks) {
  const Traits& traits = traits_of(*valid.op);
  TraitSet met = 0;
  for (const TraitSet lane : traits.of_lanes(valid)) met |= lane;
  for (std::size_t i = 0; i < traits.lane_phrases.size(); ++i) {
    if ((met >> i & 1) != 0) std::erase(marks, traits.lane_phrases[i]);
  }
  return marks;
}

}  // namespace

std::vector<Trigger::Condition> needed_values(Retester& retester, const Cause& cause,
                                              const FailureGroup& group) {
  const Verdict::Evidence& example = *cause.example;
  Words marks = cause.marks;
  std::erase_if(marks, [&](const std::string& mark) { return !group.traits.contains(mark); });
  const auto was_seen = [](const Ledger::Entry* member) { return member->evidence != nullptr; };
  if (marks.empty() || example.golden.lanes() > kSmallCase ||
      !std::ranges::all_of(cause.members, was_seen))
    return {};
  std::map<std::string, std::vector<Golden>> without;
  for (Case& test : with_simpler_values(example.golden.test)) {
    if (!test.op->has_answer(test)) continue;
    if (const Words lacking = lacking_in(test, marks); lacking.size() == 1)
      without[lacking[0]].push_back(
          make_golden(std::move(test), retester.profile_behind(example.golden)));
  }
  std::vector<Trigger::Condition> conditions;
  for (auto& [mark, cases] : without) {
    if (all_pass(retester, std::move(cases), example.failure))
      conditions.push_back({"", "an element " + mark, "without such an element"});
  }
  return conditions;
}

void confirm_traits(Retester& retester, const Cause& cause, FailureGroup& group) {
  const Verdict::Evidence& example = *cause.example;
  const Case& test = example.golden.test;
  group.is_confirmed = true;
  for (const Verdict::Evidence& variant : cause.findings.failed)
    keep_what_is_shared_with(variant, group);
  const bool can_be_changed = !test.sweep && test.earlier.empty() && test.op->has_answer(test) &&
                              test.input_lanes() <= kLargestChanged &&
                              example.failure.kind != FailureKind::timeout;
  if (!can_be_changed) group.traits.clear();
  if (group.traits.empty()) return;
  retester.expect(example.failure.kind);
  for (Case& larger : cause.findings.seen.failures.empty() ? grown(test) : std::vector<Case>()) {
    if (!larger.op->has_answer(larger)) continue;
    const Verdict verdict = std::move(retester.examine(
        {make_golden(std::move(larger), retester.profile_behind(example.golden))}, 1)[0]);
    if (verdict.evidence && verdict.evidence->failure.kind == example.failure.kind)
      keep_what_is_shared_with(*verdict.evidence, group);
  }
  // A trait is no news if it follows from a trigger that accounts for every pass.
  const bool is_told =
      !cause.conditions.empty() &&
      std::ranges::none_of(cause.findings.seen.passes, [&](const Observations::Pass& pass) {
        return all_allow(cause.conditions, pass.values);
      });
  std::vector<Case> neighbours = neighbours_of(test);
  std::erase_if(neighbours, [&](const Case& other) {
    const Factors* factors = is_told ? factors_of(other) : nullptr;
    return factors && !all_allow(cause.conditions, factors->measure(other).numbers);
  });
  std::erase_if(group.traits, [&](const auto& trait) {
    return trait.second.topic == FailureTrait::Topic::whole_case &&
           !passes_without(retester, example, neighbours, trait.first);
  });
}

}  // namespace assay
