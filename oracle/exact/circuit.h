// A claim about terms as a circuit for Z3. Each node gets as few bits as its range needs.
#pragma once

#include <map>

#include "oracle/exact/term.h"
#include "oracle/smt/query_log.h"

namespace assay::exact {

using Assignment = std::map<Id, Value>;

struct Answer {
  Proof verdict;
  Assignment point = {};  // of the variables, where the goal is false and the facts hold
};

// The last of the truths is the goal, and the others are facts. `work` is in Z3's resource units.
Answer ask_z3(const Graph& graph, std::span<const Term> truths, unsigned work, const QueryLog& log);

}  // namespace assay::exact
