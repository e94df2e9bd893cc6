#include <algorithm>

#include "reference/ir/custom_form.h"
#include "reference/ops/mlir/function/descriptor.h"
#include "vectors/functions/families.h"
#include "vectors/functions/rewrites.h"

namespace assay::mlir::function {
namespace {

std::vector<Case> smaller_functions(const Case& valid) {
  std::vector<Case> cases;
  for (const ir::Operation& one : simpler_functions(function_in(valid), {}))
    cases.push_back(case_of(one));
  std::ranges::stable_sort(cases, {}, [](const Case& one) {
    return one.attributes.get<std::string>("function").size();
  });
  return cases;
}

std::optional<Reproducer> as_a_file(const Case& any, int /*folding_release*/) {
  if (!any.op->has_answer(any))
    return Reproducer{".mlir", any.attributes.get<std::string>("function")};
  return Reproducer{".mlir", custom_text(function_in(any))};
}

}  // namespace

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = ir::function_families(),
          .own_arbitrary = ir::any_function,
          .reductions = smaller_functions,
          .mutate = ir::with_function_mutated,
          .reproducer = as_a_file};
}

}  // namespace assay::mlir::function
