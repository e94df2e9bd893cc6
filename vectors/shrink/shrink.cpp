#include "vectors/shrink/shrink.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "reference/core/error.h"
#include "reference/model/whole_model.h"
#include "vectors/cases/generators.h"
#include "vectors/format/digest.h"
#include "vectors/graphs/chains.h"
#include "vectors/shrink/reductions.h"
#include "vectors/shrink/weight.h"

namespace assay {
namespace {

class Shrinker {
 public:
  Shrinker(Case test, std::optional<Place> wrong, const Retrial& retry, std::size_t batch)
      : best_(std::move(test)),
        wrong_(wrong),
        retry_(retry),
        batch_(batch),
        has_answer_(best_.op->has_answer(best_)),
        weight_(weight_of(best_, has_answer_)) {}

  Case run() && {
    const auto own = generators_of(*best_.op).reductions;
    for (Weight before{}; before != weight_;) {
      before = weight_;
      exhaust([&] { return with_smaller_shapes(best_, wrong_); }, Resume::from_the_start);
      if (own && has_answer_) exhaust([&] { return own(best_); }, Resume::from_the_start);
      exhaust([&] { return with_simpler_attributes(best_); }, Resume::in_place);
      exhaust([&] { return with_simpler_scales(best_); }, Resume::in_place);
      exhaust([&] { return with_simpler_values(best_); }, Resume::in_place);
    }
    return std::move(best_);
  }

 private:
  // After a success. Numbers that would not go are unlikely to now, and the next round will see.
  enum class Resume { from_the_start, in_place };

  bool is_spent() const { return trials_ >= kMostShrinkTrials || lanes_ >= kMostShrinkLanes; }

  bool is_worth_a_trial(const Case& candidate) const {
    try {
      return candidate.op->has_answer(candidate) == has_answer_ &&
             weight_of(candidate, has_answer_) < weight_;
    } catch (const Error&) {
      return false;  // past a limit
    }
  }

  // The position of the candidate that took the place of the best.
  std::optional<std::size_t> try_from(std::vector<Case> candidates, std::size_t next) {
    while (next < candidates.size() && !is_spent()) {
      std::vector<Case> batch;
      std::vector<std::pair<std::size_t, std::uint64_t>> origins;
      for (; next < candidates.size() && batch.size() < batch_; ++next) {
        const std::uint64_t print = fingerprint_of(candidates[next]);
        const bool is_repeated =
            tried_.contains(print) ||
            std::ranges::count(origins, print, &std::pair<std::size_t, std::uint64_t>::second) > 0;
        if (is_repeated || !is_worth_a_trial(candidates[next])) continue;
        origins.emplace_back(next, print);
        batch.push_back(std::move(candidates[next]));
        // One at a time would have stopped here.
        lanes_ += batch.back().input_lanes();
        ++trials_;
        if (is_spent()) break;
      }
      if (batch.empty()) break;
      const std::optional<Relapse> relapse = retry_(batch);
      const std::size_t needed = relapse ? relapse->position + 1 : batch.size();
      for (std::size_t i = 0; i < needed; ++i) tried_.insert(origins[i].second);
      for (std::size_t i = needed; i < batch.size(); ++i, --trials_)
        lanes_ -= batch[i].input_lanes();
      if (!relapse) continue;
      best_ = std::move(batch[relapse->position]);
      wrong_ = relapse->wrong;
      weight_ = weight_of(best_, has_answer_);
      return origins[relapse->position].first;
    }
    return std::nullopt;
  }

  void exhaust(const std::function<std::vector<Case>()>& candidates, Resume resume) {
    for (std::optional<std::size_t> next = 0; next && !is_spent();)
      next = try_from(candidates(), resume == Resume::in_place ? *next : 0);
  }

  Case best_;
  std::optional<Place> wrong_;
  const Retrial& retry_;
  std::size_t batch_;
  bool has_answer_;
  Weight weight_;
  std::unordered_set<std::uint64_t> tried_;
  std::size_t trials_ = 0;
  std::size_t lanes_ = 0;
};

}  // namespace

Case shrink(Case test, std::optional<Place> wrong, const Retrial& retry, std::size_t batch) {
  constexpr std::size_t kFewLanes = 256;
  const auto relapses = [&](const Case& smaller) {
    const std::optional<Relapse> relapse = retry({smaller});
    if (relapse) wrong = relapse->wrong;
    return relapse.has_value();
  };
  // The other steps would edit the bytes of its file.
  if (test.op->parts) return whole_model::has_operands(test) ? narrowed(test, relapses) : test;
  if (test.input_lanes() > kFewLanes || !test.earlier.empty())
    test = with_lower_counts(std::move(test), relapses);
  // The other steps would not change an earlier case alike.
  if (test.sweep || !test.earlier.empty() || test.input_lanes() > kLargestShrunkCase) return test;
  return Shrinker(std::move(test), wrong, retry, batch).run();
}

}  // namespace assay
