#include "conformance/runner/diagnosis.h"

#include <functional>
#include <optional>
#include <utility>

#include "fuzz/registry/generators.h"

namespace assay {
namespace {

// Nothing unless the op gives a result of the expected form, which a file need not respect.
std::optional<ExpectedTensor> own_result(const Golden& golden, const Profile& profile) {
  Expectation own = golden.test.op->evaluate(golden.test, profile, nullptr);
  auto* outputs = std::get_if<ExpectedOutputs>(&own);
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  if (!outputs || !expected ||
      outputs->at(0).tensor().describe_type() != expected->at(0).tensor().describe_type()) {
    return std::nullopt;
  }
  return std::move(outputs->at(0));
}

bool has_wrong_lanes(const Verdict::Evidence& evidence) {
  const Failure& failure = evidence.failure;
  return failure.errors && failure.element && failure.observed &&
         own_result(evidence.golden, kDefaultProfile);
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

bool explains(LaneModel model, const Verdict::Evidence& evidence) {
  return holds_for_wrong_lanes(
      evidence, [&](std::size_t lane, Bits got) { return model(evidence.golden.test, lane, got); });
}

// The right lanes count too: many faults round down wherever they are wrong, and do not truncate.
bool gives_every_lane(LaneModel model, const Verdict::Evidence& evidence) {
  const ExpectedTensor& expected = std::get<ExpectedOutputs>(evidence.golden.expected).at(0);
  const Tensor& got = std::get<Computed>(*evidence.failure.observed).outputs.at(0);
  for (std::size_t lane = 0; lane < got.size(); ++lane) {
    const bool is_free = expected.freedom_of(lane) && expected.allows(lane, got.bits(lane));
    if (!is_free && !model(evidence.golden.test, lane, got.bits(lane))) return false;
  }
  return true;
}

std::vector<std::string> find_matches(const Verdict::Evidence& evidence, const Profile& profile) {
  std::vector<std::string> matches;
  for (const NamedProfile& named : kProfiles) {
    Profile other = profile;
    named.choose(other.choices);
    if (other.choices == profile.choices) continue;
    const std::optional<ExpectedTensor> own = own_result(evidence.golden, other);
    const auto allows = [&](std::size_t lane, Bits got) { return own && own->allows(lane, got); };
    if (holds_for_wrong_lanes(evidence, allows))
      matches.push_back(text("profile ", named.name, " (", named.summary, ")"));
  }
  for (const Slip& slip : generators_of(*evidence.golden.test.op).slips) {
    if (gives_every_lane(slip.model, evidence)) matches.emplace_back(slip.description);
  }
  return matches;
}

}  // namespace

bool fits(const Predicate& predicate, const Verdict::Evidence& evidence) {
  return predicate.holds(evidence.golden.test) &&
         (!predicate.model || (has_wrong_lanes(evidence) && explains(predicate.model, evidence)));
}

void diagnose(Verdict& verdict, const Profile& profile) {
  if (!verdict.evidence || !verdict.op->has_answer(verdict.evidence->golden.test)) return;
  Failure& failure = verdict.evidence->failure;
  for (const Predicate& predicate : generators_of(*verdict.op).predicates) {
    if (predicate.kind != name_of(failure.kind) || !fits(predicate, *verdict.evidence)) continue;
    failure.pattern = text(predicate.name, ": ", predicate.meaning);
    return;
  }
  if (has_wrong_lanes(*verdict.evidence))
    failure.matches = find_matches(*verdict.evidence, profile);
}

}  // namespace assay
