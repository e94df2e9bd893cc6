#include "reports/record/failure_group.h"

#include <algorithm>
#include <utility>

#include "reference/patterns/broadcast.h"
#include "reports/record/shared_traits.h"

namespace assay {
namespace {

// FAMILY of an id OP/TYPE/FAMILY/NAME.
std::optional<std::string> family_of(const std::string& id, const OpType& subject) {
  const std::string prefix = text(subject.op, "/", subject.type, "/");
  const std::size_t end = id.find('/', prefix.size());
  if (!id.starts_with(prefix) || end == std::string::npos) return std::nullopt;
  return id.substr(prefix.size(), end - prefix.size());
}

void keep_shared(std::vector<Match>& matches, const std::vector<Match>& more) {
  std::erase_if(matches, [&](const Match& match) {
    return std::ranges::find(more, match.hypothesis, &Match::hypothesis) == more.end();
  });
  for (Match& match : matches)
    match.is_partial |= std::ranges::find(more, match.hypothesis, &Match::hypothesis)->is_partial;
}

void count_wrong_pairs(std::vector<std::uint32_t>& pairs, const Verdict::Evidence& evidence) {
  const Case& test = evidence.golden.test;
  const Tensor* got = comparable_output(evidence);
  if (!got || got->type().width() > 8 || !test.op->is_elementwise || test.inputs.size() != 2 ||
      !test.op->has_answer(test) || test.inputs[0]->type() != got->type() ||
      frame::broadcast_shape(test.inputs[0]->shape(), test.inputs[1]->shape()) != got->shape()) {
    return;
  }
  pairs.resize(FailureGroup::kPairs);
  const ExpectedTensor& expected = *failed_output(evidence);
  for_each_index(got->shape(), [&](std::size_t lane, const Index& index) {
    if (expected.allows(lane, got->bits(lane))) return;
    const auto bits = [&](const Tensor& operand) {
      return static_cast<std::size_t>(operand.bits(frame::broadcast_lane(index, operand.shape())));
    };
    ++pairs[256 * bits(*test.inputs[0]) + bits(*test.inputs[1])];
  });
}

}  // namespace

void count(Counts& counts, const std::string& key, std::uint64_t times) {
  counts[counts.size() < kMostKeys || counts.contains(key) ? key : std::string(kOverflowKey)] +=
      times;
}

GroupKey GroupKey::of(const Verdict& failed, std::optional<Level> apart) {
  const Failure& failure = failed.evidence->failure;
  return {apart,
          {std::string(failed.op->name), failed.type},
          failure.kind,
          failure.cause,
          failure.pattern};
}

void FailureGroup::add_count(const std::string& id, const OpType& subject, const Failure& failure) {
  when = cases == 0 || when == failure.when ? failure.when : WrongWhen::always;
  ++cases;
  if (failure.errors) (errors ? *errors : errors.emplace()).include(*failure.errors);
  if (const auto family = family_of(id, subject)) count(families, *family);
  count(types, subject.type);
  count(symptoms, failure.cause);
  for (const std::string& function : functions_of(failure)) count(functions, function);
  if (ids.size() < kMostIds) ids.push_back(id);
}

void FailureGroup::add(const Verdict::Evidence& evidence, const FailureFiles& files) {
  const auto& [golden, failure] = evidence;
  if (cases == 0) {
    matches = failure.matches;
    traits = failure.traits;
  } else {
    keep_shared(matches, failure.matches);
    keep_shared(traits, failure.traits);
  }
  if (cases == 0 || Example{.size = size_of(golden)}.is_better_than(smallest)) {
    smallest = example_of(evidence);
    smallest.files = files;
  }
  add_count(golden.test.id, {std::string(golden.test.op->name), golden.test.type_name()}, failure);
  if (failure.errors && types.size() == 1) count_wrong_pairs(wrong_pairs, evidence);
}

void FailureGroup::add(const FailureGroup& other) {
  if (cases == 0) {
    *this = other;
    return;
  }
  cases += other.cases;
  if (other.errors) (errors ? *errors : errors.emplace()).include(*other.errors);
  if (when != other.when) when = WrongWhen::always;
  is_flaky |= other.is_flaky;
  for (const auto& [family, times] : other.families) count(families, family, times);
  for (const auto& [type, times] : other.types) count(types, type, times);
  for (const auto& [symptom, times] : other.symptoms) count(symptoms, symptom, times);
  for (const auto& [function, times] : other.functions) count(functions, function, times);
  trigger.keep_shared(other.trigger);
  is_confirmed &= other.is_confirmed;
  keep_shared(matches, other.matches);
  keep_shared(traits, other.traits);
  for (std::size_t i = 0; i < other.ids.size() && ids.size() < kMostIds; ++i)
    ids.push_back(other.ids[i]);
  wrong_pairs.resize(std::max(wrong_pairs.size(), other.wrong_pairs.size()));
  for (std::size_t i = 0; i < other.wrong_pairs.size(); ++i) wrong_pairs[i] += other.wrong_pairs[i];
  if (other.smallest.is_better_than(smallest)) smallest = other.smallest;
}

void FailureGroup::keep_what_it_shares(const Failure& failure) {
  keep_shared(matches, failure.matches);
  std::erase_if(traits, [&](const auto& trait) { return !failure.traits.contains(trait.first); });
}

bool FailureGroup::offer_shrunk(const Verdict::Evidence& evidence) {
  keep_what_it_shares(evidence.failure);
  Example example = example_of(evidence);
  example.is_shrunk = true;
  if (!example.is_better_than(smallest)) return false;
  smallest = std::move(example);
  return true;
}

}  // namespace assay
