#include "conformance/diagnose/retester.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "conformance/link/interrupt.h"
#include "reference/core/error.h"
#include "vectors/shrink/shrink.h"

namespace assay {
namespace {

constexpr int kRepeats = 3;
// Each costs all of --timeout.
constexpr int kTimeoutsInAShrink = 3;

std::string_view rule_of(const Expectation& expected) {
  const auto* rejection = std::get_if<Reject>(&expected);
  return rejection ? std::string_view(rejection->reason).substr(0, rejection->reason.find(':'))
                   : "";
}

// Without these a rare fault would slip into a common one: garbage into a rounding, or something
// new into a pattern that is known.
bool is_same_way(const Verdict::Evidence& original, const Verdict::Evidence& other) {
  const Failure& before = original.failure;
  const Failure& now = other.failure;
  return now.kind == before.kind && now.cause == before.cause && share_a_function(now, before) &&
         (now.pattern.empty() || !before.pattern.empty()) &&
         (!other.golden.test.op->is_elementwise || is_gross(now) == is_gross(before)) &&
         rule_of(other.golden.expected) == rule_of(original.golden.expected);
}

std::optional<Place> wrong_place(const Failure& failure) {
  if (!failure.element) return std::nullopt;
  return Place{failure.output, *failure.element};
}

// Candidates after the first that fails are wasted, and a crash costs a restart or a bisection.
std::size_t batch_for(const Greeting& backend, FailureKind kind) {
  if (is_breakdown(kind)) return backend.batches && kind == FailureKind::crash ? 8 : 1;
  return std::min<std::size_t>(backend.window, backend.batches ? 48 : 8);
}

}  // namespace

Retester::Retester(const BackendSetup& setup, Gate gate)
    : setup_(setup), budget_(1, gate), variants_(setup, budget_) {}

const Profile& Retester::profile_behind(const Golden& judged) const {
  const auto admitted = runner().capabilities().admit(judged.test, judged.profile);
  const auto* admission = std::get_if<Admission>(&admitted);
  return admission && admission->is_the_cases_profile ? judged.profile : setup_.profile;
}

void Retester::expect(FailureKind kind) {
  setup_.lives->endings_to_trace = kind == FailureKind::shutdown ? INT32_MAX : 0;
}

void Retester::focus_on(const Failure& failure) {
  const bool strays = std::ranges::any_of(failure.besides, [](const Failure& part) {
    return part.kind == FailureKind::memory && !part.observed;
  });
  const bool is_always_wrong = failure.observed && failure.when == WrongWhen::always;
  variants_.set_focus({.uses_fences = !strays || !is_always_wrong,
                       .large = kLargeCase,
                       .function = failure.function,
                       .one_run_is_enough = is_always_wrong});
}

void Retester::allow_timeouts(int timeouts) {
  budget_.gating = timeouts;
  budget_.apart = timeouts;
}

std::vector<Verdict> Retester::examine(std::vector<Golden> cases, int timeouts) {
  throw_if_interrupted();
  allow_timeouts(timeouts);
  return variants_.examine(std::move(cases));
}

Verdict Retester::examine_alone(const Golden& golden) {
  variants_.restart();
  return std::move(examine({golden}, 1)[0]);
}

bool Retester::repeats(const Verdict::Evidence& evidence) {
  const FailureKind kind = evidence.failure.kind;
  const std::vector<Golden> copies(kind == FailureKind::timeout ? 1 : kRepeats, evidence.golden);
  variants_.restart();
  return std::ranges::all_of(examine(copies, 1), [&](const Verdict& verdict) {
    if (verdict.evidence) lead_like(verdict.evidence->failure, evidence.failure);
    return verdict.outcome == Outcome::not_run ||
           (verdict.evidence && verdict.evidence->failure.kind == kind);
  });
}

std::optional<Verdict::Evidence> Retester::repeatable(const Verdict::Evidence& evidence) {
  const std::vector<Case>& own = evidence.golden.test.earlier;
  std::vector<std::vector<Case>> histories{{}};
  if (!own.empty()) histories.push_back(own);
  if (evidence.failure.kind != FailureKind::timeout) {
    std::vector<Case> all;
    for (const std::shared_ptr<const Case>& one : evidence.failure.came_after) {
      all.push_back(*one);
      all.back().earlier.clear();
    }
    for (const Case& one : std::views::reverse(all)) histories.push_back({one});
    if (all.size() > 1) histories.push_back(all);
  }
  Verdict::Evidence tried = evidence;
  for (std::vector<Case>& earlier : histories) {
    tried.golden.test.earlier = std::move(earlier);
    if (!repeats(tried)) continue;
    if (tried.golden.test.earlier.empty() || needs_its_earlier_cases(tried)) return tried;
  }
  return std::nullopt;
}

// A failure that comes at random would also come and go with them, now and then.
bool Retester::needs_its_earlier_cases(const Verdict::Evidence& evidence) {
  Golden alone = evidence.golden;
  alone.test.earlier.clear();
  for (int i = 0; i < kRepeats; ++i) {
    if (examine_alone(alone).evidence || !examine_alone(evidence.golden).evidence) return false;
  }
  return true;
}

std::optional<Verdict> Retester::shrink(const Verdict::Evidence& found,
                                        const Condition& condition) {
  const std::optional<Verdict::Evidence> start = repeatable(found);
  if (!start) return std::nullopt;
  const Verdict::Evidence& evidence = *start;
  const Profile& profile = profile_behind(evidence.golden);
  std::optional<Verdict> smallest;
  const auto retry = [&](const std::vector<Case>& candidates) -> std::optional<Relapse> {
    throw_if_interrupted();
    std::vector<Golden> cases;
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      try {
        cases.push_back(make_golden(candidates[i], profile));
        positions.push_back(i);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its result is past a limit
      }
    }
    if (!evidence.golden.test.earlier.empty()) variants_.restart();
    std::vector<Verdict> verdicts = variants_.examine(std::move(cases));
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      Verdict& verdict = verdicts[i];
      if (verdict.evidence) lead_like(verdict.evidence->failure, evidence.failure);
      // A crash on an ordinary case must not slip into one on an empty tensor.
      const bool gates =
          budget_.gate.holds(verdict.level) || verdict.level == evidence.golden.level;
      if (!verdict.evidence || !gates || !is_same_way(evidence, *verdict.evidence) ||
          !condition(verdict)) {
        continue;
      }
      smallest = std::move(verdict);
      const Failure& failure = smallest->evidence->failure;
      return Relapse{positions[i],
                     Place{failure.output, failure.first_lane + failure.element.value_or(0)}};
    }
    return std::nullopt;
  };
  allow_timeouts(kTimeoutsInAShrink);
  const FailureKind kind = evidence.failure.kind;
  // A proof that ends unknown takes the whole budget, and so would each smaller one.
  if (kind != FailureKind::unknown)
    assay::shrink(evidence.golden.test, wrong_place(evidence.failure), retry,
                  batch_for(runner().greeting(), kind));
  if (smallest && (kind == FailureKind::timeout || repeats(*smallest->evidence))) return smallest;
  // The smaller case may have failed only for what ran before it.
  if (smallest && !repeats(evidence)) return std::nullopt;
  Verdict same = Verdict::failed(evidence.golden, evidence.failure);
  condition(same);
  return same;
}

void lead_like(Failure& failure, const Failure& model) {
  lead_with(failure, [&](const Failure& part) {
    return part.kind == model.kind && part.cause == model.cause &&
           part.function == model.function && part.spares_the_values == model.spares_the_values;
  });
}

}  // namespace assay
