// A simplifier that folds as the reference does, and has one rule more.
#pragma once

#include <functional>
#include <optional>

#include "vectors/cases/affine/faults/answer.h"

namespace assay::affine::simplify {

using Rewrite = std::optional<Expr>;
// Sees each operation after its operands are rewritten and folded, and before it is folded itself.
using RewriteRule = std::function<Rewrite(const Expr& node)>;

// Nothing if the rule never fires.
Rewrite rewritten(const Expr& expr, const RewriteRule& rule);

// MLIR has a pass of its own for results that are not pure.
enum class Pass { every_result, semi_affine_results };
Fault::Run rewriting(RewriteRule rule, Pass pass = Pass::every_result);

Faults fold_faults();
Faults cancelling_faults();
Faults row_faults();

}  // namespace assay::affine::simplify
