#include "fuzz/campaign/guide.h"

#include <algorithm>
#include <map>
#include <set>

#include "conformance/kit/src/protocol.h"
#include "fuzz/mutate/substitute.h"
#include "reference/core/error.h"
#include "reference/frame/op.h"

namespace assay {
namespace {

constexpr std::size_t kLargestTraced = 256;  // lanes of input
constexpr std::size_t kLargestChild = 4096;
constexpr std::size_t kTrialsAStart = 4;
constexpr std::size_t kComparisonsAStep = 12;
constexpr int kMostTimeouts = 2;

struct Comparison {
  std::int64_t place;
  bool is_with_a_constant;  // which is then the first
  std::int64_t first;
  std::int64_t second;
};

struct Traced {
  Traced(Golden traced, const Verdict& verdict)
      : golden(std::move(traced)), fails(verdict.evidence) {
    for (auto record = verdict.trace.begin(); record != verdict.trace.end();
         record += ASSAY_TRACE_NUMBERS) {
      const Comparison one{record[ASSAY_TRACE_PLACE],
                           record[ASSAY_TRACE_KIND] == ASSAY_TRACE_CONSTANT,
                           record[ASSAY_TRACE_FIRST], record[ASSAY_TRACE_SECOND]};
      if (one.first != one.second) {
        open.push_back(one);
      } else {
        reached.insert(one.place);
      }
    }
    std::erase_if(open, [&](const Comparison& one) { return reached.contains(one.place); });
  }

  Golden golden;
  bool fails;
  std::set<std::int64_t> reached;  // blocks, and comparisons that came out equal
  std::vector<Comparison> open;    // those that never did
};

class Climb {
 public:
  Climb(Retester& tracer, Gate gate, Random random)
      : tracer_(tracer), gate_(gate), random_(random) {}

  std::vector<Golden> from(const std::vector<Golden>& cases) && {
    std::vector<Golden> small;
    std::ranges::copy_if(cases, std::back_inserter(small), [&](const Golden& golden) {
      return is_worth_tracing(golden, kLargestTraced);
    });
    std::vector<Traced> starts = trace(std::move(small));
    for (const Traced& start : starts) reached_.insert(start.reached.begin(), start.reached.end());
    trials_left_ = kTrialsAStart * starts.size();
    // Last come those that compare what no case of the round has matched.
    std::ranges::stable_sort(starts, {}, [&](const Traced& one) {
      return std::ranges::any_of(one.open,
                                 [&](const Comparison& open) { return is_unmatched(open); });
    });
    for (; trials_left_ > 0 && !starts.empty(); starts.pop_back()) climb(std::move(starts.back()));
    return std::move(found_);
  }

 private:
  bool is_worth_tracing(const Golden& golden, std::size_t most_lanes) const {
    return gate_.holds(golden.level) && std::holds_alternative<ExpectedOutputs>(golden.expected) &&
           golden.test.op->declared && golden.test.earlier.empty() &&
           golden.lanes() <= 2 * most_lanes;
  }

  bool is_unmatched(const Comparison& one) const { return !reached_.contains(one.place); }

  std::vector<Traced> trace(std::vector<Golden> cases) {
    const std::vector<Verdict> verdicts = tracer_.examine(cases, kMostTimeouts);
    std::vector<Traced> all;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (verdicts[i].outcome == Outcome::passed || verdicts[i].evidence)
        all.emplace_back(std::move(cases[i]), verdicts[i]);
    }
    return all;
  }

  // A few at random, those that no case has matched and those with a constant before the others.
  std::vector<Comparison> targets_of(const Traced& parent) {
    std::multimap<std::tuple<bool, bool, std::uint64_t>, Comparison> ranked;
    for (const Comparison& one : parent.open) {
      if (one.is_with_a_constant || is_unmatched(one))
        ranked.emplace(std::tuple(!is_unmatched(one), !one.is_with_a_constant, random_.next()),
                       one);
    }
    std::vector<Comparison> targets;
    for (const auto& [rank, one] : ranked) {
      if (targets.size() < kComparisonsAStep &&
          std::ranges::count(targets, one.place, &Comparison::place) == 0)
        targets.push_back(one);
    }
    return targets;
  }

  std::vector<Golden> children_of(const Golden& parent, Comparison target) {
    if (!target.is_with_a_constant && random_.one_in(2)) std::swap(target.first, target.second);
    std::vector<Golden> children;
    for (Case& test : substitutions(random_, parent.test, target.second, target.first)) {
      try {
        if (!test.op->has_answer(test) || frame::layout_of(test)->lanes() > kLargestChild ||
            !tracer_.runner().capabilities().admits(test))
          continue;
        Golden child = make_golden(std::move(test), parent.profile);
        if (is_worth_tracing(child, kLargestChild)) children.push_back(std::move(child));
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it passed a limit
      }
    }
    return children;
  }

  // Conditions that are joined without a branch are each matched by some case, and so are no news.
  // But the way to all of them at once keeps those that were matched on the way.
  std::optional<Traced> step(const Traced& parent, std::set<std::int64_t>& matched) {
    for (const Comparison& target : targets_of(parent)) {
      if (trials_left_ == 0) break;
      std::vector<Golden> children = children_of(parent.golden, target);
      trials_left_ -= std::min(trials_left_, children.size() + 1);
      std::optional<Traced> next;
      for (Traced& child : trace(std::move(children))) {
        const bool is_further = !next && child.reached.contains(target.place) &&
                                std::ranges::includes(child.reached, matched);
        const std::size_t before = reached_.size();
        reached_.insert(child.reached.begin(), child.reached.end());
        if (is_further || reached_.size() > before || (child.fails && !parent.fails))
          keep(child.golden);
        if (is_further) next = std::move(child);
      }
      if (!next) continue;
      matched.insert(target.place);
      return next;
    }
    return std::nullopt;
  }

  void climb(Traced start) {
    std::set<std::int64_t> matched;
    for (std::optional<Traced> at = std::move(start); at;) at = step(*at, matched);
  }

  void keep(Golden golden) {
    golden.test.id += text("-guided-", found_.size());
    found_.push_back(std::move(golden));
  }

  Retester& tracer_;
  Gate gate_;
  Random random_;
  std::set<std::int64_t> reached_;
  std::size_t trials_left_ = 0;
  std::vector<Golden> found_;
};

}  // namespace

std::vector<Golden> guided_cases(const std::vector<Golden>& starts, Retester& tracer, Gate gate,
                                 Random random) {
  return Climb(tracer, gate, random).from(starts);
}

}  // namespace assay
