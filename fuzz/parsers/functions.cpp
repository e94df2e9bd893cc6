#include "conformance/judge/passes.h"
#include "fuzz/parsers/parsers.h"
#include "oracle/refinement/refiner.h"
#include "reference/core/error.h"
#include "reference/ir/parse.h"
#include "reference/ir/print.h"
#include "reference/ops/mlir/function/descriptor.h"
#include "vectors/suite/suite.h"

namespace assay::parsers {
namespace {

// Large values are only slow.
bool is_quick(const ir::Operation& function) {
  std::size_t bits = 0;
  walk(function, [&](const ir::Operation& op) {
    for (const auto* values : {&op.operands, &op.results}) {
      for (const ir::Value& one : *values)
        bits += std::min<std::size_t>(one.type.count(), 1 << 16) * one.type.element.width;
    }
  });
  return bits < 1 << 15;
}

void read_functions(const std::string& input) {
  const auto parsed = ir::parse(input);
  if (const auto* error = std::get_if<ir::SyntaxError>(&parsed))
    throw Error(error->describe(input));
  for (const ir::Operation& op : std::get<0>(parsed)) {
    if (!is_function(op) || !is_quick(op)) continue;
    static ir::Refiner refiner({.work = 1000});
    require(refiner.decide(op, op).verdict != ir::Refinement::Verdict::refuted,
            "a function does not refine itself");
    const Case test = mlir::function::case_of(op);
    if (!test.op->has_answer(test)) continue;
    test.op->describe_lane(test, {});
    simpler_functions(mlir::function::function_in(test), {});
  }
}

std::vector<std::string> sample_functions() {
  std::vector<std::string> texts{
      R"("func.func"() <{function_type = (memref<?xf32>) -> (), sym_name = "f"}> ({
^bb0(%m: memref<?xf32> loc("f.mlir":1:2)): // a comment
  %c = "arith.constant"() <{value = dense<[1.5e+00, 0x7FC00000]> : vector<2xf32>}> : () -> vector<2xf32>
  %r:2 = "x.loop"(%m, %c) ({
  ^bb0(%i: index):
    "x.branch"(%i)[^bb1] {set = affine_set<(d0) : (d0 >= 0)>} : (index) -> ()
  ^bb1:
  }, {}) : (memref<?xf32>, vector<2xf32>) -> (i8, () -> ()) loc("f.mlir":3:4)
  "func.return"() : () -> ()
}) : () -> ())"};
  SuiteCases smoke(find_suite("smoke"), {.ops = {&mlir::function::descriptor()}}, 0,
                   kDefaultProfile);
  while (const std::optional<PendingCase> pending = smoke.next()) {
    const Golden golden = pending->build();
    if (const auto* original = std::get_if<RefinedBy>(&golden.expected))
      texts.push_back(original->function);
  }
  return texts;
}

}  // namespace

Parser functions() { return {"functions", read_functions, sample_functions}; }

}  // namespace assay::parsers
