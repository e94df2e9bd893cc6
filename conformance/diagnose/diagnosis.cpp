#include "conformance/diagnose/diagnosis.h"

#include <functional>
#include <optional>
#include <utility>

#include "conformance/diagnose/failure_traits.h"
#include "conformance/diagnose/hypotheses.h"
#include "reference/model/whole_model.h"
#include "vectors/cases/generators.h"
#include "vectors/format/digest.h"

namespace assay {
namespace {

constexpr std::size_t kLargestTriedCase = 1 << 18;  // lanes

// Whether the op gives one output, of the expected form, which a file need not respect.
bool has_its_own_form(const Golden& golden) {
  const Expectation own = golden.test.op->evaluate(golden.test, kDefaultProfile, nullptr);
  const auto* outputs = std::get_if<ExpectedOutputs>(&own);
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  return outputs && expected && outputs->size() == 1 && expected->size() == 1 &&
         outputs->front().tensor().describe_type() == expected->front().tensor().describe_type();
}

bool has_wrong_lanes(const Verdict::Evidence& evidence) {
  const Failure& failure = evidence.failure;
  return failure.errors && failure.element && failure.observed && has_its_own_form(evidence.golden);
}

bool holds_for_wrong_lanes(const Verdict::Evidence& evidence,
                           const std::function<bool(std::size_t lane, Bits got)>& explains) {
  const ExpectedTensor& expected = std::get<ExpectedOutputs>(evidence.golden.expected).at(0);
  const Tensor& got = std::get<Computed>(*evidence.failure.observed).outputs.at(0);
  for (std::size_t lane = 0; lane < got.size(); ++lane) {
    if (!expected.allows(lane, got.bits(lane)) && !explains(lane, got.bits(lane))) return false;
  }
  return true;
}

bool explains(LanePrediction gives, const Verdict::Evidence& evidence) {
  return holds_for_wrong_lanes(
      evidence, [&](std::size_t lane, Bits got) { return gives(evidence.golden.test, lane, got); });
}

}  // namespace

bool fits(const Predicate& predicate, const Verdict::Evidence& evidence) {
  const Computed* got = computed_in(evidence.failure);
  return predicate.holds(evidence.golden.test) &&
         (!predicate.gives || !got || predicate.gives(evidence.golden.test, *got)) &&
         (!predicate.gives_lane ||
          (has_wrong_lanes(evidence) && explains(predicate.gives_lane, evidence)));
}

std::string pattern_of(const Predicate& predicate) {
  return text(predicate.name, ": ", predicate.meaning);
}

void name_pattern(Verdict& verdict) {
  if (!verdict.evidence || !verdict.op->has_answer(verdict.evidence->golden.test)) return;
  Failure& failure = verdict.evidence->failure;
  for (const Predicate& predicate : generators_of(*verdict.op).predicates) {
    if (predicate.kind != name_of(failure.kind) || !fits(predicate, *verdict.evidence)) continue;
    failure.pattern = pattern_of(predicate);
    return;
  }
}

Annotation annotation_for(const Case& test) {
  constexpr std::uint64_t kOneSampledIn = 8;
  // Only some backends are sent these, and the hash of a run must not depend on its backend.
  if (test.op->parts && !whole_model::layers_of(test).empty()) return [](Verdict&) {};
  const std::uint64_t fingerprint = fingerprint_of(test);
  std::optional<std::vector<std::string_view>> traits;
  if (fingerprint % kOneSampledIn == 0 && !test.sweep) traits = trait_phrases(test);
  return [fingerprint, traits = std::move(traits)](Verdict& verdict) {
    verdict.fingerprint = fingerprint;
    verdict.traits = traits;
    name_pattern(verdict);
  };
}

void diagnose(Verdict::Evidence& evidence, const FailureGroup& group) {
  Failure& failure = evidence.failure;
  const bool is_first = group.cases == 0;
  // Trying everything on a large case would take far longer than the run. Its shrunk form gets
  // that.
  const bool tries_all = is_first && evidence.golden.lanes() <= kLargestTriedCase;
  const bool wants_values = tries_all || std::ranges::any_of(group.traits, [](const auto& trait) {
                              return trait.second.topic == FailureTrait::Topic::value;
                            });
  failure.traits = tries_all || !group.traits.empty() ? traits_of_failure(evidence, wants_values)
                                                      : FailureTraits{};
  failure.matches.clear();
  if (!failure.pattern.empty() || (!tries_all && group.matches.empty())) return;
  for (const Hypothesis& hypothesis : hypotheses_of(*evidence.golden.test.op)) {
    if (!is_first && std::ranges::count(group.matches, hypothesis.name, &Match::hypothesis) == 0)
      continue;
    if (std::optional<Match> match = hypothesis.match(evidence))
      failure.matches.push_back(std::move(*match));
  }
}

}  // namespace assay
