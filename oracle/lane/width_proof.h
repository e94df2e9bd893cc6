// Z3 checks the widths of a program node by node: operands within their bounds give a result within
// its own. One query about the whole would have to see through every product at once.
#pragma once

#include <string_view>

#include "oracle/lane/widths.h"
#include "oracle/smt/solver.h"

namespace assay::smt {

// Bounds may be loose, so a step that fails refutes nothing. Refuted means that Z3 then found
// values of the leaves that keep the assumptions and break a claim; otherwise it is unknown.
Proof prove_widths(z3::context& context, Solver& solver, const Widths& widths,
                   std::string_view name);

}  // namespace assay::smt
