// The rewrites that a graph makes as it grows. Proofs rest on them, so they are few, and a test
// holds them against evaluation.
#pragma once

#include <optional>

#include "reference/terms/term.h"

namespace assay::terms {

// Where the order does not matter, a constant comes last, and else the older operand comes first.
void order_operands(const Graph& graph, Node& node);

std::optional<Term> simplify(Graph& graph, const Node& node);

}  // namespace assay::terms
