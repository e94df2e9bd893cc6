// From the factors of cases that failed and passed, to the fewest conditions that tell them apart.
#pragma once

#include <set>
#include <vector>

#include "reports/record/trigger.h"
#include "vectors/factors/constraint.h"

namespace assay {

struct Observations {
  struct Pass {
    Integers values;
    std::size_t changed;  // the factor that was set, in a case that failed before
    bool is_the_only_change;
  };

  void add(const Observations& other);

  std::vector<Integers> failures;
  std::vector<Pass> passes;
};

// Each holds for every failure, and rules out a pass that differs from a failure in one factor and
// that no other rules out. Of two that would do, it prefers the one that more of `likely` meet.
std::vector<Constraint> conditions_of(const Observations& seen, const Factors& factors,
                                      const std::vector<const Integers*>& likely = {});

// A kernel treats input that is left over apart from padding, though one factor measures both. So
// where no failure is without either, this gives the side of 0 that the first failure is on.
std::vector<Constraint> sides_of_padding(const Observations& seen, const Factors& factors);

// Those of the passes that the conditions do not rule out.
std::set<std::string_view> unexplained_topics(const Observations& seen, const Factors& factors,
                                              const std::vector<Constraint>& conditions);

Trigger trigger_of(const Observations& seen, const Factors& factors,
                   const std::vector<Constraint>& conditions);

}  // namespace assay
