#include "conformance/diagnose/hypothesis_check.h"

#include <algorithm>
#include <utility>

#include "conformance/diagnose/diagnosis.h"
#include "conformance/diagnose/hypotheses.h"
#include "reference/core/concatenate.h"
#include "reference/registry/registry.h"
#include "reports/record/shared_traits.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/generators.h"
#include "vectors/shrink/reductions.h"

namespace assay {
namespace {

constexpr std::size_t kSearchedInAFamily = 60;
constexpr std::size_t kAnyOfAFamily = 2;
constexpr int kAimedInAFamily = 3;
constexpr std::uint64_t kLeastConfirmations = 4;
constexpr std::size_t kMostNamed = 3;

bool is_allowed(const ExpectedTensor& own, const ExpectedTensor& expected) {
  const Tensor& y = own.tensor();
  if (y.shape() != expected.tensor().shape()) return false;
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    if (!own.freedom_of(lane) && !expected.allows(lane, y.bits(lane))) return false;
  }
  return true;
}

bool is_wrong_on(const Hypothesis& hypothesis, const Golden& golden) {
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  const std::optional<ExpectedOutputs> own =
      expected ? hypothesis.predict(golden.test) : std::nullopt;
  return own && !expected->empty() && !std::ranges::equal(*own, *expected, is_allowed);
}

struct Following {
  // Each case counts once, however many elements it has.
  void weigh(const Hypothesis& hypothesis, const Golden& golden, const Verdict& verdict) {
    const bool has_answered =
        verdict.outcome == Outcome::passed ||
        (verdict.evidence && verdict.evidence->failure.kind == FailureKind::mismatch);
    if (!has_answered || !is_wrong_on(hypothesis, golden)) return;
    ++cases;
    if (!verdict.evidence) return;
    const Tensor* got = comparable_output(*verdict.evidence);
    if (hypothesis.match(*verdict.evidence)) {
      ++whole;
      if (!got) ++followed;
    }
    if (!got) return;
    const ExpectedTensor& right = *failed_output(*verdict.evidence);
    const ExpectedTensor own =
        hypothesis.predict(golden.test)->at(verdict.evidence->failure.output);
    double wrong = 0;
    double alike = 0;
    for (std::size_t lane = 0; own.tensor().size() == got->size() && lane < got->size(); ++lane) {
      if (right.allows(lane, own.tensor().bits(lane))) continue;
      ++wrong;
      alike += own.allows(lane, got->bits(lane)) ? 1 : 0;
    }
    followed += wrong > 0 ? alike / wrong : 0;
  }

  bool stands() const {
    return cases >= kLeastConfirmations && whole > 1 && followed >= 0.6 * cases;
  }
  double worth() const { return whole + 3 * followed - 2 * cases; }

  double cases = 0;
  double followed = 0;
  double whole = 0;
};

// The others have large cases, or must first work out a covering array.
bool is_quick(const Family& family) { return !family.is_from_factors && !family.is_large(); }

// Of each family, a few on which the predicate holds.
std::vector<Golden> cases_of_the_shape(const Predicate& predicate, const Golden& example) {
  const OpDescriptor& op = *example.test.op;
  std::vector<Golden> cases;
  for (const Family& family : generators_of(op).families) {
    for (const Family::Share& share : family.shares) {
      if (!is_quick(family) || type_in_id(share, family) != example.test.type_name()) continue;
      const std::size_t enough = cases.size() + kAimedInAFamily;
      for (std::size_t number = 0;
           cases.size() < enough && number < std::min(share.standard, kSearchedInAFamily);
           ++number) {
        Case test = make_case(op, share, family, number, 0);
        if (!test.sweep && op.has_answer(test) && predicate.holds(test))
          cases.push_back(make_golden(std::move(test), example.profile));
      }
    }
  }
  return cases;
}

// The simpler cases for which the predicate gives the example's wrong value too.
std::vector<Golden> cases_of_the_value(const Predicate& predicate,
                                       const Verdict::Evidence& example) {
  const Case& own = example.golden.test;
  const std::size_t lane = example.failure.element.value();
  const Bits got = comparable_output(example)->bits(lane);
  std::vector<Golden> cases;
  for (Case& test : concatenate(with_simpler_scales(own), with_simpler_values(own))) {
    if (!test.op->has_answer(test) || !predicate.holds(test)) continue;
    Golden golden = make_golden(std::move(test), example.golden.profile);
    const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
    if (expected && lane < expected->front().tensor().size() &&
        !expected->front().allows(lane, got) && predicate.gives_lane(golden.test, lane, got))
      cases.push_back(std::move(golden));
  }
  return cases;
}

}  // namespace

bool pattern_holds_up(Retester& retester, const Verdict::Evidence& example) {
  constexpr std::size_t kMostAsked = 24;
  const std::string& pattern = example.failure.pattern;
  const Predicate& predicate =
      *std::ranges::find(generators_of(*example.golden.test.op).predicates, pattern, pattern_of);
  // It has given the whole answer.
  if (predicate.gives && example.failure.kind == FailureKind::mismatch) return true;
  std::vector<Golden> cases = predicate.gives_lane ? cases_of_the_value(predicate, example)
                                                   : cases_of_the_shape(predicate, example.golden);
  Random random(0, "");
  while (cases.size() > kMostAsked)
    cases.erase(cases.begin() + static_cast<std::ptrdiff_t>(random.below(cases.size())));
  std::size_t alike = 0;
  std::size_t judged = 0;
  for (const Verdict& verdict : retester.examine(std::move(cases), 1)) {
    alike += verdict.evidence && verdict.evidence->failure.pattern == pattern ? 1 : 0;
    judged += verdict.evidence || verdict.outcome == Outcome::passed ? 1 : 0;
  }
  // A runtime may have the flaw in its vector loop alone.
  return 3 * alike >= judged;
}

HypothesisCheck::HypothesisCheck(const GroupKey& key, FailureGroup& group)
    : key_(key), group_(group), confirmations_(group.cases) {}

void HypothesisCheck::weigh(const Golden& golden, const Verdict& verdict) {
  if (verdict.op->name != key_.subject.op || verdict.type != key_.subject.type) return;
  const Failure* failure = verdict.evidence ? &verdict.evidence->failure : nullptr;
  const bool is_alike =
      failure && failure->kind == FailureKind::mismatch && failure->pattern.empty();
  if (!is_alike && verdict.outcome != Outcome::passed) return;
  confirmations_ += is_alike ? 1 : 0;
  std::vector<Match> standing;
  for (Match& match : group_.matches) {
    const Hypothesis& hypothesis = find_hypothesis(*verdict.op, match.hypothesis);
    if (is_alike) {
      const std::optional<Match> again = hypothesis.match(*verdict.evidence);
      if (!again) continue;
      match.is_partial |= again->is_partial;
    } else if (is_wrong_on(hypothesis, golden)) {
      if (hypothesis.fault) continue;
      match.is_partial = true;
    }
    standing.push_back(std::move(match));
  }
  group_.matches = std::move(standing);
}

std::vector<Golden> HypothesisCheck::telling_cases(const Profile& profile, Level highest) const {
  const OpDescriptor& op = find_op(all_ops(), key_.subject.op);
  std::vector<Golden> cases;
  const auto ask_from = [&](const Family& family, const Family::Share& share) {
    std::vector<int> wanted(group_.matches.size(), kAimedInAFamily);
    for (std::size_t number = 0; number < std::min(share.standard, kSearchedInAFamily); ++number) {
      Case test = make_case(op, share, family, number, 0);
      if (test.sweep || test.input_lanes() > 4 * kSmallCase) return;
      Golden golden = make_golden(std::move(test), profile);
      if (golden.level > highest) continue;
      bool is_wanted = number < kAnyOfAFamily;
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (wanted[i] == 0 ||
            !is_wrong_on(find_hypothesis(op, group_.matches[i].hypothesis), golden))
          continue;
        --wanted[i];
        is_wanted = true;
      }
      if (is_wanted) cases.push_back(std::move(golden));
      if (std::ranges::count(wanted, 0) == std::ssize(wanted)) return;
    }
  };
  for (const Family& family : generators_of(op).families) {
    for (const Family::Share& share : family.shares) {
      if (is_quick(family) && type_in_id(share, family) == key_.subject.type)
        ask_from(family, share);
    }
  }
  return cases;
}

void HypothesisCheck::run_with(Retester& retester, const Profile& profile, Level highest) {
  if (group_.matches.empty()) return;
  const std::vector<Golden> cases = telling_cases(profile, highest);
  const std::vector<Verdict> verdicts = retester.examine(cases, 1);
  for (std::size_t i = 0; i < cases.size(); ++i) weigh(cases[i], verdicts[i]);
}

std::vector<Match> HypothesisCheck::best_followed(Retester& retester, const Profile& profile,
                                                  Level highest) const {
  if (group_.matches.empty()) return {};
  const std::vector<Golden> cases = telling_cases(profile, highest);
  const std::vector<Verdict> verdicts = retester.examine(cases, 1);
  std::vector<Match> best;
  double best_worth = 0;
  for (Match match : group_.matches) {
    const Hypothesis hypothesis =
        find_hypothesis(find_op(all_ops(), key_.subject.op), match.hypothesis);
    Following own;
    for (std::size_t i = 0; i < cases.size(); ++i) own.weigh(hypothesis, cases[i], verdicts[i]);
    if (!own.stands() || (!best.empty() && own.worth() < best_worth)) continue;
    if (own.worth() > best_worth) best.clear();
    best_worth = own.worth();
    match.is_partial = own.followed < own.cases;
    best.push_back(std::move(match));
  }
  return best;
}

void HypothesisCheck::conclude() {
  group_.are_matches_tested = true;
  std::vector<Match>& matches = group_.matches;
  if (confirmations_ < kLeastConfirmations || group_.is_flaky) matches.clear();
  // A profile that only some lanes follow is believable only if something says which.
  const auto is_whole = [](const Match& match) { return !match.is_partial; };
  const bool has_a_place =
      group_.when != WrongWhen::always || std::ranges::any_of(group_.traits, [](const auto& trait) {
        return trait.second.topic == FailureTrait::Topic::position && is_telling(trait.second);
      });
  if (!has_a_place || std::ranges::any_of(matches, is_whole))
    std::erase_if(matches, std::not_fn(is_whole));
  // A profile is a real implementation, and the first has the fewest choices.
  const bool has_profile = !matches.empty() && matches[0].hypothesis.starts_with("profile:");
  matches.resize(std::min(matches.size(), has_profile ? 1 : kMostNamed));
}

}  // namespace assay
