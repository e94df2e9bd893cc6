#include "conformance/diagnose/ledger.h"

#include <utility>

#include "vectors/factors/variants.h"

namespace assay {

Failure brief_of(const Failure& failure) {
  Failure brief{.kind = failure.kind,
                .cause = failure.cause,
                .errors = failure.errors,
                .when = failure.when,
                .pattern = failure.pattern,
                .function = failure.function,
                .spares_the_values = failure.spares_the_values};
  for (const Failure& other : failure.besides) brief.besides.push_back(brief_of(other));
  return brief;
}

void Ledger::add(const GroupKey& key, const Verdict::Evidence& evidence, FailureFiles files,
                 bool is_shrunk) {
  constexpr std::size_t kMostOfAnOp = 10'000;
  constexpr std::size_t kMostLanes = 1 << 24;
  constexpr std::size_t kLanesForTheRest = 1024;
  // Each group keeps a few whole, however late it comes.
  constexpr std::size_t kAlwaysKept = 2;
  const auto& [golden, failure] = evidence;
  std::vector<Entry>& entries = entries_[golden.test.op];
  const bool is_wanted = is_shrunk || kept_[{key, failure.function}]++ < kAlwaysKept;
  if (!is_wanted && entries.size() >= kMostOfAnOp) return;
  std::size_t lanes = kLanesForTheRest + 2 * golden.lanes();
  for (const auto& earlier : failure.came_after) lanes += earlier->input_lanes();
  // No case takes more than a share of what is left, so small ones always find room.
  // Stray reads that spare the values can be nearly every case, and must leave room for the others.
  const std::size_t room = failure.spares_the_values ? kMostLanes / 4 : kMostLanes;
  const bool is_kept = is_wanted || lanes_ + 16 * lanes <= room;
  lanes_ += is_kept && !is_wanted ? lanes : 0;
  const Factors* factors = factors_of(golden.test);
  entries.push_back({key,
                     golden.test.id,
                     {std::string(golden.test.op->name), golden.test.type_name()},
                     golden.level,
                     size_of(golden),
                     brief_of(failure),
                     factors ? factors->measure(golden.test).numbers : Integers{},
                     is_kept ? std::make_shared<Verdict::Evidence>(evidence) : nullptr,
                     std::move(files),
                     is_shrunk});
}

}  // namespace assay
