#include "conformance/score/score.h"

#include <algorithm>

#include "conformance/score/catching.h"
#include "reference/core/sweep.h"
#include "reports/record/example.h"

namespace assay {

void Score::add(const Golden& golden) {
  const Case& test = golden.test;
  if (!gate_.forbids_breakdown(golden.level) ||
      std::holds_alternative<Unspecified>(golden.expected))
    return;
  if (test.sweep && test.sweep->count > kLongestSweep) {
    ++sweeps_left_out_;
    return;
  }
  if (test.sweep) {
    add(make_golden(lanes_of_sweep(test, 0, test.sweep->count), golden.profile));
    return;
  }
  ++cases_;
  if (const Crossing* crossing = crossing_of(*test.op)) {
    auto& [own, met] = coverage_[test.op->name];
    own = crossing;
    met.add(bands_met_by(golden));
  }
  const auto is_own = [&](const Entry& entry) { return entry.fault->op == test.op; };
  if (std::ranges::none_of(entries_, is_own)) {
    for (const Fault& fault : faults_of(*test.op)) entries_.push_back({&fault});
  }
  const std::size_t size = size_of(golden);
  for (Entry& entry : entries_) {
    const bool is_of_interest = entry.cases < kMostCounted || size < entry.size;
    if (!is_own(entry) || !is_of_interest || !catches(golden, *entry.fault, has_fences_, gate_))
      continue;
    entry.cases = std::min(entry.cases + 1, kMostCounted);
    if (size >= entry.size) continue;
    entry.smallest = test.id;
    entry.size = size;
  }
}

}  // namespace assay
