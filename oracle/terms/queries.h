// A claim as a question to Z3, in two theories. A counterexample must still be checked by
// evaluation.
#pragma once

#include "oracle/smt/solver.h"
#include "oracle/terms/decider.h"

namespace assay::terms {

// Unknown at once if the circuit would be too large to build.
Answer ask_in_bit_vectors(z3::context& context, smt::Solver& solver, Term claim);

// Wide products and quotients are far easier as integers. What those cannot say, such as most
// bitwise operations, is left free, so a proof holds but a counterexample may not.
Answer ask_in_integers(z3::context& context, smt::Solver& solver, Term claim);
bool integers_can_say(const Graph& graph, const Node& node);

inline Number number_in(const smt::Solver& solver, const z3::expr& term, int width) {
  return Number(solver.value_of(term).decimal()) & all_ones(width);
}

}  // namespace assay::terms
