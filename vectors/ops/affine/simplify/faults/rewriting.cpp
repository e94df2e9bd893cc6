#include "vectors/ops/affine/simplify/faults/rewriting.h"

#include <utility>

#include "reference/affine/fold.h"
#include "reference/ops/affine/map_op.h"

namespace assay::affine::simplify {
namespace {

Expr visit(const Expr& expr, const RewriteRule& rule, bool& fired) {
  if (expr.is_leaf()) return expr;
  const Expr lhs = visit(expr.lhs(), rule, fired);
  const Expr rhs = visit(expr.rhs(), rule, fired);
  const Rewrite result = rule({expr.kind(), lhs, rhs});
  if (!result) return folded(expr.kind(), lhs, rhs);
  fired = true;
  return *result;
}

}  // namespace

Rewrite rewritten(const Expr& expr, const RewriteRule& rule) {
  bool fired = false;
  Expr result = visit(expr, rule, fired);
  return fired ? Rewrite(std::move(result)) : std::nullopt;
}

Fault::Run rewriting(RewriteRule rule, Pass pass) {
  return [rule = std::move(rule), pass](const Case& valid, Trace* /*trace*/) {
    Map map = map_of(valid);
    bool fired = false;
    for (Expr& result : map.results) {
      if (pass == Pass::every_result || (!map.is_set && !is_pure(fold(result))))
        result = visit(result, rule, fired);
    }
    return fired ? answer_with(map) : std::nullopt;
  };
}

}  // namespace assay::affine::simplify
