// Wrong passes, so that the judge of functions can be seen to say no without MLIR.
#include "reference/ir/print.h"
#include "reference/ops/mlir/function/descriptor.h"
#include "vectors/faults/fault.h"

namespace assay::mlir::function {
namespace {

Fault rewriting(const char* name, const char* summary, void (*rewrite)(ir::Operation& op)) {
  return {name, summary, [rewrite](const Case& valid, Trace*) -> std::optional<FaultEffect> {
            ir::Operation function = function_in(valid);
            const std::string before = generic_text(function);
            walk(function, rewrite);
            const std::string after = generic_text(function);
            return after == before ? std::nullopt : std::optional(FaultEffect::gives(after));
          }};
}

void rename(ir::Operation& op, std::string_view from, std::string_view to) {
  if (op.name == from) op.name = to;
}

}  // namespace

Faults faults() {
  return {rewriting("pass-adds-nsw", "it marks every sum as nsw",
                    [](ir::Operation& op) {
                      if (op.name == "arith.addi")
                        op.properties = {{"overflowFlags", "#arith.overflow<nsw>"}};
                    }),
          rewriting("pass-swaps-subi", "it takes subi to commute",
                    [](ir::Operation& op) {
                      if (op.name == "arith.subi") std::swap(op.operands[0], op.operands[1]);
                    }),
          rewriting("pass-drops-sign", "it makes every extsi an extui",
                    [](ir::Operation& op) { rename(op, "arith.extsi", "arith.extui"); }),
          rewriting("pass-loses-nan", "it makes every maximumf a maxnumf",
                    [](ir::Operation& op) { rename(op, "arith.maximumf", "arith.maxnumf"); }),
          rewriting("pass-swaps-min", "it makes every affine.min an affine.max",
                    [](ir::Operation& op) { rename(op, "affine.min", "affine.max"); })};
}

}  // namespace assay::mlir::function
